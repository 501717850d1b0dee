"""What an import says when it is done."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.tables.import_words import ImportWords
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.plans import Plan, PlannedMove
from clubhouse.tables.table import Table
from clubhouse.tables.unknown_names import near_miss_note

MOST_NOTES = 20
_ROWS_HELD_BACK = MessageWording(
    "rows-held-back",
    command_line=gettext_lazy("Held back as probably here already: %(count)s. To add them, use --add-anyway."),
    browser=gettext_lazy("Left out as probably here already: %(count)s."),
)
_COUNTS = MessageWording("counts", command_line="%(for_scripts)s", browser="%(for_people)s")


def report_of(
    table: Table, plan: Plan, options: ImportOptions, *, things: str, words: ImportWords, dry_run: bool
) -> list[str]:
    """The notes, and then the counts. `things` and `words` are the kind's."""
    held_back = len(options.questions.rows_held_back)
    notes = [*_near_misses(options), *options.names.notes, *table.notes_in_order]
    report = notes if dry_run else notes[:MOST_NOTES]
    if more := len(notes) - len(report):
        report.append(ngettext("And %(count)s more note.", "And %(count)s more notes.", more) % {"count": more})
    report += plan.also
    report += _moves(plan.moves, most=len(plan.moves) if dry_run else MOST_NOTES)
    if held_back:
        report.append(_ROWS_HELD_BACK.of(count=held_back))
    if plan.new_members:
        report.append(_("New members: %(count)s.") % {"count": plan.new_members})
    counts = words.counts(added=plan.added, already_there=plan.already_there, updated=plan.updated, held_back=held_back)
    report.append(_COUNTS.of(for_scripts=_counts_for_scripts(things, plan, held_back, dry_run), for_people=counts))
    if dry_run:
        report.append(_("This was a dry run, so nothing was stored."))
    return report


def _moves(moves: Sequence[PlannedMove], *, most: int) -> list[str]:
    lines = [_move_in_words(move) for move in moves[:most]]
    if more := len(moves) - len(lines):
        lines.append(ngettext("And %(count)s smaller move.", "And %(count)s smaller moves.", more) % {"count": more})
    return lines


def _move_in_words(move: PlannedMove) -> str:
    before, after = (
        f"{figure} ({source})" if source else figure
        for figure, source in ((move.before, move.before_source), (move.after, move.after_source))
    )
    words = _("%(name)s: %(before)s to %(after)s.") % {"name": move.name, "before": before, "after": after}
    return f"{words} {move.doubt}".strip()


def _counts_for_scripts(things: str, plan: Plan, held_back: int, dry_run: bool) -> str:
    """Scripts read this line of the command's output, so it is in English whatever the club's language."""
    added, updated = ("to add", "to update") if dry_run else ("added", "updated")
    counts = [f"{plan.added} {added}", f"{plan.already_there} already there"]
    if plan.updated:
        counts.append(f"{plan.updated} {updated}")
    if held_back:
        counts.append(f"{held_back} held back")
    return f"{things}: {', '.join(counts)}."


def _near_misses(options: ImportOptions) -> list[str]:
    # The browser has asked about each of them.
    if options.questions.in_browser:
        return []
    return [near_miss_note(name) for name in options.unknown_names.values() if name.matches and not name.answered]
