"""The sample club's members and courses. Every name and figure here is invented."""

from dataclasses import fields
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from PIL import Image, ImageDraw

from clubhouse import registry
from clubhouse.errors import Refusal
from clubhouse.models import Club, Course, Member, Notice, Role, Tee
from clubhouse.registry.digest import Week
from clubhouse.registry.order import club_first
from clubhouse.rules.golf import HoleFigures, TeeFigures
from clubhouse.services.courses import save_tee
from clubhouse.services.members import save_members
from clubhouse.services.notices.digest import gather_digests, tell_digests
from clubhouse.services.notices.silence import telling_in_the_site_only, telling_nobody
from clubhouse.services.pictures import store_pictures


class SampleLogin(NamedTuple):
    role: str
    username: str
    password: str


class _Person(NamedTuple):
    name: str
    gender: str
    year_of_birth: int
    mailbox: str


class _Card(NamedTuple):
    """A figure for each hole. The lengths are from the longest tee."""

    pars: tuple[int, ...]
    stroke_indexes: tuple[int, ...]
    yards: tuple[int, ...]


class _Tee(NamedTuple):
    """`percent` is its length against the card's. `figures` has the fields of `TeeFigures`, in order."""

    course: str
    name: str
    gender: str
    unit: str
    percent: int
    figures: str


LOGINS = (
    # Translators: each of these three follows "Sign in as".
    (gettext_lazy("a member"), "ann.ashdown"),
    (gettext_lazy("the committee"), "colin.birkett"),
    (gettext_lazy("an admin"), "maggie.thorne"),
)

# A couple share an email, two have one name, and several have no email.
PEOPLE = (
    _Person("Maggie Thorne", "F", 1961, "maggie"),
    _Person("Colin Birkett", "M", 1954, "colin"),
    _Person("Ann Ashdown", "F", 1956, "ashdowns"),
    _Person("Peter Ashdown", "M", 1953, "ashdowns"),
    _Person("Rafael Quintero", "M", 1999, "rafael"),
    _Person("Siobhán O'Dowd", "F", 1984, "siobhan"),
    _Person("John Marlow", "M", 1949, ""),
    _Person("John Marlow", "M", 1978, "john.marlow"),
    _Person("Priya Raman", "F", 1991, "priya"),
    _Person("Piet van der Wal", "M", 1967, "piet"),
    _Person("Dorothy Finch", "F", 1944, ""),
    _Person("Kenji Moriyama", "M", 1972, "kenji"),
    _Person("Grace Adeyemi", "F", 1988, "grace"),
    _Person("Hugh Pennington", "M", 1947, ""),
    _Person("Émile Rousset", "M", 1980, "emile"),
    _Person("Tess Holloway", "F", 2008, "tess"),
    _Person("Walter Crabbe", "M", 1951, ""),
    _Person("Nadia Sorensen", "F", 1975, "nadia"),
    _Person("Owen Trelawny", "M", 1994, "owen"),
    _Person("Sam Okafor", "", 2001, "sam"),
)

HEATH, ORCHARD, LINKS = "Larkspur Heath (sample)", "Orchard Nine (sample)", "Saltmarsh Links (sample)"
CARDS = {
    HEATH: _Card(
        (4, 4, 3, 5, 4, 4, 3, 4, 5, 4, 3, 4, 5, 4, 4, 3, 5, 4),
        (9, 3, 17, 7, 1, 13, 15, 5, 11, 6, 18, 2, 12, 8, 14, 16, 10, 4),
        (372, 418, 156, 521, 441, 338, 178, 402, 498, 395, 142, 436, 505, 381, 329, 187, 534, 409),
    ),
    ORCHARD: _Card(
        (4, 3, 4, 5, 3, 4, 4, 3, 4),
        (5, 15, 1, 7, 17, 3, 11, 13, 9),
        (341, 148, 398, 487, 127, 376, 302, 171, 334),
    ),
    LINKS: _Card(
        (4, 4, 3, 4, 5, 3, 4, 4, 4, 3, 5, 4, 3, 4),
        (7, 3, 13, 1, 9, 11, 5, 8, 2, 14, 6, 10, 12, 4),
        (352, 401, 139, 428, 492, 174, 377, 346, 415, 121, 517, 318, 166, 389),
    ),
}
TEES = (
    _Tee(HEATH, "White", "M", "yards", 100, "72.1 131 36.2 133 35.9 129"),
    _Tee(HEATH, "Yellow", "M", "yards", 94, "70.3 126 35.3 128 35.0 124"),
    _Tee(HEATH, "Red", "F", "yards", 84, "72.4 128 36.4 130 36.0 126"),
    _Tee(ORCHARD, "Yellow", "M", "yards", 100, "33.1 114"),
    _Tee(ORCHARD, "Red", "F", "yards", 88, "33.8 116"),
    _Tee(LINKS, "Blue", "", "metres", 91, "53.2"),
)


@telling_nobody()
def build() -> list[SampleLogin]:
    """Add whatever the sample club lacks, and return each way to sign in."""
    if not Club.current().is_sample and Member.objects.exists():
        raise Refusal(_("This database holds a real club, so no sample was added. Run: clubhouse serve --demo"))
    with transaction.atomic():
        for add in club_first(registry.samples):
            add()
        if not Notice.objects.exists():
            _add_notices()
    # Made from this installation's secret, so that a sample shown on a network has no well-known password.
    password = f"birdie-{int(salted_hmac('sample', 'password').hexdigest(), 16) % 10**6:06}"
    for member in Member.objects.filter(username__in=[name for _role, name in LOGINS]):
        if not member.has_usable_password() or not member.check_password(password):
            member.set_password(password)
            member.save(update_fields=["password"])
    return [SampleLogin(str(role), name, password) for role, name in LOGINS]


def _add_notices() -> None:
    club = Club.current()
    week = Week(club.today())
    with telling_in_the_site_only():
        tell_digests(week, gather_digests(week, club))
        for add in club_first(registry.sample_notices):
            add()


def add_club() -> None:
    if Club.current().is_sample:
        return
    Club.objects.update_or_create(
        defaults={"name": "Larkspur Heath Golf Club", "time_zone": "Europe/London", "is_sample": True}
    )
    save_members([_member(person, place) for place, person in enumerate(PEOPLE, 1)])
    courses = {name: Course(name=name) for name in CARDS}
    for tee in TEES:
        _add_tee(tee, courses[tee.course])


def _member(person: _Person, place: int) -> Member:
    return Member(
        name=person.name,
        number=str(100 + place),
        gender=person.gender,
        born=date(person.year_of_birth, place % 12 + 1, place),
        email=f"{person.mailbox}@example.org" if person.mailbox else "",
        # Britain keeps these numbers for fiction.
        phone=f"07700 900{100 + place}" if place % 5 else "",
        category="Junior" if person.year_of_birth > 2005 else "Full" if place % 4 else "Five-day",
        national_id=f"{9000000000 + 137 * place}" if place % 10 else "",
        role={1: Role.ADMIN, 2: Role.COMMITTEE}.get(place, Role.MEMBER),
    )


def _add_tee(sample: _Tee, course: Course) -> None:
    tee = Tee(course=course, name=sample.name, gender=sample.gender, unit=sample.unit)
    for field, text in zip(fields(TeeFigures), sample.figures.split(), strict=False):
        setattr(tee, field.name, Decimal(text) if "." in text else int(text))
    holes = [
        HoleFigures(number, par, index, yards * sample.percent // 100)
        for number, (par, index, yards) in enumerate(zip(*CARDS[sample.course], strict=True), 1)
    ]
    save_tee(tee=tee, holes=holes)


def add_pictures() -> None:
    """Plans of the back nine only, so that the sample has holes with a picture and holes without."""
    course = Course.objects.filter(name=HEATH, pictures=None).first()
    if course:
        store_pictures(course, {number: _plan(number, CARDS[HEATH].pars[number - 1]) for number in range(10, 19)})


def _plan(number: int, par: int) -> Image.Image:
    picture = Image.new("RGB", (1800, 600), "#5f8f55")
    pen, bend = ImageDraw.Draw(picture), (number * 70) % 260 - 130

    def patch(x: int, y: int, radius: int, colour: str) -> None:
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=colour)

    for x in range(1100 if par == 3 else 420, 1500, 6):
        patch(x, 300 + bend - bend * (x - 950) ** 2 // 550**2, 95, "#8fbf72")
    patch(1430, 450 if bend < 0 else 150, 55, "#efe2b4")
    patch(1580, 300, 115, "#b5dc92")
    pen.rounded_rectangle((90, 255, 230, 345), 20, fill="#b5dc92")
    pen.line((1590, 310, 1590, 190), fill="white", width=8)
    pen.polygon((1594, 190, 1670, 215, 1594, 240), fill="#a31d1d")
    return picture.reduce(2)
