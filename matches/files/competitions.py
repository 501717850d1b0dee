"""The `standings` and `entries` kinds, which are only exported."""

import io
from collections.abc import Iterator, Mapping, Sequence

from django.utils.translation import gettext_lazy
from django_tasks import task

from clubhouse.background.long_work import expect_long_work
from clubhouse.errors import Refusal
from clubhouse.pages.parameters import number_in
from clubhouse.rules.names import fold
from clubhouse.tables.kinds import ExportOptions, FileOption, Kind, Rows, export_file
from clubhouse.tables.messages import MessageWording
from matches.files import results
from matches.models import Competition
from matches.services.competition.entry_handicaps import handicaps_now
from matches.services.competition.kept_standings import KeptStandings, clear_unused_files
from matches.services.competition.many_rosters import most_rounds_played, read_rosters
from matches.services.competition.roster import Roster

ENTRY_COLUMNS = ("competition", "date", "round", "group", "time", "hole", "player", "handicap", "tee", "pair", "team")
COLUMNS = ("competition", "date", "position", "players", "division", "team", "holes", "score", "status", "note")
# Checking and writing the kept standings of this many players' rounds takes about three seconds.
_MOST_KEPT_ROUNDS_WHILE_WAITING = 40_000
_NO_SUCH_COMPETITION = MessageWording(
    "no-such-competition",
    command_line=gettext_lazy("--competition: there is none with the name or number '%(asked)s'."),
    browser=gettext_lazy("“Competition”: there is none with the name or number '%(asked)s'."),
)


def chosen_competitions(options: ExportOptions) -> list[Competition]:
    asked = options.flags.get("competition")
    chosen = [
        each
        for each in Competition.objects.with_rounds()
        if not asked or number_in(asked) == each.pk or fold(asked) == fold(each.name)
    ]
    if asked and not chosen:
        raise Refusal(_NO_SUCH_COMPETITION.of(asked=asked))
    return chosen


def rosters_of(chosen: Sequence[Competition], options: ExportOptions) -> Iterator[Roster]:
    is_long = sum(most_rounds_played(each) for each in chosen) > results.MOST_ROUNDS_WHILE_WAITING
    return options.work_through(read_rosters(chosen), len(chosen), is_long=is_long)


def export(options: ExportOptions) -> Rows:
    """A row for each side, or on a team day for each side of each match."""
    chosen = chosen_competitions(options)
    if sum(most_rounds_played(each) for each in chosen) > _MOST_KEPT_ROUNDS_WHILE_WAITING:
        expect_long_work()
    kept = KeptStandings(chosen)
    worked_out = {
        roster.competition.pk: kept.work_out(roster)
        for roster in rosters_of([each for each in chosen if each.pk not in kept.rows], options)
    }
    kept.save()
    rows = kept.rows | worked_out
    return (
        {"competition": competition.name, "date": competition.rounds[0].played_on, **row}
        for competition in chosen
        for row in rows[competition.pk]
    )


@task(queue_name="upkeep")
def keep_standings() -> None:
    """Making the file keeps its rows, so that the first member who asks for it need not wait."""
    export_file(STANDINGS, io.StringIO(), ExportOptions())
    clear_unused_files()


def export_entries(options: ExportOptions) -> Rows:
    """A row for each player in each round, in the order of the groups."""
    return (row for roster in rosters_of(chosen_competitions(options), options) for row in _entries(roster))


def _entries(roster: Roster) -> Iterator[Mapping[str, object]]:
    """Those who are drawn in a group come first, and then those who are not yet."""
    competition, handicaps = roster.competition, handicaps_now(roster)
    for stage in competition.rounds:
        drawn = [(card, player) for card in roster.groups(stage) for player in card.group]
        starts_by_entry: dict[int, Mapping[str, object]] = {
            player.position: {
                "group": card.number,
                "time": f"{card.tee_time:%H:%M}" if card.tee_time else "",
                "hole": card.starting_hole,
                "tee": player.tee.name,
            }
            for card, player in drawn
        }
        for entry in [*(roster.entries[number] for number in starts_by_entry), *roster.undrawn(stage)]:
            yield {
                "competition": competition.name,
                "date": stage.played_on,
                "round": stage.number,
                "player": entry.name,
                "handicap": handicaps[entry],
                "pair": entry.pair,
                "team": None if entry.team is None else competition.team_names[entry.team],
                **starts_by_entry.get(entry.number, {}),
            }


WHICH = [
    FileOption(
        "competition",
        gettext_lazy("Competition"),
        gettext_lazy("Its name, or the number in its address. All by default."),
    )
]
STANDINGS = Kind(
    "standings", COLUMNS, export, export_options=WHICH, label=gettext_lazy("Competition standings"), sport="golf"
)
ENTRIES = Kind(
    "entries",
    ENTRY_COLUMNS,
    export_entries,
    export_options=WHICH,
    label=gettext_lazy("Competition entries"),
    sport="golf",
)
