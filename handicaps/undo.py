"""Taking back the rounds and committee decisions that an import added."""

from collections import defaultdict

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, npgettext

from clubhouse.database.bulk import among, with_ids
from clubhouse.database.turns import WentStale
from clubhouse.models import Member
from clubhouse.services import progress
from clubhouse.services.notices.telling import withdraw_notices
from clubhouse.submissions.stale_edits import fingerprint
from clubhouse.undo.plan import MOST_ITEMS_SHOWN, UndoLine, UndoPart, UndoPlan, ids_of, in_batches
from clubhouse.wording.dates import day_name
from handicaps.models import Adjustment, Attestation, AttestationEvent, Registration, Round, RoundChange, Standing
from handicaps.services import standings
from handicaps.services.alike_rounds import whole_rounds
from handicaps.services.effects import as_figures
from handicaps.services.markers.holds import Ledger
from handicaps.services.markers.importing import holds_after_undo, return_registrations
from handicaps.services.markers.notices import notices_about
from handicaps.services.records import EVER, club_system, current_standings, records_of
from handicaps.services.replays import expect_to_replay


class HandicapsUndo(UndoPart):
    models = (Round, Adjustment)

    def __init__(self, plan: UndoPlan) -> None:
        super().__init__(plan)
        # The ids of the members whose records lose something.
        self.touched: set[int] = set()
        self.standings: dict[int, Standing] = {}
        # By the id of an imported round that goes: the stored total which its hole scores replaced.
        self.returning: dict[int, Round] = {}

    def choose(self) -> None:
        self._choose_rounds()
        self._choose_decisions()
        self.plan.disregard("handicaps.Standing.member")
        # A deleted round has its own copy of the tee.
        deleted = Round.with_deleted.filter(tee__imported_in=self.plan.record).exclude(deleted_at=None)
        self.plan.disregard("handicaps.Round.tee", deleted.values_list("pk", flat=True))

    def rehearse(self) -> None:
        """Work out the handicaps as they will be."""
        plan = self.plan
        expect_to_replay(len(plan.taken(Round)))
        ids = (self.touched | plan.members.keys()) - plan.taken(Member)
        if not ids:
            return
        rounds, decisions = plan.taken(Round), plan.taken(Adjustment)
        holds = holds_after_undo(plan.record, rounds, self.returning.values())
        returning = defaultdict(list)
        for total in self.returning.values():
            total.hold = holds.get(total.pk, total.hold)
            returning[total.member_id].append(total)
        coming_back = frozenset((each.pk, each.hold) for each in self.returning.values())
        going = hash((frozenset(rounds), frozenset(decisions), coming_back, frozenset(holds.items())))
        # These are read before the members and their rounds, so that a change in between makes them out of date.
        stored = standings.fingerprints(ids)
        read = Member.objects.filter(pk__in=among(stored)).only("gender", "starting_handicap")
        members = [plan.members.get(member.pk, member) for member in read]
        keys = {
            each.pk: (Standing, each.pk, fingerprint((stored[each.pk], going, each.gender, each.starting_handicap)))
            for each in members
        }
        missing = [member for member in members if keys[member.pk] not in plan.replays]
        self._expect_to_replay(missing)
        replayed = records_of(
            missing,
            club_system(),
            more_rounds=lambda member: returning[member.pk],
            without_rounds=rounds,
            without_decisions=decisions,
            holds=holds,
        )
        for each in progress.track(replayed, _("Working out handicaps"), len(missing), _("members")):
            plan.replays[keys[each.member.pk]] = Standing.of(each.member, each.record, len(each.rounds))
        self.standings = {pk: plan.replays[key] for pk, key in keys.items()}
        plan.before |= as_figures({pk: standing.handicap for pk, standing in current_standings(ids).items()})
        plan.after |= as_figures({pk: standing.handicap for pk, standing in self.standings.items()})

    def _expect_to_replay(self, members: list[Member]) -> None:
        rounds = Round.objects.filter(member__in=members).count()
        if self.plan.under_lock and rounds > standings.FEW_ROUNDS:
            raise WentStale
        expect_to_replay(rounds)

    def before_deleting(self) -> None:
        standings.lock(self.standings.keys() | self.plan.taken(Member))
        self._bring_totals_back()
        self._delete_rounds()

    def _delete_rounds(self) -> None:
        """In bulk, since there may be very many. A round that anything else points at has been chosen to stay."""
        if rounds := self.plan.taken(Round):
            copies = Round.with_deleted.filter(copy_of__isnull=False).order_by().values_list("pk", "copy_of")
            Round.with_deleted.filter(pk__in=among(pk for pk, kept in copies if kept in rounds)).update(copy_of=None)
            returned = Registration.objects.filter(round__imported_in=self.plan.record).values_list("pk", "round")
            Registration.objects.filter(pk__in=among(pk for pk, of in returned if of in rounds)).update(round=None)
            withdraw_notices(notices_about(Attestation, list(self.plan.taken(Attestation))))
            self.plan.delete_unread(AttestationEvent)
            self.plan.delete_unread(Attestation)
            self.plan.delete_unread(RoundChange)
            self.plan.delete_unread(Round)

    def _bring_totals_back(self) -> None:
        if not self.returning:
            return
        totals = {each.pk for each in self.returning.values()}
        other_copies = [
            each for each in self._replaced_totals() if each.copy_of_id in self.returning and each.pk not in totals
        ]
        for each in other_copies:
            each.copy_of = self.returning[each.copy_of_id or 0]
        Round.with_deleted.bulk_update(other_copies, ["copy_of"], batch_size=500)
        for rows in in_batches(Round, totals):
            rows.update(deleted_at=None, copy_of=None)

    def _replaced_totals(self) -> QuerySet[Round]:
        """Those that the import's rounds count in place of. The one that gave way last comes last."""
        totals = Round.with_deleted.filter(copy_of__imported_in=self.plan.record, total__isnull=False)
        return totals.exclude(imported_in=self.plan.record).select_related("tee__course").order_by("deleted_at", "id")

    def store_figures(self) -> None:
        standings.store(list(self.standings.values()))
        # A registration that has lost its round may fit another, and a total that is back may want its marker again.
        changed = return_registrations(self.standings.keys())
        if self.returning:
            changed.update(Ledger.around(self.returning.values()).save())
        standings.records_changed(dict.fromkeys(changed, EVER), cause=None)

    def _choose_rounds(self) -> None:
        plan = self.plan
        added = ids_of(plan.added(Round))
        totals = list(self._replaced_totals())
        replaced = {each.copy_of_id: each for each in totals}
        # Hole scores that replaced a total were not counted among the rounds that it added.
        if count := plan.count_unmarked("rounds", len(added) - len(replaced)):
            reason = _("Since the import, each has also been entered another way.")
            plan.staying.append(UndoLine(_count_of_rounds(count), [reason]))
        if not added:
            return
        plan.disregard("handicaps.RoundChange.round")
        plan.disregard("handicaps.Round.copy_of", added)
        plan.disregard("handicaps.Round.copy_of", (each.pk for each in totals))
        for key in ("Attestation.round", "AttestationEvent.round", "Registration.round"):
            plan.disregard(f"handicaps.{key}")
        used = plan.used_since(Round)
        not_theirs = set() if plan.by.is_committee else ids_of(plan.added(Round).exclude(member=plan.by))
        staying = used | not_theirs | self._changed_by_others()
        going = added - staying
        plan.take(Round, going)
        history = RoundChange.objects.filter(round__imported_in=plan.record).values_list("pk", "round")
        plan.take(RoundChange, (pk for pk, round_id in history if round_id not in staying))

        self._choose_attestations(staying)

        rows = Round.with_deleted.filter(with_ids(going)).order_by()
        deleted = ids_of(rows.exclude(deleted_at=None))
        self.touched |= ids_of(Member.objects.filter(Exists(rows.filter(member=OuterRef("pk"), deleted_at=None))))
        self.returning = {pk: total for pk, total in replaced.items() if pk in going and pk not in deleted}
        self._say_what_goes(live=len(going - deleted), already_deleted=len(deleted))
        self._say_corrections_lost()
        if staying:
            self._say_why_they_stay(staying, used)

    def _choose_attestations(self, staying: set[int]) -> None:
        plan = self.plan
        for model in (AttestationEvent, Attestation):
            rows = model._base_manager.filter(round__imported_in=plan.record).values_list("pk", "round")
            plan.take(model, (pk for pk, round_id in rows if round_id not in staying))
        signed = AttestationEvent.objects.filter(round__imported_in=plan.record, kind=AttestationEvent.Kind.SIGNED)
        if count := len(set(signed.values_list("round", flat=True)) - staying):
            words = ngettext("the signature of %(count)s round", "the signatures of %(count)s rounds", count)
            heading = ngettext("The signature of %(count)s round", "The signatures of %(count)s rounds", count)
            plan.lost.append(UndoLine(words % {"count": count}, heading=heading % {"count": count}))

    def _say_what_goes(self, *, live: int, already_deleted: int) -> None:
        plan, returning = self.plan, len(self.returning)
        if live > returning:
            plan.removed.append(UndoLine(_count_of_rounds(live - returning)))
        if returning:
            words = ngettext(
                "%(count)s round's total, in place of its hole scores",
                "%(count)s rounds' totals, in place of their hole scores",
                returning,
            )
            plan.put_back.append(UndoLine(words % {"count": returning}))
        if already_deleted:
            words = ngettext("%(count)s round already deleted", "%(count)s rounds already deleted", already_deleted)
            plan.removed.append(UndoLine(words % {"count": already_deleted}))

    def _changed_by_others(self) -> set[int]:
        """A member's undo must not erase what the committee did to a round, nor a marker's objection to it."""
        if self.plan.by.is_committee:
            return set()
        changes = RoundChange.objects.filter(round__imported_in=self.plan.record).exclude(by=self.plan.by)
        decided = Attestation.objects.filter(round__imported_in=self.plan.record).exclude(
            verdict="", answer__in=["", Attestation.Answer.SIGNED]
        )
        return {*changes.values_list("round", flat=True), *decided.values_list("round", flat=True)}

    def _say_corrections_lost(self) -> None:
        corrections = RoundChange.objects.filter(action=RoundChange.Action.CORRECTED)
        corrected = self.plan.added(Round).filter(pk__in=corrections.values("round"), deleted_at=None)
        going = self.plan.taken(Round)
        if lost := [pk for pk in corrected.values_list("pk", flat=True) if pk in going]:
            count = {"count": len(lost)}
            words = ngettext("corrections to %(count)s round", "corrections to %(count)s rounds", len(lost))
            heading = ngettext("Corrections to %(count)s round", "Corrections to %(count)s rounds", len(lost))
            named = [_round_named(each) for each in whole_rounds(lost[:MOST_ITEMS_SHOWN])]
            self.plan.lost.append(UndoLine(words % count, named, heading % count, unnamed=len(lost) - len(named)))

    def _say_why_they_stay(self, staying: set[int], used: set[int]) -> None:
        also_elsewhere = _("%(round)s: it is also on a card, or was also entered another way.")
        not_yours = _(
            "%(round)s: it is somebody else's, or somebody else has changed it, so only the committee can take it away."
        )
        reasons = [
            (also_elsewhere if each.pk in used else not_yours) % {"round": _round_named(each)}
            for each in whole_rounds(sorted(staying)[:MOST_ITEMS_SHOWN])
        ]
        self.plan.staying.append(UndoLine(_count_of_rounds(len(staying)), reasons, unnamed=len(staying) - len(reasons)))

    def _choose_decisions(self) -> None:
        plan = self.plan
        decisions = list(plan.added(Adjustment).select_related("member", "course"))
        if count := plan.count_unmarked("adjustments", len(decisions)):
            reason = _("Since the import, each has also been entered another way.")
            plan.staying.append(UndoLine(_count_of_decisions(count), [reason]))
        if not decisions:
            return
        plan.take(Adjustment, (each.pk for each in decisions))
        plan.removed.append(UndoLine(_count_of_decisions(len(decisions))))
        # One that the file gave as reversed has nobody who reversed it.
        if lost := [_decision_named(each) for each in decisions if each.reversed_by_id]:
            words = ngettext("the reversal of %(count)s decision", "the reversals of %(count)s decisions", len(lost))
            heading = ngettext("The reversal of %(count)s decision", "The reversals of %(count)s decisions", len(lost))
            plan.lost.append(UndoLine(words % {"count": len(lost)}, lost, heading=heading % {"count": len(lost)}))
        for_the_course = plan.added(Adjustment).filter(
            member=None, day=OuterRef("played_on"), course=OuterRef("tee__course")
        )
        self.touched.update(each.member_id for each in decisions if each.member_id)
        if any(each.member_id is None for each in decisions):
            self.touched.update(Round.objects.filter(Exists(for_the_course)).values_list("member", flat=True))


def _count_of_rounds(count: int) -> str:
    return npgettext("of golf", "%(count)s round", "%(count)s rounds", count) % {"count": count}


def _count_of_decisions(count: int) -> str:
    return ngettext("%(count)s committee decision", "%(count)s committee decisions", count) % {"count": count}


def _round_named(played: Round) -> str:
    facts = {"name": played.member.name, "day": day_name(played.played_on), "course": played.place}
    return _("%(name)s, %(day)s, %(course)s") % facts


def _decision_named(decision: Adjustment) -> str:
    facts = {"subject": decision.member or decision.course, "day": day_name(decision.day), "decision": decision}
    return _("%(subject)s, %(day)s: %(decision)s") % facts
