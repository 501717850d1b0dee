"""Which of a file's rounds are here already, or were here and have since been corrected or deleted.

Each stored round *answers* for at most one row, so two equal rows need two stored rounds. In a `RoundPair`, the file's
draft is on the left and the stored round is on the right. A round's *extras* are its putts, its PCC, its official
differential and its most likely scores, which may differ without making it another round.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Count
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.files.directory import Directory
from clubhouse.models import Member, Tee
from clubhouse.rules.sameness import Sameness
from clubhouse.services.distinct_pairs import remember_as_distinct
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import TableRow
from handicaps.models import Round
from handicaps.rules.sameness import RoundFacts, RoundLikeness, likeness_of
from handicaps.services.history import former_versions
from handicaps.services.records import batches
from handicaps.services.sameness import RoundPair, facts_of, pair_off_rounds
from handicaps.working.sameness import likeness_in_words, round_in_words


@dataclass
class _GolferRounds:
    """`drafts` are the file's rounds that are not yet accounted for. `former` are stored ones before a correction."""

    drafts: list[Round]
    stored: list[Round] = field(default_factory=list)
    former: list[Round] = field(default_factory=list)


class RoundMatching:
    """Sorts a file's drafts into `new`, `there`, and those that are held back.

    `replacing` has each stored total for which the file has the hole scores, and then the draft with those.
    """

    def __init__(self, drafts: Sequence[tuple[TableRow, Round]], options: ImportOptions, directory: Directory) -> None:
        self._options, self._directory = options, directory
        # A draft has no key yet, so it is known by the object itself.
        self._rows = {id(draft): row for row, draft in drafts}
        self._there: set[int] = set()
        self._held: set[int] = set()
        self._stored_ids: dict[int, set[int]] = {}
        self._answering: set[int] = set()
        self._said_to_differ: list[tuple[Round, Round]] = []
        self.replacing: list[tuple[Round, Round]] = []

        by_member = defaultdict(list)
        for _row, draft in drafts:
            by_member[id(draft.member)].append(draft)
        for members in batches([rounds[0].member for rounds in by_member.values()]):
            self._match(self._read(members, [by_member[id(member)] for member in members]))

        self.new = [draft for row, draft in drafts if self._is_new(row, draft)]
        self.already_there = len(self._there)
        # One line of a grid has several rounds, and is marked as there only if they all are.
        not_all_there = {row.number for row, draft in drafts if id(draft) not in self._there}
        self.rows_there = {row.number for row, _draft in drafts} - not_all_there

    def require_no_arrivals(self) -> None:
        """Call this with the members locked. A round in the file may have been stored since it was matched."""
        self._require_totals_unchanged()
        stored = Round.with_deleted.filter(member__in=self._stored_ids).order_by()
        counts = stored.values_list("member").annotate(Count("id"))
        grown = {member_id for member_id, count in counts if count != len(self._stored_ids[member_id])}
        if not grown:
            return
        arrived, drafts = defaultdict(list), defaultdict(list)
        for each in Round.objects.filter(member__in=grown).select_related("tee__course"):
            if each.pk not in self._stored_ids[each.member_id]:
                arrived[each.member_id].append(each)
        for draft in self.new:
            drafts[draft.member_id].append(draft)
        if pairs := pair_off_rounds([(drafts[pk], arrived[pk]) for pk in grown], facts=self._facts, allowed=_is_same):
            words = _(
                "The round in row %(row)s arrived another way while this file was being checked, so nothing was "
                "stored. Import the file again, and that round will count once."
            )
            raise Refusal(words % {"row": self._rows[id(pairs[0].left)].number})

    def _require_totals_unchanged(self) -> None:
        now = Round.objects.in_bulk([total.pk for total, _draft in self.replacing])
        for total, draft in self.replacing:
            if total.pk not in now or now[total.pk].content != total.content:
                words = _(
                    "The round in row %(row)s was changed here while this file was being checked, so nothing was "
                    "stored. Import the file again."
                )
                raise Refusal(words % {"row": self._rows[id(draft)].number})

    def remember_answers(self) -> None:
        """Store which rounds were said not to be copies. Call this once the new rounds have their ids."""
        remember_as_distinct(Round, [(draft.pk, stored.pk) for draft, stored in self._said_to_differ if draft.pk])

    @cached_property
    def _tees(self) -> dict[int, Tee]:
        return Tee.objects.select_related("course").in_bulk()

    def _read(self, members: Sequence[Member], drafts: Sequence[list[Round]]) -> list[_GolferRounds]:
        known_as = [
            [each.pk for each in (member, *self._directory.earlier_bearers(member)) if each.pk] for member in members
        ]
        member_ids = {pk for ids in known_as for pk in ids}
        if not member_ids:
            return []
        stored = defaultdict(list)
        for each in Round.with_deleted.filter(member__in=member_ids):
            each.tee = self._tees.get(each.tee_id or 0)
            stored[each.member_id].append(each)
        self._stored_ids |= {pk: {each.pk for each in stored[pk]} for pk in member_ids}
        former = former_versions(member_ids, self._tees)
        return [
            _GolferRounds(
                drafts=own,
                stored=[each for pk in ids for each in stored[pk]],
                former=[each for pk in ids for each in former.get(pk, [])],
            )
            for own, ids in zip(drafts, known_as, strict=True)
        ]

    def _match(self, golfers: Sequence[_GolferRounds]) -> None:
        """Account for each draft, trying the surest explanation first: the same, corrected, deleted, or only alike."""
        for pair in self._pair(golfers, self._unanswered, _is_same_with_extras):
            self._take_as_there(pair.left, pair.right)
        given_up = _hole_scores_given_up(golfers)
        for pair in self._pair(golfers, self._unanswered, _is_same):
            self._take_as_there(pair.left, pair.right)
            if _adds_only_hole_scores(pair.left, pair.right) and _card_of(pair.left) not in given_up:
                self._replace_total(pair.right, pair.left)
            else:
                self._note_other_extras(pair)

        on_record = {each.pk: each for golfer in golfers for each in golfer.stored if not each.deleted_at}
        # A round that counts and was corrected says more of a row than a copy of it does, which nobody corrects.
        self._hold_back_corrected(golfers, lambda pair: pair.right.pk in on_record)
        for pair in self._pair(golfers, lambda golfer: self._deleted(golfer, on_record), _is_same):
            self._account_for_deleted(pair, on_record.get(pair.right.copy_of_id or 0))
        self._hold_back_corrected(golfers, lambda pair: pair.right.pk not in on_record)

        alike = self._pair(golfers, self._unanswered, lambda pair: True)
        for pair in [*alike, *self._other_nines(golfers, alike)]:
            self._ask_about(pair)
        for golfer in golfers:
            self._note_second_rounds(golfer)

    def _hold_back_corrected(self, golfers: Sequence[_GolferRounds], wanted: Callable[[RoundPair], bool]) -> None:
        now = {each.pk: each for golfer in golfers for each in golfer.stored}
        corrected: set[int] = set()
        for pair in self._pair(
            golfers, lambda golfer: self._former(golfer, now), lambda pair: _is_same(pair) and wanted(pair)
        ):
            if pair.right.pk not in corrected:
                corrected.add(pair.right.pk)
                self._hold_back(pair.left, _why_corrected(pair.left, now.get(pair.right.pk)), pair.right)

    def _pair(
        self,
        golfers: Sequence[_GolferRounds],
        stored_of: Callable[[_GolferRounds], list[Round]],
        allowed: Callable[[RoundPair], bool],
    ) -> list[RoundPair]:
        """Pair each golfer's drafts with stored rounds of the same days. Those that are paired leave `drafts`."""
        groups = []
        for golfer in golfers:
            if golfer.drafts:
                stored, days = stored_of(golfer), {draft.played_on for draft in golfer.drafts}
                stored = [each for each in stored if each.played_on in days]
                days = {each.played_on for each in stored}
                groups.append(([draft for draft in golfer.drafts if draft.played_on in days], stored))
        pairs = pair_off_rounds(groups, facts=self._facts, allowed=allowed)
        paired = {id(pair.left) for pair in pairs}
        for golfer in golfers:
            golfer.drafts = [draft for draft in golfer.drafts if id(draft) not in paired]
        return pairs

    def _other_nines(self, golfers: Sequence[_GolferRounds], pairs: Sequence[RoundPair]) -> list[RoundPair]:
        """A stored eighteen that may hold one of the file's nines may hold the other as well."""
        nine_within = {pair.right.pk: pair.left for pair in pairs if pair.left.holes < pair.right.holes}
        return self._pair(
            golfers,
            lambda golfer: [each for each in golfer.stored if each.pk in nine_within],
            lambda pair: pair.left.is_other_nine_of(nine_within[pair.right.pk]),
        )

    def _facts(self, played: Round) -> RoundFacts:
        """What a row leaves to the tee is not compared, so a file is known after its course is added or changed."""
        if row := self._rows.get(id(played)):
            return facts_of(played, rating_stated=bool(row.text("rating")), slope_stated=bool(row.text("slope")))
        return facts_of(played)

    def _unanswered(self, golfer: _GolferRounds) -> list[Round]:
        return [each for each in golfer.stored if not each.deleted_at and each.pk not in self._answering]

    def _deleted(self, golfer: _GolferRounds, on_record: dict[int, Round]) -> list[Round]:
        """A copy that came from no file says nothing of a second row, once the round that counts has answered."""
        return [
            each
            for each in golfer.stored
            if each.deleted_at
            and not (each.copy_of_id in on_record and each.copy_of_id in self._answering and not _from_file(each))
        ]

    def _former(self, golfer: _GolferRounds, now: dict[int, Round]) -> list[Round]:
        """Earlier versions of rounds, except where the round has answered for a row and is still the same."""
        return [
            version
            for version in golfer.former
            if version.pk not in self._answering or not _is_unchanged(version, now.get(version.pk))
        ]

    def _take_as_there(self, draft: Round, stored: Round) -> None:
        self._there.add(id(draft))
        self._answering.add(stored.pk)

    def _replace_total(self, total: Round, draft: Round) -> None:
        """Only hole scores can be cut to their limits, so they count whichever of the two arrived first."""
        draft.pcc, draft.own_pcc, draft.official_differential = total.pcc, total.own_pcc, total.official_differential
        if total.pars:
            # The tee may have been rated again since.
            draft.layout = total.layout
        if not draft.hole_putts:
            draft.putts = draft.putts or total.putts
        self.replacing.append((total, draft))

    def _note_other_extras(self, pair: RoundPair) -> None:
        if pair.left.likely_scores and pair.right.scores and pair.left.likely_scores != pair.right.likely_scores:
            self._rows[id(pair.left)].note(
                _("This round is already there without these most likely scores, and is left as it is.")
            )
        elif any(new and new != old for new, old in zip(_extras(pair.left), _extras(pair.right), strict=True)):
            self._rows[id(pair.left)].note(
                _("This round is already there with other putts, PCC or official differential, and is left as it is.")
            )
        elif pair.left.scores and not pair.right.scores:
            self._rows[id(pair.left)].note(_("This round is already there as a total, and is left as it is."))

    def _account_for_deleted(self, pair: RoundPair, counts_as: Round | None) -> None:
        """`counts_as` is the round that counts, if the deleted one was set aside as a copy of it."""
        draft = pair.left
        if counts_as and counts_as.pk not in self._answering:
            self._take_as_there(draft, counts_as)
        elif counts_as:
            # Translators: %(round)s is such as "92 at Heath, on 3 May 2025".
            why = _("%(name)s's %(round)s, was set aside here since, as a copy of a round that counts.")
            self._hold_back(draft, why % _name_and_round(draft), counts_as)
        else:
            why = _("%(name)s's %(round)s, was deleted here since.")
            self._hold_back(draft, why % _name_and_round(draft), pair.right)
        self._answering.add(pair.right.pk)

    def _hold_back(self, draft: Round, why: str, stored: Round) -> None:
        row = self._rows[id(draft)]
        if self._options.questions.holds_back(row.table, row.number, facts=_stated(draft), why=why):
            self._held.add(id(draft))
        else:
            self._said_to_differ.append((draft, stored))
        self._answering.add(stored.pk)

    def _ask_about(self, pair: RoundPair) -> None:
        draft, row, questions = pair.left, self._rows[id(pair.left)], self._options.questions
        why = _("%(name)s's %(round)s, may be the %(stored)s, that is here already. %(likeness)s") % {
            "name": draft.member.name,
            "round": round_in_words(draft),
            "stored": round_in_words(pair.right),
            "likeness": likeness_in_words(pair.likeness),
        }
        likely = pair.likeness.likely_the_same
        # The command line adds any other round of that day, with a note.
        self._answering.add(pair.right.pk)
        if questions.holds_back(
            row.table, row.number, facts=_stated(draft), why=why, likely_the_same=likely, on_command_line=False
        ):
            self._held.add(id(draft))
        elif questions.in_browser or questions.add_anyway:
            self._said_to_differ.append((draft, pair.right))
        else:
            row.note(f"{_second_round(draft)} {likeness_in_words(pair.likeness)}")

    def _note_second_rounds(self, golfer: _GolferRounds) -> None:
        days = {draft.played_on for draft in golfer.drafts}
        occasions = {
            each for stored in self._unanswered(golfer) if stored.played_on in days for each in _occasions(stored)
        }
        if not occasions:
            return
        for draft in golfer.drafts:
            if occasions.intersection(_occasions(draft)):
                self._rows[id(draft)].note(_second_round(draft))

    def _is_new(self, row: TableRow, draft: Round) -> bool:
        if id(draft) in self._there or id(draft) in self._held:
            return False
        return not self._directory.holds_back(row.table, row.number, draft.member)


def _is_same(pair: RoundPair) -> bool:
    return pair.likeness.sameness is Sameness.SAME


def _is_same_with_extras(pair: RoundPair) -> bool:
    return pair.likeness is RoundLikeness.EQUAL and _extras(pair.left) == _extras(pair.right)


def _adds_only_hole_scores(draft: Round, stored: Round) -> bool:
    """Whether the draft has the holes of a stored total, and contradicts nothing that the handicap rests on."""
    return (
        bool(draft.scores and draft.pars and not stored.scores)
        and (draft.member_id, draft.tee_id) == (stored.member_id, stored.tee_id)
        and (draft.part, draft.holes, draft.holes_played) == (stored.part, stored.holes, stored.holes_played)
        and draft.pcc_without_decision in (0, stored.pcc_without_decision)
        and draft.official_differential in (None, stored.official_differential)
    )


def _hole_scores_given_up(golfers: Sequence[_GolferRounds]) -> set[tuple[object, ...]]:
    """Hole scores that somebody has deleted, or corrected to something else. A file does not bring them back."""
    deleted = [each for golfer in golfers for each in golfer.stored if each.deleted_at]
    former = [each for golfer in golfers for each in golfer.former]
    return {_card_of(each) for each in (*deleted, *former) if each.scores}


def _card_of(played: Round) -> tuple[object, ...]:
    return played.member_id, played.played_on, tuple(played.scores)


def _is_unchanged(version: Round, now: Round | None) -> bool:
    """Whether a row that is this version would be that round too. Few rows state a rating, so that is left out."""
    if now is None or now.member_id != version.member_id:
        return False
    then = facts_of(version, rating_stated=False, slope_stated=False)
    return likeness_of(then, facts_of(now)).sameness is Sameness.SAME


def _from_file(played: Round) -> bool:
    return played.source == Round.Source.IMPORTED


def _extras(played: Round) -> tuple[object, ...]:
    return played.pcc_without_decision, played.putts, played.official_differential, played.likely_scores


def _stated(draft: Round) -> tuple[object, ...]:
    """What a row that was left out is remembered by. Its hash is stored, so the values and their order must stay."""
    return "round", draft.member.pk, draft.played_on, draft.tee_id or draft.course_name, draft.scores, draft.total


def _occasions(played: Round) -> Iterable[tuple[object, ...]]:
    return [(played.played_on, name) for name in facts_of(played).place.course_names or [""]]


def _second_round(draft: Round) -> str:
    words = _(
        "%(name)s has a different round there on %(day)s, so this is a second. If it is a correction, delete the first."
    )
    return words % {"name": draft.member.name, "day": draft.played_on}


def _why_corrected(draft: Round, now: Round | None) -> str:
    """`now` is None where the round has left this golfer's record."""
    facts = _name_and_round(draft)
    if now is None:
        return _("%(name)s's %(round)s, was corrected here since: it was moved to another golfer.") % facts
    if now.deleted_at and not now.copy_of_id:
        return _("%(name)s's %(round)s, was deleted here since.") % facts
    message = _("%(name)s's %(round)s, was corrected here since, and is now %(now)s.")
    return message % {**facts, "now": round_in_words(now)}


def _name_and_round(draft: Round) -> dict[str, str]:
    return {"name": draft.member.name, "round": round_in_words(draft)}
