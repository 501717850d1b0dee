"""Taking back the official indexes that an import added or corrected."""

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.database.bulk import update_rows
from clubhouse.models import Club
from clubhouse.undo.plan import MOST_ITEMS_SHOWN, UndoLine, UndoPart, UndoPlan, values_in
from handicaps.models import OfficialIndex, Rulebook
from handicaps.services.effects import as_official_figures
from handicaps.services.official_effects import IndexChanges
from handicaps.services.official_indexes import indexes_changed


class OfficialIndexesUndo(UndoPart):
    models = (OfficialIndex,)

    def __init__(self, plan: UndoPlan) -> None:
        super().__init__(plan)
        self.going: list[OfficialIndex] = []
        # Those that the import corrected, with the figures that they had before it.
        self.put_back: list[OfficialIndex] = []

    def choose(self) -> None:
        self._choose_added()
        self._choose_corrected()

    def rehearse(self) -> None:
        if not (self.going or self.put_back):
            return
        plan, today = self.plan, Club.current().today()
        changes = IndexChanges.of(self.put_back, self.going)
        figures = {member_id: changes.on(today, member_id) for member_id in changes.after}
        plan.before |= as_official_figures({member_id: before for member_id, (before, _after) in figures.items()})
        plan.after |= as_official_figures({member_id: after for member_id, (_before, after) in figures.items()})
        if Rulebook.current().plays_off_official and (count := changes.cards_left_as_they_are()):
            words = ngettext("%(count)s card's handicaps", "%(count)s cards' handicaps", count)
            reason = _("A card that has started or finished keeps the handicaps that it was played off.")
            plan.staying.append(UndoLine(words % {"count": count}, [reason]))

    def before_deleting(self) -> None:
        if self.put_back:
            update_rows(OfficialIndex, self.put_back, ["index", "by", "at"])
        if self.going:
            self.plan.delete_unread(OfficialIndex)
        if self.put_back or self.going:
            indexes_changed()

    def _choose_added(self) -> None:
        plan = self.plan
        added = list(plan.added(OfficialIndex).only("member", "day"))
        if count := plan.count_unmarked("official-indexes", len(added)):
            reason = _("Since the import, each has been corrected, removed or replaced.")
            plan.staying.append(UndoLine(_counted(count), [reason]))
        if not added:
            return
        corrected_since = plan.used_since(OfficialIndex)
        self.going = [each for each in added if each.pk not in corrected_since]
        plan.take(OfficialIndex, (each.pk for each in self.going))
        if self.going:
            plan.removed.append(UndoLine(_counted(len(self.going))))
        if corrected_since:
            plan.staying.append(UndoLine(_counted(len(corrected_since)), [_("A later import has corrected each.")]))

    def _choose_corrected(self) -> None:
        plan = self.plan
        changes = plan.changes_to(OfficialIndex)
        stored = OfficialIndex.objects.select_related("member").in_bulk([change.record_id for change in changes])
        changed_again = []
        for change in changes:
            official = stored.get(change.record_id)
            if official and official.index == values_in(OfficialIndex, change.after)["index"]:
                official.index = values_in(OfficialIndex, change.before)["index"]
                official.by, official.at = plan.by, timezone.now()
                self.put_back.append(official)
                plan.reversed_changes.add(change.pk)
            elif official:
                changed_again.append(official)
        if self.put_back:
            plan.put_back.append(_naming(self.put_back, _("%(name)s: %(index)s")))
        if changed_again:
            plan.staying.append(_naming(changed_again, _("%(name)s has been corrected again since: %(index)s")))


def _counted(count: int) -> str:
    return ngettext("%(count)s official index", "%(count)s official indexes", count) % {"count": count}


def _naming(indexes: list[OfficialIndex], words: str) -> UndoLine:
    named = [words % {"name": each.member.name, "index": each} for each in indexes[:MOST_ITEMS_SHOWN]]
    return UndoLine(_counted(len(indexes)), named, unnamed=len(indexes) - len(named))
