"""The result of a competition or a card. Each kind of competition gives its own facts and sentences."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Notice
from clubhouse.registry.notices import Facts, Wording
from clubhouse.wording.dates import day_name
from clubhouse.wording.figures import points
from clubhouse.wording.lists import all_of
from matches.models import Card, Competition
from matches.models.field_scores import FieldScores
from matches.rules.field import FieldStanding, score_as_counted
from matches.rules.formats import Format
from matches.rules.game import Status
from matches.rules.ranking import Placing
from matches.rules.teams import AWAY, HOME, match_points
from matches.working.notices.people import guests_among, members_among, names_in
from matches.working.outlook import place_in_a_sentence
from matches.working.own_card import OwnCard
from matches.working.play import STATUSES_IN_A_SENTENCE, Commentary, score_in_a_sentence


def competition_result_words(notice: Notice) -> Wording:
    competition = notice.record
    values, address = {"competition": competition}, competition.get_absolute_url()
    if not competition.closed_at:
        title = _("%(competition)s is reopened, so its result may change") % values
        return Wording(title, address, _("You will be told if it does."))
    if notice.earlier:
        title = _("The result of %(competition)s is corrected") % values
    else:
        title = _("The result of %(competition)s is in") % values
    own, overall = competition.kind.result_in_words(notice)
    return Wording(title, address, "\n".join(filter(None, [own, overall])), chat=f"{title}\n{overall}".strip())


def places_in_field(field: FieldScores) -> dict[int, Facts]:
    """By entry number."""
    format, standings = Format(field.competition.format), field.standings()
    best = [standing for standing in standings if standing.place and standing.place.number == 1]
    winners = [entry for standing in best for entry in field.sides[standing.side]]
    shared: dict[str, Any] = {"format": format.value, "winners": members_among(winners)}
    shared["guest_winners"] = guests_among(winners)
    shared["winning_score"] = score_as_counted(format, best[0].score) if best else None
    in_divisions = {
        standing.side: [division, standing.place.number, standing.place.shared]
        for division in range(1, field.competition.division_count + 1)
        for standing in field.standings(division=division)
        if standing.place
    }
    return {
        entry.number: shared | _own_place(format, standing) | {"division": in_divisions.get(standing.side)}
        for standing in standings
        for entry in field.sides[standing.side]
    }


def _own_place(format: Format, standing: FieldStanding) -> dict[str, Any]:
    if standing.place is None:
        return {"status": (standing.status or Status.NO_SHOW).value}
    return {"place": [standing.place.number, standing.place.shared], "score": score_as_counted(format, standing.score)}


def place_in_field_in_words(notice: Notice) -> tuple[str, str]:
    facts = notice.facts
    winners = names_in(notice, facts["winners"], facts["guest_winners"])
    if not winners:
        return _own_place_in_words(facts), _("Nobody has a score that stands.")
    words = ngettext("Winner: %(names)s (%(score)s).", "Winners: %(names)s (%(score)s).", len(winners))
    score = score_in_a_sentence(Format(facts["format"]), facts["winning_score"])
    return _own_place_in_words(facts), words % {"names": all_of(winners), "score": score}


def _own_place_in_words(facts: Facts) -> str:
    if "place" not in facts:
        return _("You were not placed: %(status)s.") % {"status": STATUSES_IN_A_SENTENCE[Status(facts["status"])]}
    values = {"place": _place(*facts["place"]), "score": score_in_a_sentence(Format(facts["format"]), facts["score"])}
    if not facts["division"]:
        return _("You came %(place)s (%(score)s).") % values
    division, number, is_shared = facts["division"]
    values |= {"division": division, "place_in_division": _place(number, is_shared)}
    return _("You came %(place)s (%(score)s), %(place_in_division)s in Division %(division)s.") % values


def _place(number: int, is_shared: bool) -> str:
    return place_in_a_sentence(Placing(number, shared=is_shared))


def points_on_team_day(field: FieldScores) -> dict[int, Facts]:
    """By entry number."""
    teams = [float(each) for each in field.team_score().actual]
    facts: dict[int, dict[str, Any]] = {
        entry.number: {"teams": teams, "points": 0.0, "matches": 0} for side in field.sides.values() for entry in side
    }
    for scored in field.counting_cards:
        won = match_points(scored.net).actual
        for player in scored.card.group:
            facts[player.position]["points"] += float(won[player.side])
            facts[player.position]["matches"] += 1
    return dict(facts)


def team_day_in_words(notice: Notice) -> tuple[str, str]:
    facts, own = notice.facts, ""
    if facts["matches"]:
        words = ngettext(
            "Your points: %(points)s from %(count)s match.",
            "Your points: %(points)s from %(count)s matches.",
            facts["matches"],
        )
        own = words % {"points": points(facts["points"]), "count": facts["matches"]}
    return own, team_result_in_words(notice.record, facts["teams"])


def team_result_in_words(competition: Competition, teams: list[float]) -> str:
    first, second = (AWAY, HOME) if teams[AWAY] > teams[HOME] else (HOME, AWAY)
    values = {
        "first": competition.team_names[first],
        "second": competition.team_names[second],
        "first_points": points(teams[first]),
        "second_points": points(teams[second]),
    }
    if teams[HOME] == teams[AWAY]:
        return _("%(first)s and %(second)s tied, with %(first_points)s each.") % values
    return _("%(first)s beat %(second)s, %(first_points)s to %(second_points)s.") % values


def card_result_words(notice: Notice) -> Wording | None:
    card = notice.record
    if not any(player.member_id == notice.member_id for player in card.group):
        return None
    values, address = {"card": card_and_day(card)}, card.get_absolute_url()
    if not card.finished_at:
        return Wording(_("Your card is reopened, so its result may change: %(card)s") % values, address)
    if notice.earlier:
        title = _("The result of your card is corrected: %(card)s") % values
    else:
        title = _("Your card is finished: %(card)s") % values
    own = OwnCard(card, notice.member_id)
    chat = f"{card_and_day(card)}\n{Commentary(own.result).state()}"
    return Wording(title, address, "\n".join(result_of_card(own)), chat=chat)


def result_of_card(own: OwnCard) -> Iterator[str]:
    yield Commentary(own.result).state()
    if not own.card.terms.format.head_to_head and len(own.result.sides) > 1:
        yield _("Your score: %(score)s") % {"score": own.score}


def card_and_day(card: Card) -> str:
    values = {"card": card.title or card.course, "day": day_name(card.played_on, "short-weekday")}
    return _("%(card)s, %(day)s") % values
