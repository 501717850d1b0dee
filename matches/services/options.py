"""Changing the club's regional options, and passing a change on to the games of the days that it covers.

- A competition that has not started takes all of the new options.
- A card or a competition in play keeps its strokes. It has posted nothing yet, so it takes what counts for handicaps.
- One that has ever been finished or closed keeps everything, even if it is reopened.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Club, Member
from clubhouse.services.members import require_admin
from handicaps.models import DatedOptions
from handicaps.rules.option_text import options_as_text
from handicaps.rules.regions import REGION_PRESETS, Region, RegionalOptions
from handicaps.services.regions import OptionsTimeline
from matches.models import Card, CardEventKind, Competition, Event, MatchRules, Player


@dataclass(frozen=True)
class GamesReached:
    """The games on the days that a change covers, each with the options that it is to have."""

    planned: dict[Competition, RegionalOptions]
    started: dict[Competition, RegionalOptions]
    cards: dict[Card, RegionalOptions]

    @property
    def in_play(self) -> int:
        return len(self.started) + len(self.cards)


def choose_first_region(*, region: Region) -> None:
    """For a new club. They cover every day, so that the past cards which it brings are played under them too."""
    _change(lambda timeline: timeline.with_change(date.min, REGION_PRESETS[region]))


def change_options(
    *, options: RegionalOptions, starts_on: date, by: Member, instead_of: date | None = None
) -> GamesReached | None:
    """None where they were already the options of that day. `instead_of` is the day of a change to come, which goes."""
    require_admin(by)
    return _change(lambda timeline: timeline.without(instead_of).with_change(starts_on, options))


def take_back_options(*, starts_on: date, by: Member) -> GamesReached | None:
    """None where no change starts that day."""
    require_admin(by)
    if starts_on <= Club.current().today():
        raise Refusal(_("That change has started, so it cannot be taken back. Change the options again instead."))
    return _change(lambda timeline: timeline.without(starts_on))


def choose_match_rules(*, match_play_counts: bool) -> None:
    """This is older than dated options. It has no starting day, and holds for every card that is yet to be finished."""

    def on_every_day(timeline: OptionsTimeline) -> OptionsTimeline:
        changed = OptionsTimeline({})
        for start in (date.min, *timeline.changes):
            changed = changed.with_change(start, replace(timeline.on(start), match_play_counts=match_play_counts))
        return changed

    _change(on_every_day)


def follow_saved_match_rules(instance: MatchRules, raw: bool, **_signal: object) -> None:
    """For a script that still saves `MatchRules`. A `raw` save is only the loading of a dump, which has its options."""
    if not raw:
        choose_match_rules(match_play_counts=instance.match_play_counts)


@transaction.atomic
def _change(changed: Callable[[OptionsTimeline], OptionsTimeline]) -> GamesReached | None:
    # Every change takes the club's row first, so that two admins take turns.
    list(Club.objects.select_for_update(no_key=True).values_list("pk"))
    before = OptionsTimeline.read()
    after = changed(before)
    if after == before:
        return None
    DatedOptions.objects.exclude(starts_on__in=after.changes).delete()
    for starts_on, options in after.changes.items():
        if before.changes.get(starts_on) != options:
            DatedOptions.objects.update_or_create(
                starts_on=starts_on, defaults={"options_text": options_as_text(options)}
            )
    reached = games_reached(before, after, locking=True)
    _pass_on(reached)
    return reached


def games_reached(before: OptionsTimeline, after: OptionsTimeline, *, locking: bool = False) -> GamesReached:
    ever_closed = _ever_ended("card__stage__competition", CardEventKind.COMPETITION_CLOSED)
    competitions = Competition.objects.filter(closed_at=None).exclude(ever_closed)
    cards = Card.objects.casual().in_play().filter(imported=False).exclude(_ever_ended("card", CardEventKind.FINISHED))
    if locking:
        competitions, cards = competitions.select_for_update(no_key=True), cards.select_for_update(no_key=True)
    reached = GamesReached({}, {}, {})
    for competition in competitions.with_rounds().order_by("pk"):
        options = after.on(competition.rounds[0].played_on)
        if options == before.on(competition.rounds[0].played_on):
            continue
        if competition.started_at:
            reached.started[competition] = competition.options.with_record_options_of(options)
        else:
            reached.planned[competition] = options
    for card in cards.order_by("pk"):
        if after.on(card.played_on) != before.on(card.played_on):
            reached.cards[card] = card.options.with_record_options_of(after.on(card.played_on))
    return reached


def _ever_ended(path: str, ending: CardEventKind) -> Q:
    """`path` leads from an event or a player to the card or competition that is asked about."""
    own = {path: OuterRef("pk")}
    # An event from before they had kinds is only a sentence, but any round that the card stored still shows.
    has_rounds = Exists(Player.objects.filter(**own).exclude(round_digest=""))
    return Q(Exists(Event.objects.filter(**own, kind=ending))) | Q(has_rounds)


def _pass_on(reached: GamesReached) -> None:
    """A new version makes phones and boards draw again, and makes a closing that is under way check again."""

    def values(options: RegionalOptions) -> dict[str, object]:
        return {"options_text": options_as_text(options), "version": F("version") + 1}

    for competition, options in (reached.planned | reached.started).items():
        if options != competition.options:
            Competition.objects.filter(pk=competition.pk).update(**values(options))
            Card.objects.filter(stage__in=competition.rounds).update(**values(options))
    for options in set(reached.cards.values()):
        differing = [card.pk for card, its_own in reached.cards.items() if card.options != its_own == options]
        Card.objects.filter(pk__in=differing).update(**values(options))
