from functools import partial

from django.apps import AppConfig

from clubhouse import registry

Link = partial(registry.Link, sport="golf")
Panel = partial(registry.Panel, sport="golf")


class MatchesConfig(AppConfig):
    name = "matches"

    def ready(self) -> None:
        from matches import sample
        from matches.files import cards, results
        from matches.forms.rules import MatchRulesForm
        from matches.views import reading

        registry.add_kinds(cards.KIND, results.KIND)
        registry.navigation.append(Link("Matches", "cards", "card"))
        registry.more_links.append(
            Link("Match play", "match-rules", role="admin", about="Whether it counts for handicaps.")
        )
        registry.setup_questions.append(MatchRulesForm)
        # A game in play matters more than anything else on the home page.
        registry.home_panels.insert(0, Panel("matches/partials/home.html", reading.home_panel))
        registry.samples.append(sample.add_games)
