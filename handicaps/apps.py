from django.apps import AppConfig
from django.db.models import F

from clubhouse import registry
from clubhouse.registry import Link, MemberColumn, Panel


class HandicapsConfig(AppConfig):
    name = "handicaps"

    def ready(self) -> None:
        from handicaps import sample
        from handicaps.files import handicaps, rounds
        from handicaps.services import standings
        from handicaps.views import home

        registry.add_kinds(rounds.KIND, handicaps.KIND)
        registry.navigation.append(Link("Log a round", "log-round", "pencil"))
        registry.home_panels.append(Panel("handicaps/partials/home.html", home.panel))
        registry.member_columns.append(
            MemberColumn(
                "handicap",
                "Handicap",
                F("standing__handicap"),
                "standing",
                "handicaps/partials/member_cell.html",
            )
        )
        registry.member_sections += [Link("Handicap", "record"), Link("Rounds", "member-rounds")]
        registry.member_watchers.append(standings.rebuild)
        registry.recalculators.append(standings.recalculate)
        registry.samples.append(sample.add_year)
