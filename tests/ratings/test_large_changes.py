"""A change that reaches many games is worked out after its transaction. Here every game is too many."""

import csv
import io
import random
import zipfile
from contextlib import nullcontext, suppress
from datetime import date

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from clubhouse.errors import Refusal
from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.member_data.effects import moves_between, stored_figures
from clubhouse.member_data.merge_preview import preview_merge
from clubhouse.models import Import, Member, Notice
from clubhouse.services.members import save_members
from clubhouse.undo.undoing import undo_import
from ratings.models import Change, Event, Game, Player, RatingList
from ratings.rules.system import StartingFigures
from ratings.services import catching_up, events, games, lists, replays, working_out
from ratings.systems.registry import SYSTEMS
from tests import build
from tests.background import AS_A_BROWSER, finished, run_jobs
from tests.pages import fields, text
from tests.ratings import club

RESULTS = ["1-0", "0-1", "1/2-1/2"]


class Killed(BaseException):
    pass


@pytest.fixture
def large(monkeypatch):
    """Call it once the club is set up."""

    def begin(few_games=0, rows_at_once=3):
        monkeypatch.setattr(replays, "FEW_GAMES", few_games)
        monkeypatch.setattr(replays, "MANY_GAMES", few_games)
        monkeypatch.setattr(catching_up, "ROWS_AT_ONCE", rows_at_once)

    return begin


@pytest.fixture
def played(cast):
    """A US Chess list with no starting ratings, and a game every ten days."""
    standard = club.rating_list()
    people = [cast.ann, cast.bob, cast.carol]
    for turn in range(6):
        club.play(standard, people[turn % 3], people[(turn + 1) % 3], RESULTS[turn % 2], when=60 - 10 * turn)
    return standard


def is_marked():
    return bool(RatingList.objects.get().marks)


def give_birth_date(member, born=date(2014, 9, 9)):
    member.born = born
    save_members([member])


def rows_of_a_replay():
    """What `recalculate` would store, which is then taken back."""
    with transaction.atomic():
        RatingList.objects.update(marks=[])
        Change.objects.all().delete()
        replays.rate_now(RatingList.objects.get(), catching_up._WHOLE_LIST)
        stored = club.stored()
        transaction.set_rollback(True)
    return stored


def assert_nothing_unmarked_is_wrong():
    stale_from, (standings, changes) = RatingList.objects.get().stale_from, club.stored()
    right_standings, right_changes = rows_of_a_replay()
    if stale_from is None:
        assert (standings, changes) == (right_standings, right_changes)
    else:
        assert [row for row in changes if row[1] < stale_from] == [row for row in right_changes if row[1] < stale_from]


def catch_up(monkeypatch, between_batches):
    with monkeypatch.context() as patch, suppress(Killed):
        patch.setattr(catching_up, "give_way", between_batches)
        catching_up.recalculate(stale_only=True)


def kill():
    raise Killed


def test_a_large_change_writes_only_its_facts_and_a_job_finishes_it(cast, played, large):
    large()
    before = club.stored()
    give_birth_date(cast.ann)
    assert (club.stored(), RatingList.objects.get().stale_from) == (before, club.day(60))
    run_jobs()
    assert club.stored() != before
    club.assert_equals_a_replay()


def test_a_kill_after_each_batch_leaves_the_old_standings_marked(cast, played, large, monkeypatch):
    large()
    old_standings, kills = club.stored()[0], 0
    give_birth_date(cast.ann)
    while is_marked():
        assert club.stored()[0] == old_standings
        assert_nothing_unmarked_is_wrong()
        catch_up(monkeypatch, kill)
        kills += 1
    assert kills > 4
    club.assert_equals_a_replay()


@pytest.mark.parametrize("system", ["uschess", "fide"])
def test_it_finishes_while_todays_games_keep_arriving(cast, played, large, monkeypatch, system):
    large()
    played.system = system
    lists.save_list(draft=played, by=cast.admin)
    lists.set_start(list_id=played.pk, member=cast.ann, start=StartingFigures(1800), by=cast.admin)
    replayed_from, replay_reach = [], catching_up.replay_reach

    def enter_a_game():
        assert Game.objects.count() < 40, "It is not going to finish."
        with monkeypatch.context() as patch:
            patch.setattr(replays, "work_out_later", lambda: pytest.fail("The director had to wait."))
            club.play(played, cast.ann, cast.admin, when=0)

    def replay_while_a_game_is_entered(rating_list, reach):
        replayed_from.append(reach.since)
        replayed = replay_reach(rating_list, reach)
        enter_a_game()
        return replayed

    monkeypatch.setattr(catching_up, "replay_reach", replay_while_a_game_is_entered)
    catch_up(monkeypatch, enter_a_game)
    monkeypatch.undo()
    assert len([since for since in replayed_from if since < club.day(0)]) == 1
    club.assert_equals_a_replay()


def test_a_birth_date_put_back_while_the_new_one_is_being_stored(cast, played, large, monkeypatch):
    before = club.stored()
    large()
    give_birth_date(cast.ann)
    catch_up(monkeypatch, kill)
    give_birth_date(cast.ann, None)
    run_jobs()
    assert (club.stored(), is_marked()) == (before, False)


@pytest.mark.parametrize(("system", "start"), [("glicko2", None), ("uscf1996", None), ("uschess", 1500)])
def test_a_birth_date_that_cannot_matter_replays_nothing(cast, monkeypatch, system, start):
    club.play(club.rating_list(system, starts={cast.ann: start}), cast.ann, cast.bob)
    monkeypatch.setattr(working_out, "replay", lambda *args: pytest.fail("It was replayed."))
    give_birth_date(cast.ann)
    anonymise_member(member=cast.ann, by=cast.admin)
    assert Member.objects.get(pk=cast.ann.pk).born is None


@pytest.mark.parametrize("system", SYSTEMS)
def test_players_whom_a_change_does_not_reach_are_neither_rated_nor_written(cast, monkeypatch, system):
    everyone = [cast.ann, cast.bob, cast.carol, cast.admin]
    standard = club.rating_list(system, starts=dict.fromkeys(everyone, 1600))
    for when in (70, 35, 1):
        club.play(standard, cast.carol, cast.admin, when=when)
        club.play(standard, cast.ann, cast.bob, when=when)
    theirs = Change.objects.filter(member__in=[cast.carol, cast.admin])
    ids, rated, replay = set(theirs.values_list("pk")), set(), working_out.replay
    monkeypatch.setattr(working_out, "replay", lambda *args: (rated.add(step.player) or step for step in replay(*args)))
    club.play(standard, cast.ann, cast.bob, when=100)
    assert (rated, set(theirs.values_list("pk"))) == ({cast.ann.pk, cast.bob.pk}, ids)
    club.assert_equals_a_replay()


class RandomClub:
    """Each public method is something that a committee might do next."""

    def __init__(self, chance, system, admin):
        self.chance, self.admin = chance, admin
        people = [build.member(f"Player {letter}{letter}son") for letter in "ABCDEFGHIJ"]
        starts = {each: (chance.randrange(1400, 2100), chance.choice([3, 40])) for each in people[:7]}
        self.list = club.rating_list(system, starts=starts)
        self.events = [club.event(self.list, [], name=name) for name in ("Cup", "Shield")]
        for _ in range(2):
            self.import_games()

    def _people(self, count):
        return self.chance.sample(list(Member.objects.filter(name__startswith="Player").order_by("pk")), count)

    def _day(self):
        return club.day(self.chance.choice([0, 0, 1, 20, 20, 45, 45, 80]))

    def _game(self):
        return self.chance.choice(list(Game.objects.standing().select_related("event")) or [self.play()])

    def play(self):
        return club.play(self.list, *self._people(2), self.chance.choice(RESULTS), when=self._day())

    def play_in_event(self):
        if events_left := list(Event.objects.order_by("pk")):
            board = (*self._people(2), self.chance.choice(RESULTS))
            club.enter(self.chance.choice(events_left), self.chance.randrange(1, 9), board, when=self._day())

    def correct(self):
        game = self._game()
        draft = Game(played_on=self._day(), white=game.white, black=game.black, round=game.round)
        draft.rating_list, draft.result = self.list, self.chance.choice(RESULTS)
        games.correct_game(game_id=game.pk, draft=draft, seen=game.facts, by=self.admin, another=True)

    def delete(self):
        games.delete_game(game_id=self._game().pk, by=self.admin)

    def delete_event(self):
        if event := Event.objects.last():
            events.delete_event(event_id=event.pk, by=self.admin)

    def set_start(self):
        start = StartingFigures(self.chance.choice([None, 1500, 1900]))
        lists.set_start(list_id=self.list.pk, member=self._people(1)[0], start=start, by=self.admin)

    def set_birth(self):
        give_birth_date(self._people(1)[0], self.chance.choice([None, date(1970, 5, 5), date(2015, 6, 6)]))

    def change_system(self):
        self.list.system = self.chance.choice(list(SYSTEMS))
        lists.save_list(draft=self.list, by=self.admin)

    def import_games(self):
        lines = ["date,white,black,result,event"]
        for _ in range(8):
            white, black = self._people(2)
            event = self.chance.choice(["", "", "Cup", "Shield"])
            lines.append(f"{self._day()},{white},{black},{self.chance.choice(RESULTS)},{event}")
        club.load("\n".join(lines))

    def undo(self):
        undo_import(import_id=Import.objects.latest("pk").pk, by=self.admin)

    def merge(self):
        kept, gone = self._people(2)
        preview, before = preview_merge(kept=kept, gone=gone, by=self.admin), stored_figures([kept, gone])
        merge_members(kept=kept, gone=gone, by=self.admin, seen=preview.digest)
        with transaction.atomic():
            catching_up.recalculate(stale_only=True)
            assert preview.moves == moves_between(before, stored_figures([kept]), kept, without=gone.pk)
            transaction.set_rollback(True)

    def anonymise(self):
        anonymise_member(member=self._people(1)[0], by=self.admin)


QUICK = ["play", "play_in_event", "correct", "delete", "delete_event", "set_start", "set_birth", "change_system"]
WAITS_FOR_THE_LIST = ["import_games", "undo", "merge", "anonymise"]


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6))
def test_whatever_is_done_and_whenever_it_is_killed_recalculating_changes_nothing(
    cast, large, monkeypatch, system, seed
):
    chance = random.Random(seed)

    def do_one_of(actions):
        with suppress(Refusal):
            getattr(random_club, chance.choice(actions))()
        assert_nothing_unmarked_is_wrong()

    def between_batches():
        assert_nothing_unmarked_is_wrong()
        if chance.random() < 0.4:
            do_one_of(QUICK)
        if chance.random() < 0.3:
            kill()

    with transaction.atomic():
        large(few_games=1000)
        random_club = RandomClub(chance, system, cast.admin)
        large(few_games=chance.choice([0, 6, 1000]), rows_at_once=chance.choice([7, 25]))
        for _ in range(6):
            do_one_of(QUICK + WAITS_FOR_THE_LIST)
            if chance.random() < 0.6:
                catch_up(monkeypatch, between_batches)
        catching_up.recalculate(stale_only=True)
        assert not is_marked()
        assert_nothing_unmarked_is_wrong()
        transaction.set_rollback(True)


@pytest.fixture
def marked(cast, played, large, monkeypatch):
    """Half stored under another system, whose rows the first could not even read."""
    cup = club.event(played, [cast.ann, cast.bob])
    club.enter(cup, 1, (cast.ann, cast.bob, "1-0"))
    large()
    played.system = "glicko2"
    lists.save_list(draft=played, by=cast.admin)
    catch_up(monkeypatch, kill)
    return cup


def test_every_page_with_a_rating_says_that_it_is_being_worked_out(cast, marked, signed_in):
    addresses = [
        "/",
        "/chess/",
        "/chess/calculator/",
        Player.objects.get(member=cast.ann).get_absolute_url(),
        marked.get_absolute_url(),
        marked.games.get().get_absolute_url(),
    ]
    ann = signed_in(cast.ann)

    def saying_so():
        return [address for address in addresses if "being worked out" in text(ann.get(address), "main").lower()]

    assert saying_so() == addresses
    assert "Unrated" not in text(ann.get(marked.get_absolute_url()), "main")
    run_jobs()
    assert saying_so() == []


def test_a_merge_that_is_objected_to_marks_the_ratings_that_it_shows(cast, marked, signed_in):
    page = signed_in(cast.admin).get(f"/members/{cast.ann.pk}/merge/?other={cast.bob.pk}")
    assert "(being worked out)" in text(page, "main")


def test_a_game_entered_meanwhile_does_not_claim_that_nothing_moved(cast, marked, signed_in):
    game = club.play(marked.rating_list, cast.ann, cast.bob, when=0, by=cast.ann)
    address = f"{game.get_absolute_url()}confirm/"
    page = signed_in(cast.bob).post(address, {"seen": game.facts}, headers=AS_A_BROWSER, follow=True)
    assert "The game is confirmed. The list's ratings are being worked out" in text(page, "body")
    told = Notice.objects.get(member=cast.ann, kind="ratings.game-result", record_id=game.pk)
    assert (told.facts["was_rating"], told.facts["rating"]) == (None, None)


@pytest.mark.parametrize("file", ["ratings", "trf", "download"])
def test_a_file_waits_for_the_ratings(cast, marked, signed_in, file):
    addresses = {
        "ratings": "/export/ratings/",
        "trf": "/export/games/?event=Cup&format=trf",
        "download": f"/members/{cast.ann.pk}/data/",
    }
    response = signed_in(cast.ann).get(addresses[file])
    assert (response.status_code, is_marked()) == (200, False)
    if file == "download":
        with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
            history = list(csv.DictReader(io.StringIO(archive.read("chess-rating-history.csv").decode("utf-8-sig"))))
        assert [row["day"] for row in history] == sorted(row["day"] for row in history)
        assert int(history[-1]["after"]) == Player.objects.get(member=cast.ann).rating


def test_a_birth_date_goes_to_the_background_and_says_what_it_moved(transactional_db, cast, played, large, signed_in):
    large(rows_at_once=100)
    admin, address = signed_in(cast.admin), f"/admin/clubhouse/member/{cast.ann.pk}/change/"
    before = Player.objects.get(member=cast.ann).rating
    form = fields(admin.get(address), "#member_form") | {"born": "2004-09-09"}
    response = admin.post(address, form, headers=AS_A_BROWSER)
    assert Member.objects.get(pk=cast.ann.pk).born is None
    page = admin.get(finished(admin, response)["Location"])
    after = Player.objects.get(member=cast.ann).rating
    assert f"Ann Lee, Standard rating: {before} to {after}." in text(page, ".messagelist")
    club.assert_equals_a_replay()


def test_deleting_an_old_game_goes_to_the_background_and_says_what_it_moved(
    transactional_db, cast, played, large, signed_in
):
    large(rows_at_once=100)
    admin, before = signed_in(cast.admin), Player.objects.get(member=cast.ann).rating
    response = admin.post(f"{Game.objects.first().get_absolute_url()}delete/", headers=AS_A_BROWSER)
    page = admin.get(finished(admin, response)["Location"])
    assert f"Ann Lee goes from {before} to {Player.objects.get(member=cast.ann).rating}." in text(page, "body")


def test_a_merge_is_previewed_and_made_in_the_background(transactional_db, cast, played, large, signed_in):
    anne = build.member("Anne Lee")
    club.play(played, anne, cast.bob, when=90)
    large(rows_at_once=100)
    admin, address = signed_in(cast.admin), f"/members/{cast.ann.pk}/merge/?other={anne.pk}"
    before = Player.objects.get(member=cast.ann).rating
    form = fields(finished(admin, admin.get(address, headers=AS_A_BROWSER)), "#merge")
    page = admin.get(finished(admin, admin.post(address, form, headers=AS_A_BROWSER))["Location"], follow=True)
    assert f"Standard rating: {before} to {Player.objects.get(member=cast.ann).rating}." in text(page, "body")
    club.assert_equals_a_replay()


def test_a_game_entered_while_a_merge_waits_for_its_turn_does_not_stop_it(cast, played, large, monkeypatch):
    anne = build.member("Anne Lee")
    club.play(played, anne, cast.bob, when=90)
    large(few_games=2)
    seen = preview_merge(kept=cast.ann, gone=anne, by=cast.admin).digest

    def after_a_game():
        club.play(played, cast.bob, cast.admin, when=0)
        monkeypatch.setattr(working_out, "replay", lambda *args: pytest.fail("It was replayed under the lock."))
        return nullcontext()

    monkeypatch.setattr("clubhouse.member_data.changes.removing_members", after_a_game)
    merge_members(kept=cast.ann, gone=anne, by=cast.admin, seen=seen)
    monkeypatch.undo()
    run_jobs()
    club.assert_equals_a_replay()


@pytest.mark.filterwarnings("ignore:.*has moved to")
def test_a_program_can_still_work_out_a_list_and_store_it(played):
    before = club.stored()
    replayed = replays.work_out(played, replays.EVER)
    replays.store(played, replayed)
    with replays.rebuilding(played):
        pass
    assert (len(replayed.changes), club.stored()) == (12, before)


def test_an_event_counts_whole_towards_what_is_rated_under_the_lock(cast, standard, large):
    cup = club.event(standard, [cast.ann, cast.bob, cast.carol])
    for number, when in enumerate((90, 80, 70), 1):
        club.enter(cup, number, (cast.ann, cast.bob, "1-0"), when=when)
    large(few_games=3)
    club.enter(cup, 4, (cast.ann, cast.carol, "1-0"), when=0)
    assert is_marked()


@pytest.fixture
def two_lists(cast):
    """Anne has one game on each, and Ann a later one. Each list is short enough to be rated at once."""
    anne = build.member("Anne Lee", born=date(2014, 9, 9))
    for name in ("Standard", "Rapid"):
        rating_list = club.rating_list(name=name)
        club.play(rating_list, anne, cast.bob, when=20)
        club.play(rating_list, cast.ann, cast.carol, when=10)
    return anne


@pytest.mark.parametrize("change", ["birth", "merge"])
def test_the_lists_of_one_transaction_share_what_is_rated_under_the_lock(cast, two_lists, large, change):
    large(few_games=2)
    if change == "birth":
        give_birth_date(cast.bob)
    else:
        merge_members(kept=cast.ann, gone=two_lists, by=cast.admin)
    assert [bool(each.marks) for each in RatingList.objects.all()] == [True, True]
    run_jobs()
    club.assert_equals_a_replay()


def test_a_merge_rates_each_list_once_although_games_start_and_birth_all_change(cast, two_lists, monkeypatch):
    for each in RatingList.objects.all():
        lists.set_start(list_id=each.pk, member=two_lists, start=StartingFigures(floor=1400), by=cast.admin)
    rated, rate_now = [], replays.rate_now
    monkeypatch.setattr(replays, "rate_now", lambda on, reach: (rated.append(on.name), rate_now(on, reach)))
    merge_members(kept=cast.ann, gone=two_lists, by=cast.admin)
    assert rated == ["Standard", "Rapid"]
    club.assert_equals_a_replay()


def test_a_merge_whose_ratings_are_not_ready_does_not_say_that_none_moved(cast, two_lists, large):
    large()
    notes = merge_members(kept=cast.ann, gone=two_lists, by=cast.admin)
    run_jobs()
    rating = Player.objects.get(member=cast.ann, rating_list__name="Rapid").rating
    assert any(note.startswith("Ann Lee, Rapid rating:") and note.endswith(f" to {rating}.") for note in notes)


def test_a_change_is_not_said_to_have_made_the_moves_of_one_that_was_being_worked_out(cast, marked, large, signed_in):
    large(few_games=100)
    page = signed_in(cast.admin).post(f"{Game.objects.first().get_absolute_url()}delete/", follow=True)
    assert "The list's ratings are worked out, with this and an earlier change." in text(page, "body")
    assert "goes from" not in text(page, "body")
    club.assert_equals_a_replay()
