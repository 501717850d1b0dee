from datetime import time
from functools import partial

from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from clubhouse import registry
from clubhouse.registry.background import Job, Nightly
from clubhouse.registry.home import HomeSource

Link = partial(registry.Link, sport="golf")


class MatchesConfig(AppConfig):
    name = "matches"

    def ready(self) -> None:
        from clubhouse.registry.opponents import opponent_finders
        from clubhouse.registry.partners import partner_finders
        from handicaps.services import competition_cards, corrections, official_effects, official_indexes
        from handicaps.views.settings import settings_rows
        from matches import digest, sample
        from matches.competition_kinds.ranked_field import RankedField
        from matches.competition_kinds.team_day import TeamDay
        from matches.files import cards, competitions, results, scores_to_post
        from matches.forms.options import RegionForm
        from matches.help_topics import TOPICS
        from matches.member_data import MEMBER_DATA
        from matches.models.competitions import kinds as competition_kinds
        from matches.services.competition.entries import names_changed
        from matches.services.competition.new_indexes import follow_official_indexes
        from matches.services.competition.own_card import OwnCards
        from matches.services.fixed_handicaps import fixed_handicaps
        from matches.services.notices.kinds import JOBS, NOTICE_KINDS
        from matches.services.opponents import current_opponents
        from matches.services.options import follow_saved_match_rules
        from matches.services.recent_partners import recent_partners
        from matches.services.tee_corrections import CardCopies
        from matches.undo import CardsUndo
        from matches.views import home, options

        competition_kinds += [RankedField(), TeamDay()]
        registry.add_kinds(cards.KIND, results.KIND, competitions.STANDINGS, competitions.ENTRIES)
        registry.add_kinds(scores_to_post.KIND)
        registry.navigation += [
            Link(pgettext_lazy("the place for games and rounds of golf", "Play"), "cards", "flag"),
            Link(_("Competitions"), "competitions", "cup"),
        ]
        registry.paths_within["/rounds/"] = "cards"
        registry.home_actions.append(Link(_("Start a game"), "new-card"))
        settings_rows.insert(0, options.region_row)
        registry.setup_questions.append(RegionForm)
        post_save.connect(follow_saved_match_rules, sender=self.get_model("MatchRules"))
        registry.home_sources.append(HomeSource(home.home_items, sport="golf"))
        partner_finders["golf"] = recent_partners
        opponent_finders.append(current_opponents)
        registry.add_digest_parts(*digest.PARTS)
        registry.add_notice_kinds(*NOTICE_KINDS)
        registry.jobs += JOBS
        registry.jobs.append(
            Job(competitions.keep_standings, _("Preparing the download of the standings"), Nightly(time(2, 30)))
        )
        registry.help_topics.update(TOPICS)
        registry.member_data[self.name] = MEMBER_DATA
        registry.member_watchers.append(names_changed)
        corrections.copy_holders.append(CardCopies())
        competition_cards.card_keepers.append(OwnCards())
        official_effects.fixed_handicap_finders.append(fixed_handicaps)
        official_indexes.index_followers.append(follow_official_indexes)
        registry.undo_parts.append(CardsUndo)
        registry.samples += [sample.add_games, sample.add_competitions, sample.add_change_of_options]
        registry.sample_notices.append(sample.add_notices)
