"""The rows of the table in tests/test_access.py for markers and registrations."""

from handicaps.models import Registration
from tests import build
from tests.handicaps import markers

ROUTES = [
    ("/rounds/{unsigned}/marker/", "owner"),
    ("/rounds/{unsigned}/sign/", ("other",)),
    ("/rounds/{dismissed}/", "other"),
    ("/m/{marker_key}/", ("stranger", "guest", "other", "committee", "admin")),
    ("/rounds/register/", "other"),
    ("/rounds/register/{registration}/cancel/", "owner", "post"),
    ("/decisions/rounds/", "committee"),
    ("/decisions/rounds/decided/", "committee"),
    ("/handicaps/markers/", "admin"),
]


def things(cast):
    markers.ask_for(markers.NEEDED, markers.LISTED)
    unsigned, dismissed = (
        build.post(cast.ann, cast.white, [5] * 18, ago=40),
        build.post(cast.ann, cast.white, 77, ago=41),
    )
    markers.name(unsigned, cast.bob)
    markers.sign(dismissed, "Gil Ray", objection="It was 87")
    markers.decide(cast.carol, "dismissed", dismissed)
    Registration.objects.create(member=cast.ann, day=build.days_ago(39), course=cast.white.course)
    return {
        "unsigned": unsigned.pk,
        "unsigned_tick": markers.tick(unsigned),
        "dismissed": dismissed.pk,
        "dismissed_tick": markers.tick(dismissed),
        "marker_key": markers.attestation(unsigned).key,
        "registration": markers.register(cast.ann, cast.white, ahead=1).pk,
    }
