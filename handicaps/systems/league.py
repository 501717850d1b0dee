"""How forms offer the league handicap."""

from django.utils.translation import gettext_lazy, pgettext_lazy

from handicaps.rules.classic import BY_DATE, NO_RULE, RULE_OF_1973, RULE_OF_1993
from handicaps.rules.league import DROP_NONE, IN_PROPORTION, KEEP_AS_MANY, NET_DOUBLE_BOGEY_RULE, League
from handicaps.systems.definition import OptionLabel, SystemDefinition, SystemPreset
from handicaps.working import league

LEAGUE = SystemDefinition(
    rules=League,
    name=gettext_lazy("League handicap"),
    description=gettext_lazy("League, with options of your own: drop the highest of the latest scores"),
    working=league,
    options_heading=gettext_lazy("League options"),
    options_in_words=league.options_in_words,
    conflict_in=league.conflict_in,
    option_labels={
        "holes": OptionLabel(
            gettext_lazy("Holes in a league round"), gettext_lazy("1 to 18. Use 9 for a nine-hole league.")
        ),
        "percent": OptionLabel(gettext_lazy("Percentage of the average"), gettext_lazy("1 to 100.")),
        "games": OptionLabel(gettext_lazy("Latest scores considered"), gettext_lazy("1 to 20.")),
        "drop_highest": OptionLabel(
            gettext_lazy("Highest scores dropped"), gettext_lazy("For the best 4 of the last 5, drop 1.")
        ),
        "drop_lowest": OptionLabel(gettext_lazy("Lowest scores dropped"), gettext_lazy("Usually 0.")),
        "short_record": OptionLabel(
            gettext_lazy("For a player with fewer scores"),
            choices=[
                (IN_PROPORTION, gettext_lazy("Drop the same share")),
                (KEEP_AS_MANY, gettext_lazy("Keep as many as usual")),
                (DROP_NONE, gettext_lazy("Drop none")),
            ],
        ),
        "maximum": OptionLabel(
            gettext_lazy("Maximum handicap"), gettext_lazy("In strokes for a league round. 0 means no maximum.")
        ),
        "rule": OptionLabel(
            gettext_lazy("The most on a hole"),
            gettext_lazy("A hole picked up counts as this, or as par plus 5 with no limit."),
            choices=[
                (NET_DOUBLE_BOGEY_RULE, gettext_lazy("Net double bogey")),
                (NO_RULE, pgettext_lazy("the most on a hole", "No limit")),
                (RULE_OF_1973, gettext_lazy("The 1973 rule")),
                (RULE_OF_1993, gettext_lazy("The 1993 rule")),
                (BY_DATE, gettext_lazy("By the round's date")),
            ],
        ),
        "slope": OptionLabel(gettext_lazy("Allow for rating and slope")),
        "other_lengths": OptionLabel(
            gettext_lazy("Count both nines and eighteens"),
            gettext_lazy("An eighteen is halved in a nine-hole league, and a nine is doubled in one of eighteen."),
        ),
    },
    presets=[
        SystemPreset(
            "league-nine-4-of-5",
            gettext_lazy("League over 9 holes: the best 4 of the last 5"),
            League(holes=9, percent=100, drop_highest=1),
        ),
        SystemPreset(
            "league-4-of-5",
            gettext_lazy("League over 18 holes: the best 4 of the last 5"),
            League(percent=100, drop_highest=1),
        ),
        SystemPreset(
            "league-nine-3-of-5",
            # Translators: the % is a percent sign.
            # This is no placeholder, hence xgettext:no-python-format
            gettext_lazy("League over 9 holes: 90% of the best 3 of the last 5"),
            League(holes=9),
        ),
    ],
)
