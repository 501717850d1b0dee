"""What closing a competition did to the handicap records, in words."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from matches.services.competition.closing_effect import ClosingEffect


def closing_in_words(effect: ClosingEffect | None) -> str:
    if effect is None:
        return _("Nothing changed, because the competition was already closed.")
    records = " ".join(_record_changes(effect)) or _("No handicap record changed.")
    return " ".join([_("The competition is closed, and its result is published."), records])


def _record_changes(effect: ClosingEffect) -> Iterator[str]:
    if effect.posted:
        yield ngettext(
            "%(count)s round went on a handicap record.",
            "%(count)s rounds went on the handicap records.",
            effect.posted,
        ) % {"count": effect.posted}
    if effect.held_back:
        yield ngettext(
            "%(count)s round was not posted, because its player has logged a different score there that day. "
            "Reopen and close again to say whether it is the same round.",
            "%(count)s rounds were not posted, because their players have logged different scores there that day. "
            "Reopen and close again to say whether they are the same rounds.",
            effect.held_back,
        ) % {"count": effect.held_back}
    if effect.unrated:
        yield ngettext(
            "%(count)s round was not posted, because it was played with no course rating.",
            "%(count)s rounds were not posted, because they were played with no course rating.",
            effect.unrated,
        ) % {"count": effect.unrated}
    if effect.not_exceptional:
        yield ngettext(
            "%(count)s four-ball round was not posted, because it is not exceptional.",
            "%(count)s four-ball rounds were not posted, because they are not exceptional.",
            effect.not_exceptional,
        ) % {"count": effect.not_exceptional}
    if effect.corrected:
        yield ngettext(
            "%(count)s posted round was corrected.",
            "%(count)s posted rounds were corrected.",
            effect.corrected,
        ) % {"count": effect.corrected}
    if effect.taken_off:
        yield ngettext(
            "%(count)s round came off a handicap record.",
            "%(count)s rounds came off the handicap records.",
            effect.taken_off,
        ) % {"count": effect.taken_off}
    if effect.counted_once:
        yield ngettext(
            "%(count)s round was on its player's record already, and counts once.",
            "%(count)s rounds were on their players' records already, and count once.",
            effect.counted_once,
        ) % {"count": effect.counted_once}
    if effect.left_to_copies:
        yield ngettext(
            "%(count)s round no longer counts from its card, but stays as its player had recorded it.",
            "%(count)s rounds no longer count from their cards, but stay as their players had recorded them.",
            effect.left_to_copies,
        ) % {"count": effect.left_to_copies}
