"""What an organiser's action did to handicaps and to the strokes received, in words that keep the two apart."""

from collections.abc import Iterator
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.rules.golf import show_handicap
from matches.models import Entry
from matches.models.field_scores import ScoredCard
from matches.rules.lines import BallLine
from matches.services.competition.entry_handicaps import system_of
from matches.services.competition.snapshots import CompetitionSnapshot, entries_in_both
from matches.working.entries import MOST_NAMED, in_round


def new_handicaps_in_words(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    both = entries_in_both(before, after)
    changed = [now for was, now in both if before.handicaps[was] != after.handicaps[now]]
    if len(changed) > MOST_NAMED:
        yield ngettext(
            "%(count)s player has a different handicap in this competition.",
            "%(count)s players have a different handicap in this competition.",
            len(changed),
        ) % {"count": len(changed)}
    for was, now in both:
        values = {"name": now, "now": _handicap(after.handicaps[now]), "was": _handicap(before.handicaps[was])}
        if now not in changed:
            if _typed_handicap(was) != _typed_handicap(now):
                yield _("%(name)s's handicap is saved, and still counts as %(now)s here.") % values
        elif len(changed) <= MOST_NAMED:
            if system_of(after.competition).is_index:
                yield _("%(name)s's handicap index here is %(now)s, not %(was)s.") % values
            else:
                yield _("%(name)s's handicap here is %(now)s, not %(was)s.") % values


def _typed_handicap(entry: Entry) -> Decimal | None:
    return entry.handicap if entry.handicap_typed else None


def _handicap(handicap: Decimal | None) -> str:
    # Translators: golf. A player with no handicap plays off scratch.
    return _("scratch") if handicap is None else show_handicap(handicap)


def new_strokes_in_words(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    """Only on the cards of those whom the action was about. New terms change everyone's, which goes without saying."""
    touched = {now.number for was, now in entries_in_both(before, after) if _differs(was, now, before, after)}
    for stage, earlier, later in zip(after.competition.rounds, before.field.rounds, after.field.rounds, strict=False):
        had = {line.ball.key: line.allowance.strokes for scored in earlier for line in scored.net.lines}
        lines = [line for scored in later if _has_any(scored, touched) for line in scored.net.lines]
        changed = [line for line in lines if _is_news(line, had.get(line.ball.key))]
        if len(changed) <= MOST_NAMED:
            yield from (in_round(_strokes(line, had.get(line.ball.key)), stage) for line in changed)
        else:
            count = sum(len(line.ball.names) for line in changed)
            words = ngettext(
                "The strokes of %(count)s player changed.", "The strokes of %(count)s players changed.", count
            )
            yield in_round(words % {"count": count}, stage)


def _differs(was: Entry, now: Entry, before: CompetitionSnapshot, after: CompetitionSnapshot) -> bool:
    seats = (
        (before.roster.seats[stage.number], after.roster.seats[stage.number]) for stage in after.competition.rounds
    )
    return (
        before.handicaps[was] != after.handicaps[now]
        or (was.tee_id, was.pair) != (now.tee_id, now.pair)
        or any(earlier.get(now.number) != later.get(now.number) for earlier, later in seats)
    )


def _has_any(scored: ScoredCard, entry_numbers: set[int]) -> bool:
    return any(player.position in entry_numbers for player in scored.card.group)


def _is_news(line: BallLine, strokes_before: int | None) -> bool:
    """A ball with new partners has no earlier figure, and its handicap is one that nobody has seen."""
    if strokes_before is None:
        return len(line.ball.names) > 1 and line.allowance.percent > 0
    return line.allowance.strokes != strokes_before


def _strokes(line: BallLine, strokes_before: int | None) -> str:
    players = len(line.ball.names)
    values = {"names": line.ball.name, "now": show_handicap(line.allowance.strokes)}
    if strokes_before is None:
        return ngettext("%(names)s receives %(now)s.", "%(names)s receive %(now)s.", players) % values
    words = ngettext("%(names)s receives %(now)s, not %(was)s.", "%(names)s receive %(now)s, not %(was)s.", players)
    return words % (values | {"was": show_handicap(strokes_before)})
