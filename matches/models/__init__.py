from matches.models.cards import Card, MatchRules, Player
from matches.models.competitions import Competition, Entry, Stage
from matches.models.history import CardEventKind, Edit, Event
from matches.models.messages import Cancellation, Message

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
    "Player",
    "Stage",
]
