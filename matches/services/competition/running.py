"""The day itself: printing, and the start of play."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.database.bulk import update_rows
from clubhouse.errors import Refusal
from clubhouse.models import Club, Member
from clubhouse.services.members import require_committee
from matches.models import Entry
from matches.services.competition.card_assignment import save_roster
from matches.services.competition.printing import note_printed
from matches.services.competition.roster import locked_roster


def prepare_cards(*, competition_id: int, number: int, groups: Sequence[int] = (), by: Member) -> None:
    """Note what is about to be printed: for these groups, or else for all."""
    require_committee(by)
    with locked_roster(competition_id) as roster:
        stage = roster.stage(number)
        save_roster(roster, by)
        note_printed(roster, stage, groups)
        printed = [roster.entries[each] for each, seat in roster.seats[number].items() if not groups or seat in groups]
        for entry in printed:
            entry.printed = True
            entry.printed_handicap = roster.competition.plays_off(entry.handicap)
        update_rows(Entry, printed, ["printed", "printed_handicap"])


def start_play(*, competition_id: int, by: Member | None = None) -> bool:
    """Fix the handicaps for every round, as they were on the morning of the first. The first score does this too.

    False where play had already started.
    """
    if by:
        require_committee(by)
    with locked_roster(competition_id, even_if_closed=True) as roster:
        competition = roster.competition
        if competition.started_at:
            return False
        if competition.rounds[0].played_on > Club.current().today():
            raise Refusal(_("Play cannot start before the day of the first round."))
        save_roster(roster, by)
        competition.started_at = timezone.now()
        competition.save()
        return True
