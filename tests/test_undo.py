"""Whatever its kind, an import that is undone leaves the club as it was, and its file can be imported as new."""

from contextlib import contextmanager
from datetime import date, timedelta

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from clubhouse import registry
from clubhouse.member_data.effects import moves_between, stored_figures
from clubhouse.models import DistinctPair, Import, ImportChange, Member
from clubhouse.services.upkeep import recalculate
from clubhouse.undo import undoing
from clubhouse.undo.undoing import undo_import
from handicaps.models import Round
from handicaps.services import records
from handicaps.services.rounds import add_rounds
from ratings.models import Game, RatingList
from ratings.services import catching_up, replays, working_out
from ratings.systems.registry import SYSTEMS
from tests import build
from tests.background import run_jobs
from tests.ratings import club as chess
from tests.undoing import everything, latest, said, undo

HOLES = "".join(f"{{course}},{{tee}},{{rating}},120,{n},4,{n}\n" for n in range(1, 10))
COURSES = "course,tee,rating,slope,hole,par,stroke_index\n"
FILES = {
    "members": (
        "name,number,email,gender,born,handicap\nEve Hart,31,,F,,20.1\nAnn Lee,7,,,2012-03-09,12.0\n"
        "Bob Young,9,bob@example.org,,,21.0"
    ),
    "courses": COURSES
    + HOLES.format(course="Kestrel Downs", tee="Red", rating="34.0")
    + HOLES.format(course="Heath", tee="Short", rating="31.0")
    + HOLES.format(course="Orchard", tee="Yellow", rating="36.2"),
    "rounds": "member,date,course,tee,score\n"
    + "".join(f"{name},2024-05-0{day},Heath,White,8{day}\n" for name in ("Ann Lee", "Eve Hart") for day in (1, 2, 3)),
    "adjustments": (
        "member,date,action,amount,reason,course\nAnn Lee,{yesterday},adjust,-2,Review,\n"
        "Eve Hart,2024-05-01,penalty,20,No card,\n,{yesterday},pcc,2,Wind,Heath"
    ),
    "official-indexes": "member,index,date\nAnn Lee,19.3,{yesterday}\nEve Hart,+1.2,2024-05-01",
    "cards": (
        "match,date,course,tee,format,player,h1,h2\n"
        "Cup,2024-05-01,Heath,White,match,Ann Lee,4,5\nCup,2024-05-01,Heath,White,match,Gil Guest,5,5"
    ),
    "chess-players": "member,rating,games\nAnn Lee,1720,40\nCarol Diaz,1300,9\nEve Hart,1410,30",
    "games": (
        "date,white,black,result,event,round\n2024-05-01,Ann Lee,Eve Hart,0-1,Open,1\n"
        "2024-05-02,Bob Young,Ann Lee,1-0,Open,2\n2024-06-01,Carol Diaz,Eve Hart,1/2-1/2,,"
    ),
}


def load(kind, content):
    report = build.load(kind, content.replace("{yesterday}", str(build.days_ago(1))), create=True)
    # Until then, a rating's stored working knows a new opponent by the id that stood in for theirs.
    catching_up.recalculate(stale_only=False)
    return report


@pytest.fixture
def club(cast):
    build.post_daily(cast.ann, cast.white, [92, 95, 90, 89])
    ladder = chess.rating_list(starts={cast.ann: (1500, 30), cast.bob: (1600, 50)})
    chess.play(ladder, cast.ann, cast.bob)
    return cast


def test_every_kind_and_every_model_that_an_import_adds_to_is_covered():
    assert set(FILES) == {name for name, kind in registry.kinds.items() if kind.plan}
    marked = {model for model in apps.get_models() if any(f.name == "imported_in" for f in model._meta.fields)}
    assert marked - {ImportChange} == {model for part in registry.undo_parts for model in part.models}


@pytest.mark.parametrize("kind", FILES)
def test_the_club_is_as_it_was_and_the_file_imports_as_new(club, kind):
    before = everything()
    report = load(kind, FILES[kind])
    assert everything() != before
    staying = list(Member.objects.filter(imported_in=None))
    figures = stored_figures(staying)

    done = undo(latest(), club.carol)
    assert everything() == before
    assert (done.staying, done.lost) == ([], [])
    assert done.moves == moves_between(figures, stored_figures(staying), club.carol)
    assert bool(done.moves) == (kind not in ("courses", "cards"))
    assert load(kind, FILES[kind]) == report


@settings(max_examples=2, phases=[Phase.generate])
@given(imported=st.permutations(list(FILES)), order=st.permutations(range(len(FILES))))
def test_imports_undone_in_any_order_leave_nothing(club, imported, order):
    with transaction.atomic():
        before, records = everything(), []
        for kind in imported:
            load(kind, FILES[kind])
            records.append(latest())
        for place in order:
            undo(records[place], club.admin)
        # A new member stays while a later import has them, so the one that added them may need a second go.
        for record in Import.objects.filter(pk__in=Member.objects.values("imported_in")):
            undo(record, club.admin)
        assert everything() == before
        transaction.set_rollback(True)


@pytest.mark.parametrize("kind", ["members", "rounds"])
@pytest.mark.parametrize("busy", [False, True])
def test_only_what_changed_while_it_waited_is_replayed_under_the_lock(club, monkeypatch, kind, busy):
    load(kind, FILES[kind])
    replayed = []

    @contextmanager
    def after_waiting():
        if busy:
            build.post(club.ann, club.white, 75, ago=0)
            chess.play(RatingList.objects.get(), club.bob, club.ann, when=0)
        with monkeypatch.context() as patch:
            for module in (records, working_out):
                patch.setattr(module, "replay", lambda *args, real=module.replay: replayed.append(1) or real(*args))
            yield

    monkeypatch.setattr(undoing, "removing_members", after_waiting)
    undo_import(import_id=latest().pk, by=club.carol)
    assert bool(replayed) == busy
    left = everything()
    recalculate()
    assert everything() == left


@pytest.mark.parametrize("busy", [False, True])
def test_a_long_list_is_never_replayed_under_the_lock(club, monkeypatch, busy):
    load("games", FILES["games"])
    monkeypatch.setattr(replays, "FEW_GAMES", 0)

    @contextmanager
    def after_waiting():
        if busy:
            chess.play(RatingList.objects.get(), club.bob, club.ann, when=0)
        with monkeypatch.context() as patch:
            patch.setattr(working_out, "replay", lambda *args: pytest.fail("It was replayed under the lock."))
            yield

    monkeypatch.setattr(undoing, "removing_members", after_waiting)
    undo_import(import_id=latest().pk, by=club.carol)
    run_jobs()
    chess.assert_equals_a_replay()


def test_a_record_that_has_since_arrived_another_way_stays(club):
    load(
        "rounds",
        f"member,date,course,tee,score\nBob Young,{build.days_ago(1)},Heath,White,90\n"
        "Eve Hart,2024-05-01,Heath,White,99",
    )
    rounds = latest()
    load(
        "games", f"date,white,black,result\n{build.days_ago(9)},Ann Lee,Bob Young,1-0\n2024-05-01,Bob Young,Ann Lee,1-0"
    )
    games, round_kept = latest(), Round.objects.get(member=club.bob)
    game_kept = Game.objects.get(played_on=build.days_ago(9))
    add_rounds([build.draft(club.bob, club.white, 90)])
    typed = chess.play(game_kept.rating_list, club.ann, club.bob, when=9)
    DistinctPair.objects.all().delete()
    finders = {finder.model: finder for finder in registry.duplicate_finders}
    finders[Round].remove_copy(round_kept.pk, Round.objects.latest("id").pk, club.carol)
    finders[Game].remove_copy(game_kept.pk, typed.pk, club.carol)

    assert [list(said(undo(each, club.carol).staying)) for each in (rounds, games)] == [["1 round"], ["1 game"]]
    assert Round.objects.get(member=club.bob) == round_kept
    assert Game.objects.standing().get(played_on=build.days_ago(9)) == game_kept


NAMES = ["Ann Lee", "Bob Young", "Carol Diaz", "Eve Hart", "Finn Marsh"]
GAMES = st.lists(
    st.tuples(st.permutations(NAMES), st.sampled_from(["1-0", "0-1", "1/2-1/2"]), st.sampled_from(["", "Cup", "Open"])),
    min_size=2,
    max_size=10,
)


@settings(max_examples=16, phases=[Phase.generate])
@given(system=st.sampled_from(list(SYSTEMS)), games=GAMES, data=st.data())
def test_games_from_the_middle_of_a_list_leave_its_ratings_as_they_were(cast, system, games, data):
    rows = [
        f"{date(2024, 1, 1) + timedelta(13 * n)},{white},{black},{result},{event}"
        for n, ((white, black, *others), result, event) in enumerate(games)
    ]
    rows, split = data.draw(st.permutations(rows)), data.draw(st.integers(1, len(rows) - 1))
    with transaction.atomic():
        chess.rating_list(system, starts={cast.ann: (1500, 30), cast.bob: (1900, 50), cast.carol: (1700, 8)})
        load("games", "\n".join(["date,white,black,result,event", *rows[:split]]))
        before = everything()
        load("games", "\n".join(["date,white,black,result,event", *rows[split:]]))
        undo(latest(), cast.carol)
        assert everything() == before
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("kind", "heading", "row"),
    [
        ("rounds", "member,date,course,tee,score", "{name},2024-05-01,Heath,White,90"),
        ("games", "date,white,black,result,event", "2024-05-01,Ann Lee,{name},1-0,{name} Cup"),
        ("chess-players", "member,rating", "{name},1500"),
        ("members", "name", "{name}"),
    ],
)
def test_a_longer_file_takes_no_more_queries(club, kind, heading, row):
    counts = []
    for size in (3, 20):
        load(
            kind,
            "\n".join([heading, *(row.format(name=f"Pat {letter * 6}") for letter in "abcdefghijklmnopqrst"[:size])]),
        )
        record = latest()
        with CaptureQueriesContext(connection) as queries:
            undo_import(import_id=record.pk, by=club.carol)
        counts.append(len(queries))
    assert counts[0] == counts[1]
