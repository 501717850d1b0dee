"""Where the handicaps on a card or in a competition came from, and how old they were on the day."""

from collections.abc import Collection
from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.dates import day_name
from clubhouse.wording.lists import all_of
from handicaps.working.official import source_in_words
from handicaps.working.steps import joined
from matches.models import Card, Competition, Entry, Player


def source_of(who: Player | Entry, day: date) -> str:
    """A phrase to go beside their handicap. Blank for somebody who has none, and for a guest, whose is always typed."""
    if who.handicap is None or not who.member_id:
        return ""
    if who.handicap_typed:
        return _("typed in")
    return source_in_words(who.official, day)


def handicaps_with_sources(card: Card, players: Collection[Player]) -> str:
    """The handicaps of one ball. Where nobody on the card has an official index, there is nothing to tell apart."""
    tells_apart = any(player.official for player in card.group)
    handicaps = []
    for player in players:
        if player.handicap is not None:
            handicap, source = show_handicap(player.handicap), source_of(player, card.played_on) if tells_apart else ""
            handicaps.append(f"{handicap} ({source})" if source else handicap)
    return all_of(handicaps) if handicaps else ""


def source_in_full(card: Card, player: Player) -> str:
    """Sentences for the working. Blank for somebody who has no handicap."""
    if player.handicap is None:
        return ""
    values = {"name": player.name, "handicap": show_handicap(player.handicap)}
    official = player.official
    if player.handicap_typed or not player.member_id:
        return _("%(name)s plays off %(handicap)s, which was typed in.") % values
    if official is None:
        return _("%(name)s plays off %(handicap)s, from the club's own figure.") % values
    days = official.days_old(card.played_on)
    values |= {"index": show_handicap(official.value), "day": day_name(official.day, "short"), "count": str(days)}
    if days:
        source = ngettext(
            "%(name)s plays off the official index of %(index)s, dated %(day)s, %(count)s day before this card.",
            "%(name)s plays off the official index of %(index)s, dated %(day)s, %(count)s days before this card.",
            days,
        )
    else:
        source = _("%(name)s plays off the official index of %(index)s, dated %(day)s, the day of this card.")
    system = card.system
    sentences = [source % values]
    if player.playing_off.is_limited(system):
        sentences.append(_("The competition's limit lowers it."))
    if player.playing_off.formula(system).key != system.key:
        sentences.append(_("An official index takes the World Handicap System's formula, not the club's."))
    return joined(*sentences)


def sources_in_field(competition: Competition, players: Collection[Player | Entry]) -> str:
    """Blank where it has no handicaps, or names a system of its own."""
    return "" if competition.is_scratch or competition.own_system else sources_in_brief(players)


def sources_in_brief(players: Collection[Player | Entry]) -> str:
    """A sentence or two about several players, or blank where nobody has a handicap that was looked up."""
    official = [each.official for each in players if each.official]
    own = sum(each.handicap is not None and not each.handicap_typed and not each.official for each in players)
    if not official:
        return _("Members' handicaps are the club's own, unless typed in.") if own else ""
    oldest, newest = min(official, key=lambda each: each.day), max(official, key=lambda each: each.day)
    values = {"count": len(official), "oldest": day_name(oldest.day, "short"), "newest": day_name(newest.day, "short")}
    if oldest.day == newest.day:
        words = ngettext(
            "%(count)s player has an official index dated %(oldest)s.",
            "%(count)s players have official indexes dated %(oldest)s.",
            len(official),
        )
    else:
        words = ngettext(
            "%(count)s player has an official index dated from %(oldest)s to %(newest)s.",
            "%(count)s players have official indexes dated from %(oldest)s to %(newest)s.",
            len(official),
        )
    others = ngettext("%(count)s plays off the club's own figure.", "%(count)s play off the club's own figures.", own)
    return joined(words % values, others % {"count": own} if own else "")
