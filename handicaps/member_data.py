"""A member's rounds, committee decisions and handicaps, when they are downloaded, merged or anonymised."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from clubhouse.database.turns import WentStale
from clubhouse.member_data.declarations import (
    CachedRows,
    DownloadSheet,
    Erasure,
    MemberData,
    MemberFigures,
    MemberMerge,
    RowsAboutMember,
    RowsByMember,
    TextWithNames,
)
from clubhouse.member_data.download import sheet_of
from clubhouse.models import Club, Member
from clubhouse.services.distinct_pairs import remember_as_distinct
from clubhouse.tables.kinds import ExportOptions
from clubhouse.tables.questions import ImportQuestion
from clubhouse.wording.dates import day_name
from handicaps.files import rounds
from handicaps.models import Adjustment, Attestation, AttestationEvent, Registration, Round, RoundChange
from handicaps.models.adjustments import ERASED_REASON
from handicaps.models.causes import Cause, CauseKind
from handicaps.rules.official import index_in_force
from handicaps.services import standings
from handicaps.services.copies import set_aside
from handicaps.services.duplicates import reverse_copies
from handicaps.services.effects import as_figures, as_official_figures
from handicaps.services.history import follow_merge
from handicaps.services.markers import people
from handicaps.services.merging import Overlap, overlap_of
from handicaps.services.notices import forget_name
from handicaps.services.official_indexes import indexes_changed
from handicaps.services.playing_off import official_history, officials_in_force
from handicaps.services.records import EVER, club_system, current_standings, records_of
from handicaps.services.replays import expect_to_replay


def more_sheets(member: Member) -> Iterator[DownloadSheet]:
    yield DownloadSheet(
        "handicap-record", rounds.KIND.export_columns, rounds.export(ExportOptions({"member": member.tag}))
    )
    yield sheet_of("markers-of-rounds", Attestation.objects.filter(round__member=member))
    yield sheet_of("signing-of-rounds", AttestationEvent.objects.filter(round__member=member))
    yield sheet_of("changes-to-rounds", RoundChange.objects.filter(round__member=member))


def _figures(members: Sequence[Member]) -> MemberFigures:
    """Nobody's handicap rests on another's."""
    current = current_standings([member.pk for member in members])
    official = officials_in_force(Club.current().today(), [member.pk for member in members])
    own = as_figures({member_id: standing.handicap for member_id, standing in current.items()})
    return {**own, **as_official_figures(official)}


def _note_copies(merge: MemberMerge, overlap: Overlap) -> None:
    if twice := len(overlap.round_copies):
        words = ngettext(
            "%(count)s round is on both records. It will count once, and its copy will go to “Deleted rounds”.",
            "%(count)s rounds are on both records. They will count once, and the copies will go to “Deleted rounds”.",
            twice,
        )
        merge.notes.append(words % {"count": twice})
    if any(bool(copy.scores) != bool(kept.scores) for copy, kept in overlap.round_copies):
        merge.notes.append(_("Where one record has a round's total and the other its holes, the fuller one counts."))
    if twice := len(overlap.decision_copies):
        words = ngettext(
            "%(count)s committee decision is on both records. It will count once, and its copy will be reversed.",
            "%(count)s committee decisions are on both records. They will count once, and the copies will be reversed.",
            twice,
        )
        merge.notes.append(words % {"count": twice})


def _note_own_signatures(merge: MemberMerge, own: int) -> None:
    if own:
        words = ngettext(
            "%(count)s round on one record was signed for by the other. Nobody is their own marker, so that lapses.",
            "%(count)s rounds on one record were signed for by the other. Nobody is their own marker, so those lapse.",
            own,
        )
        merge.notes.append(words % {"count": own})


@dataclass(frozen=True)
class _Rehearsal:
    """What a merge of two long records was found to do, with no lock held. `seen` are their fingerprints."""

    seen: object
    overlap: Overlap
    questions: dict[str, ImportQuestion]
    figures: MemberFigures


def _merged_figures(merge: MemberMerge, joined: Member) -> MemberFigures:
    both = [merge.kept.pk, merge.gone.pk]
    counts = Round.objects.filter(member__in=both).aggregate(
        rounds=Count("id"),
        attested=Count("attestation"),
        signed_by_self=Count(
            "id", filter=Q(attestation__marker__in=both, attestation__answer=Attestation.Answer.SIGNED)
        ),
    )
    seen, rounds_in_all = (standings.fingerprints(both), counts), counts["rounds"]
    if merge.under_lock and rounds_in_all > standings.FEW_ROUNDS:
        rehearsal = merge.replays.get(_Rehearsal)
        if rehearsal is None or rehearsal.seen != seen:
            raise WentStale
    else:
        expect_to_replay(rounds_in_all)
        asked_before = set(merge.questions.asked)
        overlap = overlap_of(merge)
        questions = {key: each for key, each in merge.questions.asked.items() if key not in asked_before}
        holds = people.ledger_as_merged(merge, overlap.round_copies).supposed() if counts["attested"] else {}
        rehearsal = merge.replays[_Rehearsal] = _Rehearsal(
            seen, overlap, questions, _replay_as_one(merge, joined, overlap, holds)
        )
    merge.questions.asked |= rehearsal.questions
    _note_copies(merge, rehearsal.overlap)
    _note_own_signatures(merge, counts["signed_by_self"])
    return {**rehearsal.figures, **_merged_official_index(merge)}


def _merged_official_index(merge: MemberMerge) -> MemberFigures:
    """Where both records have one for a day, the kept record's stands."""
    kept, gone = official_history(merge.kept), official_history(merge.gone)
    if clashes := sum(kept[day] != gone[day] for day in kept.keys() & gone.keys()):
        words = ngettext(
            "The two records have different official indexes for %(count)s day, so check that they are one person. "
            "Only the kept record's will stay.",
            "The two records have different official indexes for %(count)s days, so check that they are one person. "
            "Only the kept record's will stay.",
            clashes,
        )
        merge.notes.append(words % {"count": clashes})
    return as_official_figures({merge.kept.pk: index_in_force({**gone, **kept}, Club.current().today())})


def _replay_as_one(
    merge: MemberMerge, joined: Member, overlap: Overlap, holds: Mapping[int, str | None]
) -> MemberFigures:
    copies = {copy.pk for copy, _kept in overlap.round_copies}
    on_gone = Round.objects.filter(member=merge.gone).select_related("tee__course")
    moving = [each for each in on_gone if each.pk not in copies]
    # A PCC adjusts a day's rounds for the playing conditions. Of two that fit a round the later stands,
    # so all of them are given again, in their own order.
    conditions = Q(action=Adjustment.Action.PCC) & (Q(member=None) | Q(member=merge.kept))
    in_force = Adjustment.objects.in_force().exclude(pk__in=[copy.pk for copy, _kept in overlap.decision_copies])
    decisions = list(in_force.filter(Q(member=merge.gone) | conditions))
    for played in moving:
        played.member, played.hold = joined, holds.get(played.pk, played.hold)
    for decision in decisions:
        if decision.member_id:
            decision.member = joined
    [replayed] = records_of(
        [joined],
        club_system(),
        more_rounds=lambda member: moving,
        more_decisions=decisions,
        without_rounds=copies,
        holds=holds,
    )
    return as_figures({joined.pk: replayed.record.handicap})


@contextmanager
def merging(merge: MemberMerge) -> Iterator[None]:
    """The kept record is replayed once, however many copies are set aside."""
    rehearsal = merge.replays.get(_Rehearsal)
    overlap = rehearsal.overlap if rehearsal else overlap_of(merge)
    follow_merge(kept=merge.kept, gone=merge.gone)
    yield
    people.ledger_as_merged(merge, copies=()).save()
    set_aside(overlap.round_copies, merge.by)
    reverse_copies(overlap.decision_copies, merge.by)
    remember_as_distinct(Round, overlap.two_rounds)
    remember_as_distinct(Adjustment, overlap.two_decisions)
    standings.records_changed({merge.kept.pk: EVER}, Cause(CauseKind.MERGE))
    indexes_changed()
    if twice := len(overlap.round_copies):
        words = _("Rounds that were on both records: %(count)s. The copies are under “Deleted rounds”.")
        merge.notes.append(words % {"count": twice})
    if twice := len(overlap.decision_copies):
        words = _("Committee decisions that were on both records: %(count)s. The copies are reversed.")
        merge.notes.append(words % {"count": twice})


@contextmanager
def anonymising(erasure: Erasure) -> Iterator[None]:
    """A reason may speak of an illness or of conduct."""
    yield
    decisions = Adjustment.objects.filter(member=erasure.member)
    decisions.update(reason=ERASED_REASON)
    decisions.exclude(reversed_reason="").update(reversed_reason=ERASED_REASON)
    forget_name(erasure.member)
    people.forget(erasure.member)
    indexes_changed()


def _describe(decision: Adjustment) -> str:
    facts = {"subject": decision.member or decision.course, "day": day_name(decision.day)}
    return _("Committee decision about %(subject)s, %(day)s") % facts


def _round_of(row: Attestation | AttestationEvent) -> Round:
    return row.round


def _said_of_rounds(model: type[Attestation] | type[AttestationEvent], fields: Sequence[str]) -> TextWithNames:
    label = gettext_lazy("Comment or reason")
    return TextWithNames(model, fields, about=["round__member"], typed=True, label=label, place=_round_of, erased=True)


MEMBER_DATA = MemberData(
    relations={
        "handicaps.Round.member": RowsAboutMember("rounds", label=pgettext_lazy("of golf", "Rounds")),
        "handicaps.Round.posted_by": RowsByMember("Posted a round"),
        "handicaps.RoundChange.by": RowsByMember("Changed a round"),
        "handicaps.Adjustment.member": RowsAboutMember(
            "committee-decisions", label=gettext_lazy("Committee decisions")
        ),
        "handicaps.Adjustment.by": RowsByMember("Made a committee decision"),
        "handicaps.Adjustment.reversed_by": RowsByMember("Reversed a committee decision"),
        "handicaps.OfficialIndex.member": RowsAboutMember(
            "official-indexes", label=gettext_lazy("Official indexes"), once_per=("day",), private=True
        ),
        "handicaps.OfficialIndex.by": RowsByMember("Gave an official index"),
        "handicaps.Comparison.member": RowsAboutMember(
            "handicap-comparison", label=gettext_lazy("Handicap comparison"), once_per=(), private=True
        ),
        "handicaps.Attestation.marker": RowsByMember("Was a round's marker"),
        "handicaps.Attestation.decided_by": RowsByMember("Accepted or dismissed a round"),
        "handicaps.AttestationEvent.by": RowsByMember("Answered or decided about a round"),
        "handicaps.Registration.member": RowsAboutMember("registered-rounds", label=gettext_lazy("Registered rounds")),
        "handicaps.Registration.decided_by": RowsByMember("Decided about a registered round"),
        "handicaps.Standing.member": CachedRows(),
    },
    texts=[
        TextWithNames(Attestation, ["guest_name"], label=gettext_lazy("Marker"), place=_round_of),
        TextWithNames(AttestationEvent, ["guest_name"], label=gettext_lazy("Marker"), place=_round_of),
        _said_of_rounds(Attestation, ["comment", "reason"]),
        _said_of_rounds(AttestationEvent, ["note"]),
        TextWithNames(
            Registration, ["reason"], about=["member"], typed=True, label=gettext_lazy("Reason"), erased=True
        ),
        TextWithNames(
            Adjustment,
            ["reason", "reversed_reason"],
            about=["member"],
            typed=True,
            label=gettext_lazy("Reason"),
            describe=_describe,
            erased=True,
        ),
    ],
    more_sheets=more_sheets,
    merging=merging,
    anonymising=anonymising,
    figures=_figures,
    merged_figures=_merged_figures,
)
