"""The fields for a game's format, pairing, allowance and side games."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from clubhouse.forms.base import AdaptiveForm
from clubhouse.forms.fields import percent_field
from clubhouse.rules.golf import MOST_PERCENT
from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions
from matches.forms.own_system import own_system_answers
from matches.models import Card
from matches.rules.allowances import clubs_own_percent, percent_of
from matches.rules.formats import NET_DOUBLE_BOGEY, Format
from matches.rules.game import Pairing, Terms, arrange, game_faults
from matches.rules.partners import line_up_of, side_by_side
from matches.working.formats import FORMATS
from matches.working.terms import ALLOWANCES, CAPS, PAIRINGS, TEAM_ALLOWANCES

# Four players can scramble as two pairs or as one team.
ONE_TEAM = "scramble-team"
NUMBER_CAPS = range(6, 13)
# It ends the value of a choice of skins that do not carry over.
_NO_CARRY = "-once"


def pairing_of(choice: str) -> Pairing:
    return Pairing.SCRAMBLE if choice == ONE_TEAM else Pairing(choice)


def pairing_choice(card: Card) -> str:
    if card.pairing == Pairing.SCRAMBLE and len(card.group) == 4 and len(card.balls) == 1:
        return ONE_TEAM
    return card.pairing


def keeps_sides(choice: str, stored: Card | None) -> bool:
    """A stored card keeps its own sides, which a file may have arranged in any way, until its pairing changes."""
    return stored is not None and choice == pairing_choice(stored)


def places_for(choice: str, players: int, stored: Card | None) -> list[tuple[int, int]]:
    """The ball and the side of each player."""
    if stored and keeps_sides(choice, stored):
        return [(each.ball, each.side) for each in stored.group]
    pairing = pairing_of(choice)
    places = arrange(pairing, players, one_team=choice == ONE_TEAM)
    if not stored or pairing is Pairing.SINGLES or not stored.has_partners_to_swap:
        return places
    # Partners who have been swapped stay together under another pairing.
    order = side_by_side([each.side for each in stored.group])
    sides = line_up_of([places[order.index(place)][1] for place in range(players)])
    return [(side if pairing.one_ball else place, side) for place, side in enumerate(sides)]


def add_terms(
    form: AdaptiveForm, players: int, holes: int, stored: Card | None, options: RegionalOptions = STANDARD_OPTIONS
) -> None:
    """Each field offers only what this many players can play, given the answers to the fields before it."""

    def fits(format: Format, choice: str, **side_games: Any) -> bool:
        terms = Terms(format, pairing_of(choice), **side_games)
        return not any(game_faults(terms, places_for(choice, players, stored), holes))

    pairings = _pairing_labels(players)
    playable = [format for format in Format if any(fits(format, choice) for choice in pairings)]
    format = Format(form.choose("format", _("Format"), [(each.value, str(FORMATS[each].name)) for each in playable]))
    form.fields["format"].help_text = FORMATS[format].summary

    label = pgettext("how golfers form sides", "Pairing")
    choice = form.choose("pairing", label, [(key, name) for key, name in pairings.items() if fits(format, key)])
    pairing = pairing_of(choice)
    sides = {side for _ball, side in places_for(choice, players, stored)}
    if (
        pairing is not Pairing.SINGLES
        and len(sides) == 2
        and not (stored and (stored.imported or stored.has_partners_to_swap))
    ):
        who_plays = _("Players 1 and 2 play 3 and 4.") if players == 4 else _("Players 1 and 2 play 3.")
        form.fields["pairing"].help_text = who_plays

    _add_allowance(form, Terms(format, pairing, options=options))
    if format is Format.MAXIMUM:
        _add_cap(form, stored)
    if format is Format.MATCH:
        form.fields["extra_holes"] = forms.BooleanField(label=_("Extra holes if level"), required=False)
    if fits(format, choice, skins="net"):
        _add_skins(form)
    if fits(format, choice, nassau=True):
        form.fields["nassau"] = forms.BooleanField(label=_("Nassau"), required=False)


def _pairing_labels(players: int) -> dict[str, str]:
    labels = {pairing.value: str(label) for pairing, label in PAIRINGS.items()}
    if players == 4:
        labels[Pairing.SCRAMBLE.value] = _("Scramble, in pairs")
        labels[ONE_TEAM] = _("Scramble, one team")
    return labels


def _add_allowance(form: AdaptiveForm, terms: Terms) -> None:
    pairing = terms.pairing
    if pairing.one_ball:
        usual = _("Recommended")
    elif clubs_own_percent(terms) is not None:
        usual = _("The club's (%(percent)s%%)") % {"percent": percent_of(terms)}
    else:
        usual = _("Recommended (%(percent)s%%)") % {"percent": percent_of(terms)}
    labels = TEAM_ALLOWANCES if pairing.one_ball else ALLOWANCES
    fixed = [(str(percent), str(label)) for percent, label in labels.items()]
    # Translators: golf. The percentage of their handicaps that the players get.
    form.choose("allowance", _("Allowance"), [("", usual), *fixed, ("other", _("Another percentage"))])
    form.fields["percent"] = percent_field(_("Percentage"))


def _add_cap(form: AdaptiveForm, stored: Card | None) -> None:
    numbers = set(NUMBER_CAPS)
    if stored and stored.cap.isdigit():
        # A file may have given a number that is not usually offered.
        numbers.add(int(stored.cap))
    choices = [(cap, str(label)) for cap, label in CAPS.items()]
    choices += [(str(number), str(number)) for number in sorted(numbers)]
    form.choose("cap", _("Most on a hole"), choices)


def _add_skins(form: AdaptiveForm) -> None:
    choices = [
        ("", _("No skins")),
        ("net", _("Net, ties carry over")),
        ("gross", _("Gross, ties carry over")),
        (f"net{_NO_CARRY}", _("Net, no carry-over")),
        (f"gross{_NO_CARRY}", _("Gross, no carry-over")),
    ]
    # Translators: golf. A side game with a prize for the sole lowest score on each hole.
    form.choose("skins", _("Skins"), choices)


def terms_of(form: AdaptiveForm, options: RegionalOptions = STANDARD_OPTIONS) -> Terms:
    def given(name: str) -> Any:
        return form.typed(name) if name in form.fields else None

    skins = given("skins") or ""
    # An option of another format is kept, so that changing the format and back changes nothing.
    kept = form.initial
    return Terms(
        format=Format(form.answer("format")),
        pairing=pairing_of(form.answer("pairing")),
        allowance=_allowance_of(form),
        cap=given("cap") or kept.get("cap", NET_DOUBLE_BOGEY),
        extra_holes=bool(given("extra_holes") if "extra_holes" in form.fields else kept.get("extra_holes")),
        skins=skins.removesuffix(_NO_CARRY),
        skins_carry=not skins.endswith(_NO_CARRY),
        nassau=bool(given("nassau")),
        options=options,
    )


def _allowance_of(form: AdaptiveForm) -> int | None:
    """None stands for the recommended one, and for a typed percentage that cannot be used."""
    choice = form.answer("allowance")
    if choice != "other":
        return int(choice) if choice else None
    percent: int | None = form.typed("percent")
    return percent if percent is not None and 0 <= percent <= MOST_PERCENT else None


def _allowance_choice(card: Card) -> str:
    if card.allowance is None:
        return ""
    return str(card.allowance) if card.allowance in ALLOWANCES else "other"


def _skins_choice(card: Card) -> str:
    return card.skins + _NO_CARRY if card.skins and not card.skins_carry else card.skins


def terms_answers(card: Card) -> dict[str, Any]:
    allowance = _allowance_choice(card)
    return {
        "format": card.format,
        "pairing": pairing_choice(card),
        "allowance": allowance,
        "percent": card.allowance if allowance == "other" else None,
        "cap": card.cap,
        "extra_holes": card.extra_holes,
        "skins": _skins_choice(card),
        "nassau": card.nassau,
        **own_system_answers(card.own_system),
    }


def initial_for(card: Card) -> dict[str, Any]:
    initial = terms_answers(card) | {"starting_hole": str(card.starting_hole)}
    for row, player in enumerate(card.group, 1):
        typed = player.handicap if player.handicap_typed else None
        initial |= {f"guest_{row}": player.guest_name, f"tee_{row}": str(player.tee_id), f"handicap_{row}": typed}
        initial[f"gender_{row}"] = player.gender
    return initial
