from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from clubhouse.models import Member
from clubhouse.persons.download import sheet_of
from clubhouse.persons.parts import Cache, Did, Erasure, Merge, Own, Part, Sheet, Text
from clubhouse.tables.kinds import ExportOptions
from handicaps.files import rounds
from handicaps.models import Adjustment, Round, RoundChange
from handicaps.services.rounds import delete_round
from handicaps.services.standings import foresee

NO_REASON = "Removed when the member was anonymised"


def more_sheets(member: Member) -> Iterator[Sheet]:
    yield Sheet("handicap-record", rounds.KIND.export_columns, rounds.export(ExportOptions({"member": member.tag})))
    yield sheet_of("changes-to-rounds", RoundChange.objects.filter(round__member=member))


@contextmanager
def merging(merge: Merge) -> Iterator[None]:
    """A history that was imported under both spellings of a name must not count twice."""
    on_kept = Counter(map(_essence, Round.objects.filter(member=merge.kept)))
    twice = []
    for each in Round.objects.filter(member=merge.gone).exclude(source=Round.Source.CARD):
        if on_kept[_essence(each)]:
            on_kept[_essence(each)] -= 1
            twice.append(each.pk)
    yield
    for round_id in twice:
        delete_round(round_id=round_id, by=merge.by)
    if twice:
        merge.notes.append(f"Rounds that were on both records: {len(twice)}. The copies are under “Deleted rounds”.")


def _essence(played: Round) -> tuple[object, ...]:
    return played.played_on, played.tee_id, played.rating, played.holes_played, tuple(played.scores), played.total


@contextmanager
def anonymising(erasure: Erasure) -> Iterator[None]:
    """A reason may speak of an illness or of conduct."""
    yield
    decisions = Adjustment.objects.filter(member=erasure.member)
    decisions.update(reason=NO_REASON)
    decisions.exclude(reversed_reason="").update(reversed_reason=NO_REASON)


PART = Part(
    {
        "handicaps.Round.member": Own("rounds"),
        "handicaps.Round.posted_by": Did("Posted a round"),
        "handicaps.RoundChange.by": Did("Changed a round"),
        "handicaps.Adjustment.member": Own("committee-decisions"),
        "handicaps.Adjustment.by": Did("Made a committee decision"),
        "handicaps.Adjustment.reversed_by": Did("Reversed a committee decision"),
        "handicaps.Comparison.member": Own("handicap-comparison", once_per=(), private=True),
        "handicaps.Standing.member": Cache(),
    },
    [Text(Adjustment, ["reason", "reversed_reason"], ["member"])],
    more_sheets,
    merging=merging,
    anonymising=anonymising,
    foresee=foresee,
)
