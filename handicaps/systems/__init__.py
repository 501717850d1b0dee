"""The handicap systems that a club can choose. Forms, policies, exports and pages all follow from this list.

To add one:

1. Subclass `System` in a module of `handicaps/rules/`. It holds the arithmetic and any options, and no words.
2. Word its steps in a module of `handicaps/working/`, with the four functions of `SystemWorking`.
3. Name the two together below, with `register(SystemDefinition(...))`.

It needs no migration. `tests/handicaps/test_new_system.py` does all three for a very small system.
"""

from django.utils.translation import gettext_lazy, pgettext_lazy

from handicaps.rules.classic import BY_DATE, NO_RULE, RULE_OF_1973, RULE_OF_1993, Classic
from handicaps.rules.system import System
from handicaps.rules.usga import Usga
from handicaps.rules.whs import Whs
from handicaps.systems.definition import OptionLabel, SystemDefinition, SystemPreset
from handicaps.systems.league import LEAGUE
from handicaps.working import classic, usga, whs

# By key, in the order that forms offer them.
DEFINITIONS: dict[str, SystemDefinition] = {}


def register(definition: SystemDefinition) -> None:
    if definition.key in DEFINITIONS:
        raise ValueError(f"There is already a handicap system with the key {definition.key!r}")
    DEFINITIONS[definition.key] = definition


def definition_of(system: System) -> SystemDefinition:
    return DEFINITIONS[system.key]


register(
    SystemDefinition(
        rules=Whs,
        name=gettext_lazy("World Handicap System"),
        description=gettext_lazy("World Handicap System: today's rules"),
        working=whs,
    )
)

register(
    SystemDefinition(
        rules=Usga,
        # Translators: USGA is the United States Golf Association.
        name=gettext_lazy("USGA system before 2020"),
        description=gettext_lazy("USGA system before 2020"),
        working=usga,
    )
)

register(
    SystemDefinition(
        rules=Classic,
        name=gettext_lazy("Classic club handicap"),
        description=gettext_lazy("Classic, with options of your own: fits any course, from the first round"),
        working=classic,
        options_heading=gettext_lazy("Classic options"),
        options_in_words=classic.options_in_words,
        option_labels={
            "holes": OptionLabel(
                gettext_lazy("Holes on the courses counted"), gettext_lazy("1 to 18. Use 9 for a nine-hole league.")
            ),
            "percent": OptionLabel(gettext_lazy("Percentage of the average"), gettext_lazy("1 to 100.")),
            "games": OptionLabel(
                gettext_lazy("Latest games considered"), gettext_lazy("1 to 20. The better half count.")
            ),
            "rule": OptionLabel(
                gettext_lazy("Hole adjustment rule"),
                choices=[
                    (BY_DATE, gettext_lazy("By the round's date")),
                    (NO_RULE, pgettext_lazy("hole adjustment rule", "None")),
                    (RULE_OF_1973, gettext_lazy("The 1973 rule")),
                    (RULE_OF_1993, gettext_lazy("The 1993 rule")),
                ],
            ),
            "slope": OptionLabel(gettext_lazy("Allow for slope")),
        },
        presets=[
            SystemPreset(
                "USGA 1994",
                # Translators: the % is a percent sign.
                # This is no placeholder, hence xgettext:no-python-format
                gettext_lazy("Classic, as the USGA in 1994: 96% of the best 10 of 20, with slope"),
                Classic(percent=96, games=20, slope=True),
            ),
            SystemPreset(
                "Golf Digest",
                # Translators: Golf Digest is a magazine.
                gettext_lazy("Classic, as Golf Digest: the best 6 of 12"),
                Classic(percent=100, games=12),
            ),
        ],
    )
)

register(LEAGUE)
