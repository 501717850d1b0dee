"""How a member's competitions and matches of the week ended."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.digest import DigestPart, Section, Week
from clubhouse.registry.notices import Wording
from clubhouse.services.notices.telling import News
from matches.digest.cards import cards_to_word, day_and_name, news_for_players_of, own_card
from matches.models import Card, Competition, Entry
from matches.rules.game import Status
from matches.services.competition.boards import read_field
from matches.working.play import ordinal


def _closed_in(week: Week) -> list[Competition]:
    return list(Competition.objects.with_rounds().filter(closed_at__date__range=week.days))


def _places(week: Week) -> Iterator[News]:
    """The places are stored, since ranking a whole field again for each member's email would be slow."""
    for competition in _closed_in(week):
        if competition.kind.shows_opponents:
            continue
        field = read_field(competition)
        came = [standing for standing in field.standings() if standing.status is not Status.NO_SHOW]
        for standing in came:
            if place := standing.place:
                facts = {"place": place.number, "shared": place.shared, "field": len(came)}
                facts |= {"closed_at": _when_closed(competition)}
                yield from (News(entry.member_id, facts, entry) for entry in field.sides[standing.side])


def _when_closed(competition: Competition) -> int:
    return int(competition.closed_at.timestamp() * 1000) if competition.closed_at else 0


def _place_in_words(line: Notice) -> Wording | None:
    """A competition that has been reopened since may have another result."""
    competition, facts = line.record.competition, line.facts
    if line.record.member_id != line.member_id or facts["closed_at"] != _when_closed(competition):
        return None
    words = _("You came tied %(place)s of %(field)s") if facts["shared"] else _("You came %(place)s of %(field)s")
    title = words % {"place": ordinal(facts["place"]), "field": facts["field"]}
    return Wording(title, competition.get_absolute_url(), competition.name)


def _matches(week: Week) -> Iterator[News]:
    """Games among friends, and the cards of a competition in which each card is a match of its own."""
    of_matches = [competition for competition in _closed_in(week) if competition.kind.shows_opponents]
    friendly = Q(stage=None, played_on__range=week.days)
    in_competitions = Q(stage__competition__in=of_matches, stage__abandoned=False)
    return news_for_players_of(Card.objects.filter(friendly | in_competitions, finished_at__isnull=False))


def _match_in_words(line: Notice) -> Wording | None:
    own = own_card(line)
    if own is None or own.card.finished_at is None:
        return None
    return Wording(own.state, own.card.get_absolute_url(), day_and_name(own))


PARTS = (
    DigestPart(
        "matches.place",
        Section.RESULTS,
        _places,
        _place_in_words,
        lambda: Entry.objects.select_related("competition"),
        "golf",
    ),
    DigestPart("matches.match", Section.RESULTS, _matches, _match_in_words, cards_to_word, "golf"),
)
