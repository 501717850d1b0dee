from matches.models.cards import Card, MatchRules
from matches.models.competitions import Competition, Entry, Stage
from matches.models.history import CardEventKind, Edit, Event
from matches.models.messages import Cancellation, Message
from matches.models.national_postings import NationalPosting
from matches.models.players import Player

__all__ = [
    "Cancellation",
    "Card",
    "CardEventKind",
    "Competition",
    "Edit",
    "Entry",
    "Event",
    "MatchRules",
    "Message",
    "NationalPosting",
    "Player",
    "Stage",
]
