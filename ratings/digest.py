"""Chess in the weekly digest: the games that wait for a member, their next pairings, and their games and ratings."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.digest import DigestPart, Section, Week
from clubhouse.registry.notices import Wording
from clubhouse.services.notices.telling import News
from clubhouse.wording.dates import day_name
from ratings.models import Game, Player, RatingList
from ratings.models.games import EARLIEST_ROUND_FIRST
from ratings.rules.results import GameResult, points_for
from ratings.working.outcomes import outcome_in_words


def _games_to_word() -> QuerySet[Game]:
    return Game.objects.standing().select_related("white", "black", "event", "rating_list")


def _is_theirs(line: Notice) -> bool:
    return line.member_id in (line.record.white_id, line.record.black_id)


def _occasion(game: Game) -> str:
    return str(game.event or game.rating_list)


def _waits_for(game: Game, member_id: int | None) -> bool:
    """A report waits for the opponent, and a dispute for either player."""
    if game.status == Game.Status.WAITING:
        return member_id != game.reported_by_id
    return game.status == Game.Status.DISPUTED


def _waiting(week: Week) -> Iterator[News]:
    for game in Game.objects.unsettled().filter(played_on__gte=week.waiting_since):
        yield from (News(each, about=game) for each in (game.white_id, game.black_id) if _waits_for(game, each))


def _waiting_in_words(line: Notice) -> Wording | None:
    game: Game = line.record
    if not (_is_theirs(line) and _waits_for(game, line.member_id)):
        return None
    title = _("A chess result is disputed") if game.status == Game.Status.DISPUTED else _("Confirm a chess result")
    detail = " · ".join([day_name(game.played_on, "short-weekday"), str(game), game.get_result_display()])
    return Wording(title, game.get_absolute_url(), detail)


def _pairings(week: Week, *, dated: bool) -> Iterator[News]:
    """Each player's first that is still to be played in each event.

    A pairing that was made ahead bears the event's first day, which says nothing once that has gone.
    """
    to_play = Game.objects.to_play().filter(black__isnull=False, event__finished=False, played_on__lte=week.ahead[1])
    seen = set()
    for game in to_play.order_by(EARLIEST_ROUND_FIRST, "number"):
        for member_id in (game.white_id, game.black_id):
            if (game.event_id, member_id) not in seen and dated == (game.played_on >= week.today):
                yield News(member_id, {"dated": dated}, game)
            seen.add((game.event_id, member_id))


def _pairing_in_words(line: Notice) -> Wording | None:
    game: Game = line.record
    if not (_is_theirs(line) and game.black and game.result == GameResult.NOT_YET):
        return None
    if game.white_id == line.member_id:
        title = _("White against %(name)s") % {"name": game.black}
    else:
        title = _("Black against %(name)s") % {"name": game.white}
    if line.facts["dated"]:
        title = _("%(day)s, %(pairing)s") % {"day": day_name(game.played_on, "short-weekday"), "pairing": title}
    return Wording(title, game.get_absolute_url(), _occasion(game))


def _ratings(week: Week) -> Iterator[News]:
    """A rating period may be a month or an event, so the figure to compare with may be from before the week.

    A list that has been marked since the digest caught up has no ratings to be trusted, and is left out.
    """
    for rating_list in RatingList.objects.all():
        if rating_list.marks:
            continue
        pairs = rating_list.games.rated().filter(played_on__range=week.days).values_list("white", "black")
        played = {member_id for pair in pairs for member_id in pair}
        changes = rating_list.changes.filter(day__gte=week.first_day, member__in=played)
        earliest = {}
        for member_id, before, since in changes.values_list("member", "before", "first_day").reverse():
            earliest[member_id] = {"before": before, "since": since}
        for player in rating_list.players.filter(member__in=earliest, rating__gt=0):
            yield News(player.member_id, {"rating": player.rating, **earliest[player.member_id]}, player)


def _rating_in_words(line: Notice) -> Wording | None:
    player, facts = line.record, line.facts
    if player.member_id != line.member_id:
        return None
    title = _("%(list)s: your rating came to %(rating)s") % {"list": player.rating_list, "rating": facts["rating"]}
    if facts["before"] is None:
        return Wording(title, player.get_absolute_url())
    values = {"rating": facts["before"], "day": day_name(date.fromisoformat(facts["since"]), "short-weekday")}
    return Wording(title, player.get_absolute_url(), _("It was %(rating)s before %(day)s.") % values)


def _games(week: Week) -> Iterator[News]:
    agreed = Game.objects.decided().filter(status=Game.Status.CONFIRMED, black__isnull=False)
    for game in agreed.filter(played_on__range=week.days):
        yield from (News(member_id, about=game) for member_id in (game.white_id, game.black_id))


def _game_in_words(line: Notice) -> Wording | None:
    game: Game = line.record
    if not (_is_theirs(line) and game.black) or game.is_unsettled or game.result == GameResult.NOT_YET:
        return None
    had_white = game.white_id == line.member_id
    title = _("%(outcome)s against %(name)s") % {
        "outcome": outcome_in_words(game, points_for(game.result, white=had_white)),
        "name": game.black if had_white else game.white,
    }
    return Wording(title, game.get_absolute_url(), f"{day_name(game.played_on, 'short-weekday')} · {_occasion(game)}")


_Part = partial(DigestPart, records=_games_to_word, sport="chess")
PARTS = (
    _Part("ratings.waiting", Section.WAITING, _waiting, _waiting_in_words),
    _Part("ratings.pairing", Section.COMING_UP, partial(_pairings, dated=True), _pairing_in_words),
    # An event that was never finished would otherwise bring a digest every week for ever.
    _Part(
        "ratings.undated-pairing",
        Section.COMING_UP,
        partial(_pairings, dated=False),
        _pairing_in_words,
        is_enough_alone=False,
    ),
    _Part(
        "ratings.rating",
        Section.CHESS,
        _ratings,
        _rating_in_words,
        records=lambda: Player.objects.select_related("rating_list"),
    ),
    _Part("ratings.game", Section.CHESS, _games, _game_in_words),
)
