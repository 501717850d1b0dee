from functools import partial

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from clubhouse import registry
from clubhouse.registry.home import HomeSource

Link = partial(registry.Link, sport="golf")
MemberColumn = partial(registry.MemberColumn, sport="golf")


class HandicapsConfig(AppConfig):
    name = "handicaps"

    def ready(self) -> None:
        from handicaps import digest, digest_markers, sample, sample_markers
        from handicaps.files import adjustments, course_handicaps, handicaps, official_indexes, review, rounds
        from handicaps.forms.policy import PolicyForm
        from handicaps.help_topics import TOPICS
        from handicaps.member_data import MEMBER_DATA
        from handicaps.official_undo import OfficialIndexesUndo
        from handicaps.services import notices, standings
        from handicaps.services.markers.club_rules import rebuild_holds
        from handicaps.services.markers.notices import KINDS as MARKER_NOTICES
        from handicaps.undo import HandicapsUndo
        from handicaps.views import duplicates, home, official_club, playing_off, settings
        from handicaps.views.markers import home as markers_home
        from handicaps.views.markers import settings as markers_settings

        registry.add_kinds(rounds.KIND, official_indexes.KIND, adjustments.KIND, handicaps.KIND, course_handicaps.KIND)
        registry.add_kinds(review.KIND)
        registry.setup_questions.append(PolicyForm)
        registry.more_links += [
            Link(_("Handicap list"), "handicap-list", about=_("Everyone's handicap, ready to print.")),
            Link(
                _("Official indexes"),
                "official-indexes",
                role="committee",
                about=_("Paste your national body's list."),
            ),
            Link(
                _("Committee decisions"),
                "decisions",
                role="committee",
                # Translators: PCC is golf's playing conditions calculation, an adjustment for one day's weather.
                about=_("PCC, adjustments and penalty scores."),
            ),
            Link(_("Handicap review"), "review", role="committee", about=_("Whose handicap needs a look, and why.")),
            Link(
                _("Handicap settings"),
                "choose-system",
                role="admin",
                about=_("The handicap system, the region and its allowances."),
            ),
        ]
        registry.tee_links += [
            Link(_("Course handicap table"), "tee-table"),
            Link(_("Correct past rounds"), "correct-tee", role="committee"),
        ]
        registry.home_actions.append(Link(_("Log a round"), "log-round"))
        registry.home_actions.append(
            Link(_("Register a round"), "register-round", only_if=lambda club: club.registration_rule, is_main=False)
        )
        registry.home_sources.append(HomeSource(home.home_items, sport="golf"))
        registry.home_sources.append(HomeSource(markers_home.home_items, sport="golf"))
        registry.more_links.append(
            Link(
                _("Rounds to check"),
                "rounds-to-check",
                role="committee",
                about=_("Those that are unsigned, unregistered or not returned."),
                only_if=lambda club: club.uses_markers,
            )
        )
        registry.member_columns.append(
            MemberColumn(
                "handicap",
                _("Handicap"),
                playing_off.HandicapOrder(),
                "standing",
                "handicaps/partials/member_cell.html",
                read_more=playing_off.add_official_indexes,
                note=_("A handicap is the club's own calculation, unless it is marked as official."),
            )
        )
        settings.settings_rows.append(official_club.settings_row)
        registry.member_sections += [
            Link(_("Handicap"), "record"),
            Link(pgettext_lazy("of golf", "Rounds"), "member-rounds"),
            Link(_("Analysis"), "analysis"),
            Link(_("What do I need?"), "what-do-i-need"),
            Link(_("Course handicap"), "course-handicap"),
            Link(_("Compare"), "compare"),
        ]
        registry.add_notice_kinds(notices.HANDICAP_MOVED, *MARKER_NOTICES)
        settings.settings_rows.append(markers_settings.settings_row)
        registry.add_digest_parts(*digest.PARTS, *digest_markers.PARTS)
        registry.help_topics.update(TOPICS)
        registry.member_data[self.name] = MEMBER_DATA
        registry.member_watchers.append(standings.members_saved)
        registry.duplicate_finders += [duplicates.ROUNDS, duplicates.DECISIONS]
        registry.undo_parts += [HandicapsUndo, OfficialIndexesUndo]
        registry.samples += [sample.add_year, sample.add_decisions, sample.add_official_indexes]
        registry.recalculators += [standings.recalculate, rebuild_holds]
        registry.sample_notices += [sample.add_notices, sample_markers.add_markers]
