"""The sample club's chess section. Every game is invented. Its names are data, so they are not translated."""

from datetime import date, timedelta
from random import Random

from clubhouse.models import Club, Member
from clubhouse.services.notices.telling import tell
from ratings.models import Event, Game, RatingList
from ratings.rules.arithmetic import expected_score
from ratings.rules.results import POINTS, GameResult
from ratings.rules.system import StartingFigures
from ratings.services import events, games, lists, round_robins, rounds
from ratings.services.imports import ListImport, NewGame
from ratings.services.notices.games import GAME_WAITS
from ratings.working.notices.games import report_of

# By member number: how well they play, and how many games their starting rating rests on. None is unrated.
PLAYERS = {
    "102": (1710, 120),
    "103": (1560, 64),
    "104": (1385, 40),
    "105": (1905, 210),
    "107": (1470, 88),
    "109": (1815, 57),
    "110": (1640, 12),
    "112": (1745, 95),
    "114": (1290, 33),
    "115": (1520, None),
    "116": (1180, None),
}
WEEKS = 40


class SampleChessSection:
    def __init__(self) -> None:
        self.luck, self.today = Random(64), Club.current().today()
        self.members = {each.number: each for each in Member.objects.filter(number__in=PLAYERS)}
        self.strength = {each.pk: PLAYERS[number][0] for number, each in self.members.items()}
        self.by = Member.objects.admins().earliest("id")

    def ago(self, days: int) -> date:
        return self.today - timedelta(days)

    def play(self, white: int, black: int) -> GameResult:
        edge = expected_score(self.strength[white], self.strength[black]) - self.luck.random()
        if abs(edge) < 0.1:
            return GameResult.DRAW
        return GameResult.WHITE if edge > 0 else GameResult.BLACK

    def club_nights(self, name: str, system: str, boards: int) -> RatingList:
        history = ListImport(lists.save_list(draft=RatingList(name=name, system=system), by=self.by), [])
        for number, (rating, played) in PLAYERS.items():
            if played and system == "uschess":
                history.starts[self.members[number].pk] = StartingFigures(rating + self.luck.randint(-60, 60), played)
        for week in range(WEEKS, 0, -1):
            present = self.luck.sample(sorted(self.strength), 2 * boards)
            for white, black in zip(present[::2], present[1::2], strict=True):
                history.games.append(NewGame(self.ago(7 * week + 2), white, black, self.play(white, black), None))
        history.store()
        return history.rating_list

    def event(self, rating_list: RatingList, name: str, players: list[int], ago: int) -> Event:
        draft = Event(rating_list=rating_list, name=name, starts_on=self.ago(ago))
        return events.save_event(draft=draft, players=players, by=self.by)

    def swiss(self, rating_list: RatingList) -> None:
        """A Swiss event: neighbours on points meet unless they have met, and the last player left has the bye."""
        event = self.event(rating_list, "Weekend Swiss (sample)", sorted(self.strength), 100)
        scores, met = dict.fromkeys(self.strength, 0.0), set()
        for number in range(1, 5):
            queue = sorted(scores, key=lambda each: (-scores[each], -self.strength[each]))
            boards: list[Game] = []
            while len(queue) > 1:
                first = queue.pop(0)
                second = next((each for each in queue if frozenset((first, each)) not in met), queue[0])
                queue.remove(second)
                met.add(frozenset((first, second)))
                white, black = (first, second) if (number + len(boards)) % 2 else (second, first)
                # One game is forfeited, to show how that looks.
                result = GameResult.WHITE_BY_FORFEIT if (number, len(boards)) == (3, 4) else self.play(white, black)
                scores[white] += POINTS[result][0]
                scores[black] += POINTS[result][1]
                boards.append(Game(white_id=white, black_id=black, result=result))
            scores[queue[0]] += 1
            boards.append(Game(white_id=queue[0], result=GameResult.BYE))
            day = self.ago(100 - number // 3)
            rounds.save_round(event_id=event.pk, number=number, day=day, results=[], pairings=boards, by=self.by)
        events.finish_event(event_id=event.pk, finished=True, by=self.by)

    def championship(self, rating_list: RatingList) -> None:
        players = [self.members[number].pk for number in ("105", "109", "112", "102", "110", "103")]
        event = self.event(rating_list, "Club Championship (sample)", players, 18)
        round_robins.pair_round_robin(event_id=event.pk, double=False, by=self.by)
        for number in (1, 2, 3):
            results = [
                rounds.NewResult(game.pk, game.facts, self.play(game.white_id, game.black_id or 0))
                for game in event.games.filter(round=number)
            ]
            day = self.ago(25 - 7 * number)
            rounds.save_round(event_id=event.pk, number=number, day=day, results=results, pairings=[], by=self.by)


def add_chess() -> None:
    if RatingList.objects.exists() or Member.objects.active().filter(number__in=PLAYERS).count() < len(PLAYERS):
        return
    section = SampleChessSection()
    standard = section.club_nights("Standard", "uschess", 3)
    section.club_nights("Rapid", "glicko2", 4)
    section.swiss(standard)
    section.championship(standard)
    white, black = section.members["114"], section.members["103"]
    unconfirmed = Game(
        rating_list=standard, played_on=section.ago(2), white=white, black=black, result=GameResult.BLACK
    )
    games.record_game(draft=unconfirmed, by=white)


def add_notices() -> None:
    for game in Game.objects.filter(status=Game.Status.WAITING):
        asked = {game.white_id, game.black_id} - {game.reported_by_id}
        tell(GAME_WAITS, asked, about=game, facts=report_of(game))
