"""The columns of a rounds file that say who signed for a round, and why it does not count."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from clubhouse.database.bulk import among
from clubhouse.errors import Refusal
from clubhouse.models import Club, Member
from clubhouse.tables import cells
from clubhouse.tables.table import Column, TableRow
from handicaps.models import Attestation, Round
from handicaps.rules.attestation import Requirement, Verdict
from handicaps.rules.scoring import Hold
from handicaps.services.markers.club_rules import MarkerRules
from handicaps.services.markers.importing import asked_of_own_file

COLUMNS = (Column("attestation"), Column("signed_by"), Column("not_counted"))

_UNSIGNED, _ACCEPTED = "unsigned", Verdict.ACCEPTED.value
_read_state = cells.one_of({each: each for each in (_UNSIGNED, *Attestation.Answer.values, _ACCEPTED)})
_read_hold = cells.one_of({each: each.value for each in Hold})
_read_name = cells.words(100)


def cells_by_round(members: Sequence[Member]) -> dict[int, tuple[str, str]]:
    """By the id of each round that something was asked of: its `attestation` and `signed_by`."""
    attestations = Attestation.objects.filter(round__member__in=among(member.pk for member in members))
    found = {}
    for round_id, verdict, answer, rule, member, guest in attestations.values_list(
        "round", "verdict", "answer", "marker_rule", "marker__name", "guest_name"
    ):
        state = _ACCEPTED if verdict == _ACCEPTED else answer or (_UNSIGNED if rule else "")
        found[round_id] = state, (member or guest) if answer == Attestation.Answer.SIGNED else ""
    return found


class FileAttestations:
    """The committee's file is the club's own record, so it is believed, and nothing more is asked of its rounds.

    A golfer cannot vouch for themselves, so in their own file these columns are not read. A committee member's file
    of only their own rounds is such a file, except that it can say that a round does not count (choice).
    """

    def __init__(self, drafts: Sequence[tuple[TableRow, Round]], by: Member | None) -> None:
        self._club = Club.current()
        may_be_read = by is None or by.is_committee
        is_only_theirs = self._club.uses_markers and all(draft.member == by for _row, draft in drafts)
        self._is_own_file = not may_be_read or is_only_theirs
        self._stated: dict[int, Attestation] = {}
        for row, draft in drafts if may_be_read else ():
            if "not_counted" not in row.table:
                # It is another program's file, in which a column called "attestation" may hold anything.
                break
            if (row.text("attestation") or row.text("not_counted")) and (stated := _read(row, draft)):
                self._stated[id(draft)] = stated

    def of(self, drafts: Sequence[Round]) -> list[Attestation]:
        """For those that are to be added."""
        stated = [self._stated[id(draft)] for draft in drafts if id(draft) in self._stated]
        if not self._is_own_file:
            return stated
        held = {id(each.round): each for each in stated if each.hold}
        return [*held.values(), *asked_of_own_file([each for each in drafts if id(each) not in held], self._club)]

    def require_same_rules(self) -> None:
        """Call this with the members locked."""
        if self._is_own_file and MarkerRules.of(Club.current()) != MarkerRules.of(self._club):
            words = _(
                "The club's rules for casual rounds changed while this file was being checked, so nothing was stored. "
                "Import the file again."
            )
            raise Refusal(words)


def _read(row: TableRow, draft: Round) -> Attestation | None:
    state, hold = row.get("attestation", _read_state), row.get("not_counted", _read_hold)
    name = row.get("signed_by", _read_name) or ""
    if not row.sound:
        return None
    stated = Attestation(round=draft)
    if state in Attestation.Answer.values:
        stated.answer, stated.guest_name = state, name
    if hold is Hold.UNSIGNED:
        stated.marker_rule = Requirement.NEEDED
    elif state and state != _ACCEPTED:
        stated.marker_rule = Requirement.LISTED
    if hold is Hold.UNREGISTERED:
        stated.registration_rule, stated.is_unregistered = Requirement.NEEDED, True
    if hold is Hold.DISMISSED or state == _ACCEPTED:
        stated.put_verdict(Verdict.DISMISSED if hold is Hold.DISMISSED else Verdict.ACCEPTED)
    if stated.hold != hold or (hold and state == _ACCEPTED):
        # Translators: the words in the placeholders are a file's own, and stay in English.
        words = _("A round that is “%(state)s” cannot also be “%(hold)s”.")
        row.refuse("not_counted", words % {"state": state, "hold": hold})
    return stated
