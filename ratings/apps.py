from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from clubhouse import registry
from clubhouse.registry import Link
from clubhouse.registry.home import HomeSource


class RatingsConfig(AppConfig):
    name = "ratings"

    def ready(self) -> None:
        from clubhouse.registry.opponents import opponent_finders
        from clubhouse.registry.partners import partner_finders
        from ratings import digest, sample
        from ratings.files import games, players
        from ratings.help_topics import TOPICS
        from ratings.member_data import MEMBER_DATA
        from ratings.services import catching_up, opponents, replays
        from ratings.services.notices.kinds import JOBS, NOTICE_KINDS
        from ratings.undo.part import RatingsUndo
        from ratings.views import duplicates, home

        registry.add_kinds(players.STARTS, games.KIND, players.RATINGS)
        about = _("Ratings, games, events and the calculator.")
        registry.navigation.append(Link(_("Chess"), "chess", "chess", about=about, sport="chess"))
        registry.home_sources.append(HomeSource(home.home_items, sport="chess"))
        registry.member_sections.append(Link(_("Chess"), "chess-player", sport="chess"))
        partner_finders["chess"] = opponents.recent_opponents
        opponent_finders.append(opponents.current_opponents)
        registry.add_digest_parts(*digest.PARTS)
        registry.add_notice_kinds(*NOTICE_KINDS)
        registry.jobs += JOBS
        registry.help_topics.update(TOPICS)
        registry.member_data[self.name] = MEMBER_DATA
        registry.member_watchers.append(replays.members_changed)
        registry.duplicate_finders.append(duplicates.FINDER)
        registry.recalculators.append(catching_up.recalculate)
        registry.undo_parts.append(RatingsUndo)
        registry.samples.append(sample.add_chess)
        registry.sample_notices.append(sample.add_notices)
