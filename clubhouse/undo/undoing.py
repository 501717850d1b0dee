"""Previewing an undo, and carrying it out.

It replays what it must with no lock held, and only then has the club to itself, to check and to write. It must be
alone even when no member goes, since an import under way may have counted these very records as already there.
"""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse import registry
from clubhouse.background.catching_up import catching_up_afterwards
from clubhouse.data_folder.member_lock import keeping_members, removing_members
from clubhouse.database.bulk import room_for_indexes
from clubhouse.database.turns import prepare_then_write
from clubhouse.errors import Refusal
from clubhouse.garbage_collection import without_collecting_garbage
from clubhouse.member_data.effects import moves_between
from clubhouse.models import Import, ImportChange, Member
from clubhouse.registry.order import in_lock_order
from clubhouse.services.members import save_members
from clubhouse.services.notices.silence import telling_nobody
from clubhouse.services.orphans import delete_orphans
from clubhouse.submissions.stale_edits import require_unchanged
from clubhouse.undo.later_files import say_which_files_may_lose_rows
from clubhouse.undo.plan import UndoPlan


def imports_open_to(member: Member) -> QuerySet[Import]:
    """Those that they may see and undo."""
    if member.is_committee:
        return Import.objects.all()
    kinds = [name for name, kind in registry.kinds.items() if kind.imported_by(member)]
    return Import.objects.filter(by=member, kind__in=kinds)


def preview_undo(*, import_id: int, by: Member, earlier: UndoPlan | None = None) -> UndoPlan:
    """An `earlier` preview is given under the lock. Then no long replay is made, and `WentStale` may be raised."""
    # Their role may have changed while they waited for the lock.
    person = Member.objects.active().filter(pk=by.pk).first()
    record = imports_open_to(person).select_related("by").filter(pk=import_id).first() if person else None
    if not (person and record):
        raise PermissionDenied(_("Only the committee can undo this import."))
    plan = UndoPlan(record, person, replays=earlier.replays if earlier else {}, under_lock=earlier is not None)
    plan.parts = [part(plan) for part in in_lock_order(registry.undo_parts)]
    for part in plan.parts:
        part.choose()
    say_which_files_may_lose_rows(plan)
    for part in plan.parts:
        part.rehearse()
    moves = moves_between(plan.before, plan.after, person)
    plan.moves = [move for move in moves if move.member.pk not in plan.taken(Member)]
    return plan


@telling_nobody()
def undo_import(*, import_id: int, by: Member, seen: str | None = None) -> UndoPlan:
    """Returns what was done. `seen` is the digest of the preview, and it is refused if it would do anything else."""

    @keeping_members()
    def prepare() -> UndoPlan:
        plan = _require_as_previewed(preview_undo(import_id=import_id, by=by), seen)
        for part in plan.parts:
            part.clear_caches()
        return plan

    def write(ahead: UndoPlan) -> UndoPlan:
        with room_for_indexes(), without_collecting_garbage():
            plan = _require_as_previewed(preview_undo(import_id=import_id, by=by, earlier=ahead), seen)
            _carry_out(plan)
        return plan

    with catching_up_afterwards():
        return prepare_then_write(prepare, write, holding=removing_members)


def _require_as_previewed(plan: UndoPlan, seen: str | None) -> UndoPlan:
    if not plan.does_anything:
        raise Refusal(_("Nothing was changed, because nothing of this import is left that can be undone."))
    changed = _("Nothing was undone, because the effect has changed since you looked. Check it again.")
    require_unchanged(seen=seen, now=plan.digest, message=changed)
    return plan


def _carry_out(plan: UndoPlan) -> None:
    for part in plan.parts:
        part.before_deleting()
    plan.take(ImportChange, plan.reversed_changes)
    plan.delete_the_rest()
    for part in plan.parts:
        part.after_deleting()
    for part in plan.parts:
        part.store_figures()
    # Only now, so that the watchers find the replays that the parts have stored, and do not make them again.
    save_members(list(plan.members.values()))
    delete_orphans()
    Import.objects.filter(pk=plan.record.pk).update(undone_at=timezone.now())
