from matches.models.cards import Card, MatchRules, Player
from matches.models.history import Edit, Event

__all__ = ["Card", "Edit", "Event", "MatchRules", "Player"]
