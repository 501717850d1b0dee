"""Getting a large club ready for the benchmark of its longest jobs. It runs in the club's own process."""

from datetime import date

from django.db.models import Q

from clubhouse.models import Import, Member, Tee
from clubhouse.services import upkeep
from ratings.models import Game
from tests import build
from tests.benchmarks.locks_field import ready_to_close
from tests.matches import big_day


def prepare(phones):
    tee = Tee.objects.get()
    # The club's last members, who are not in the competition. Two who have played each other cannot be merged.
    kept, junior, dated = Member.objects.order_by("-pk")[:3]
    met = Game.objects.filter(Q(white=kept) | Q(black=kept)).values_list("white", "black")
    gone = Member.objects.exclude(pk__in={junior.pk, dated.pk}.union(*met)).latest("pk")
    Member.objects.filter(pk=junior.pk).update(born=date(2005, 6, 15))
    upkeep.recalculate()
    field = ready_to_close()
    # As when the course has been rated again.
    Tee.objects.update(slope=tee.slope + 3)
    return {
        "admin": big_day.sessions([build.member("Dave Abbot", role="admin")])[0],
        "field": field,
        "groups": big_day.prepare(4 * phones, under_way=False)["groups"],
        "members": [{"id": each.pk, "name": each.name} for each in (kept, gone, junior, dated)],
        "imports": dict(Import.objects.values_list("kind", "pk")),
        "course": tee.course_id,
        "tee": tee.pk,
        "slope": tee.slope + 3,
    }
