"""The `handicaps` kind, which is only exported."""

from collections.abc import Sequence
from decimal import Decimal

from django.utils.translation import gettext_lazy

from clubhouse.errors import Refusal
from clubhouse.files.directory import Directory
from clubhouse.models import Club, Member
from clubhouse.rules.golf import show_handicap
from clubhouse.tables.kinds import ExportOptions, Kind, Rows
from clubhouse.tables.messages import MessageWording
from handicaps.models import Round, Standing
from handicaps.rules.system import System
from handicaps.services.playing_off import officials_in_force, officials_to_play_off
from handicaps.services.records import batches, club_system, standings_of
from handicaps.systems.policies import parse_policy

# About three seconds' worth.
_MOST_ROUNDS_WHILE_WAITING = 8000
FIGURES = ("handicap", "anti_handicap", "low_index", "rounds")
POLICY_FLAG = {
    "policy": gettext_lazy(
        # Translators: whs, usga, classic, league and the examples are typed as they are.
        'For rounds and handicaps: whs, usga, or classic or league with options, as "classic h9 %100 g12 a2 s+", '
        'or "league h9 %100 g5 d1" for the best 4 of the last 5 nines.'
    )
}
_BAD_POLICY = MessageWording(
    "bad-policy", command_line=gettext_lazy("--policy: %(why)s"), browser=gettext_lazy("“Policy”: %(why)s")
)


def system_for(options: ExportOptions) -> System:
    try:
        return parse_policy(options.flags["policy"]) if "policy" in options.flags else club_system()
    except Refusal as refusal:
        raise Refusal(_BAD_POLICY.of(why=refusal)) from None


def take_long_to_replay(members: Sequence[Member]) -> bool:
    return Round.objects.filter(member__in=members).count() > _MOST_ROUNDS_WHILE_WAITING


def _standings(members: Sequence[Member], options: ExportOptions) -> dict[int, Standing]:
    """Only those of the club's own system are stored. Any other replays every round, as does one that is marked."""
    system = system_for(options)
    standings = Standing.objects.up_to_date(system).defer("resume_from").in_bulk()
    if others := [member for member in members if member.pk not in standings]:
        groups = list(batches(others))
        for batch in options.work_through(groups, len(groups), is_long=take_long_to_replay(others)):
            standings |= standings_of(batch, system)
    return standings


def export(options: ExportOptions) -> Rows:
    directory, today = Directory(), Club.current().today()
    standings = _standings(directory.members, options)
    in_force, played_off = officials_in_force(today), officials_to_play_off(today)
    rows = []
    for member in directory.members:
        standing = standings[member.pk]
        official = in_force.get(member.pk)
        own_today = standing.handicap_that_morning if standing.last_day == today else standing.handicap
        rows.append(
            {
                "member": directory.reference(member),
                **{name: getattr(standing, name) for name in FIGURES},
                "official": official.value if official else None,
                "plays_off": played_off[member.pk].value if member.pk in played_off else own_today,
            }
        )
        if standing.last_day == today and standing.changed_that_day and member.pk not in played_off:
            _note_change_tomorrow(options, member.label, standing.handicap_that_morning)
    return rows


def _note_change_tomorrow(options: ExportOptions, name: str, today: Decimal | None) -> None:
    if today is None:
        options.note(gettext_lazy("%(name)s's handicap is from tomorrow; today they have none."), name=name)
    else:
        # Translators: to "play off" a figure is to have it as one's handicap.
        message = gettext_lazy("%(name)s's handicap is from tomorrow; today they play off %(handicap)s.")
        options.note(message, name=name, handicap=show_handicap(today))


KIND = Kind(
    "handicaps",
    ["member", *FIGURES, "official", "plays_off"],
    export,
    export_flags=POLICY_FLAG,
    label=gettext_lazy("Handicaps"),
    sport="golf",
)
