"""How an app says who a member's current opponents are. They may then see each other's phone and email."""

from collections.abc import Callable, Iterable
from datetime import date

from clubhouse.models import Member

# Each is given a member and today's date, and gives the ids of those whom the member has yet to play, in one query.
# A finder must leave out a game that the member could have arranged alone, or anybody could look up anybody.
opponent_finders: list[Callable[[Member, date], Iterable[int]]] = []
