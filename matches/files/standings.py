"""The `standings` kind, which is only exported: a row for each side of a competition, or each match of a team day."""

from collections.abc import Iterator, Mapping

from clubhouse.errors import Refusal
from clubhouse.http import number_in
from clubhouse.rules.names import fold
from clubhouse.tables.kinds import ExportOptions, Kind, Option, Rows
from matches.models import Competition
from matches.rules.game import Format
from matches.rules.teams import worth_of
from matches.services.competition.boards import Field, read_field
from matches.services.competition.roster import names_of
from matches.working.board import rows_of

COLUMNS = ("competition", "date", "position", "players", "division", "team", "holes", "score", "status", "note")


def export(options: ExportOptions) -> Rows:
    asked = options.flags.get("competition")
    chosen = [
        each
        for each in Competition.objects.with_rounds()
        if not asked or number_in(asked) == each.pk or fold(asked) == fold(each.name)
    ]
    if asked and not chosen:
        raise Refusal(f"--competition: there is none with the name or number '{asked}'.")
    return (
        {"competition": each.name, "date": each.rounds[0].played_on, **row}
        for each in chosen
        for row in (_matches if each.is_team_day else _sides)(read_field(each))
    )


def _sides(field: Field) -> Iterator[Mapping[str, object]]:
    sign = 1 if Format(field.competition.format).counts_strokes else -1
    for standing, row in zip(field.standings(), rows_of(field), strict=True):
        yield {
            "position": row.place,
            "players": names_of(field.sides[standing.side]),
            "division": field.division(standing.side) if field.competition.tops else None,
            "holes": standing.thru,
            "score": sign * standing.score if standing.place else None,
            "status": standing.status.value,
            "note": row.note,
        }


def _matches(field: Field) -> Iterator[Mapping[str, object]]:
    for played in (each for groups in field.counting for each in groups):
        result = played.net
        for team, side, points in zip(field.competition.team_names, result.sides, worth_of(result).actual, strict=True):
            yield {
                "date": played.card.played_on,
                "players": side.players,
                "team": team,
                "holes": side.thru,
                "score": points,
                "status": side.status.value,
                "note": result.match.result if result.match and points else "",
            }


KIND = Kind(
    "standings",
    COLUMNS,
    export,
    export_options=[Option("competition", "Competition", "Its name, or the number in its address. All by default.")],
    label="Competition standings",
    about="Each side's place and score.",
    sport="golf",
)
