"""An import is checked before the write lock is taken, and loses nothing that is stored meanwhile."""

from clubhouse import registry
from clubhouse.models import Member
from clubhouse.tables.kinds import ImportOptions, open_file
from handicaps.services import standings
from tests import build

CHANGES = b"name,starting_handicap,email,number\nAnn Lee,10.0,new@example.org,7\nBob Young,20.0,,\n"


def assert_nothing_is_stale():
    stored = {member: build.handicap_of(member) for member in Member.objects.all()}
    standings.rebuild(list(Member.objects.all()))
    assert stored == {member: build.handicap_of(member) for member in stored}


def test_what_a_member_does_during_an_import_of_their_details_is_kept(cast):
    kind, options = registry.kinds["members"], ImportOptions()
    plan = kind.plan(open_file(kind, CHANGES, "f.csv", options), options)
    plan.prepare()
    build.post_daily(cast.ann, cast.white, [92, 94, 96])
    Member.objects.filter(pk=cast.ann.pk).update(password="chosen just now")
    plan.store()
    cast.ann.refresh_from_db()
    assert (cast.ann.password, cast.ann.email) == ("chosen just now", "new@example.org")
    assert_nothing_is_stale()
