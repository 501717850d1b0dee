"""A believable year of golf for the sample club. The same seed gives the same scores, dated back from today."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

from clubhouse import sample
from clubhouse.models import Club, Member, Tee
from clubhouse.services.members import save_members
from handicaps.models import Adjustment, OfficialIndex, Round, Standing
from handicaps.models.causes import Cause, CauseKind
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, TeeLayout, TeeRating, part_of, ranks
from handicaps.rules.scoring import PICKED_UP
from handicaps.services.adjustments import add_adjustments
from handicaps.services.notices import HandicapMove, tell_of_moves
from handicaps.services.records import EVER, record_of
from handicaps.services.rounds import add_rounds


class _Form(NamedTuple):
    """How well a member plays, in strokes over the course rating, and how often."""

    a_year_ago: int
    today: int
    rounds: int


# In the order of the sample's members.
FORM = (
    _Form(a_year_ago=17, today=16, rounds=34),
    _Form(a_year_ago=12, today=13, rounds=46),
    _Form(a_year_ago=25, today=21, rounds=42),
    _Form(a_year_ago=20, today=21, rounds=38),
    _Form(a_year_ago=3, today=2, rounds=48),
    _Form(a_year_ago=9, today=8, rounds=30),
    _Form(a_year_ago=27, today=28, rounds=26),
    _Form(a_year_ago=14, today=13, rounds=22),
    _Form(a_year_ago=33, today=22, rounds=36),
    _Form(a_year_ago=6, today=18, rounds=52),
    _Form(a_year_ago=38, today=40, rounds=24),
    _Form(a_year_ago=11, today=10, rounds=28),
    _Form(a_year_ago=19, today=17, rounds=14),
    _Form(a_year_ago=24, today=25, rounds=31),
    _Form(a_year_ago=16, today=15, rounds=9),
    _Form(a_year_ago=21, today=11, rounds=44),
    _Form(a_year_ago=29, today=29, rounds=12),
    _Form(a_year_ago=18, today=18, rounds=2),
    _Form(a_year_ago=44, today=41, rounds=2),
    _Form(a_year_ago=30, today=30, rounds=0),
)
# Courses that are not on file, each with its rating, slope and par.
AWAY = (("Kestrel Downs (sample)", "71.4", 129, 72), ("Millbrook Park (sample)", "68.9", 118, 70))
# Places in `FORM`. The other members play off the club's own figures, so that the sample shows both.
_WITH_AN_OFFICIAL_INDEX, _MISSING_FROM_RECENT_LISTS = (4, 5, 6, 7, 11, 13), 7
_WITH_EARLIER_ROUNDS, _EARLIER_ROUNDS = (1, 3, 4, 7, 9, 10), 20
LEFT_THE_CLUB, JOINED_WITH_A_HANDICAP = "walter.crabbe", "nadia.sorensen"


def add_year() -> None:
    if Round.with_deleted.exists():
        return
    today, chance = Club.current().today(), Random(18)
    tees = list(Tee.objects.with_card())
    members = list(Member.objects.all())
    drafts = []
    for member, (then, now, rounds) in zip(members, FORM, strict=False):
        days = _days_ago_played(member, rounds)
        for n, ago in enumerate(sorted(chance.sample(days, rounds), reverse=True), 1):
            form = now + (then - now) * ago / 365 + chance.gauss(0, 2.6)
            # The latest round is an ordinary one, since that is where the entry form starts.
            drafts.append(_play(member, today - timedelta(ago), form, tees, chance, usual=n == rounds))
        member.is_active = member.username != LEFT_THE_CLUB
        if member.username == JOINED_WITH_A_HANDICAP:
            member.starting_handicap = Decimal("16.4")
    save_members(members)
    add_rounds([*_year_before(members, tees, today), *drafts])


def _year_before(members: list[Member], tees: list[Tee], today: date) -> Iterator[Round]:
    """Totals from the club's old books. Without them every record would be new, and the review would flag half."""
    chance = Random(20)
    for place in _WITH_EARLIER_ROUNDS:
        member, form = members[place], FORM[place].a_year_ago
        tee = _usual_tee(member, form, tees, sample.HEATH)
        layout = layout_of(tee)
        for ago in sorted(chance.sample(range(366, 640), _EARLIER_ROUNDS), reverse=True):
            draft = Round(member=member, played_on=today - timedelta(ago), source=Round.Source.IMPORTED)
            draft.put_on(tee, CoursePart.WHOLE, layout)
            over = chance.gauss(form + 1, 2.6) * layout.rating.slope / 113
            draft.total, draft.holes_played = round(float(layout.rating.rating) + over), 18
            yield draft


def _usual_tee(member: Member, form: float, tees: list[Tee], course: str) -> Tee:
    suited = [tee for tee in tees if tee.course.name == course and tee.gender in ("", member.gender or "M")]
    return suited[0] if form < 14 else suited[-1]


def _days_ago_played(member: Member, rounds: int) -> range:
    if member.username == LEFT_THE_CLUB:
        return range(150, 365)
    has_just_joined = rounds <= 2
    return range(1, 30) if has_just_joined else range(1, 365)


def add_decisions() -> None:
    if Adjustment.objects.exists():
        return
    members = Member.objects.in_bulk(field_name="username")
    at_the_heath = Round.objects.filter(member=members["ann.ashdown"], tee__course__name=sample.HEATH)
    windy = at_the_heath.order_by("-played_on")[3]
    assert windy.tee
    by, today = members["colin.birkett"], Club.current().today()
    add_adjustments(
        [
            Adjustment(
                action="pcc",
                course=windy.tee.course,
                day=windy.played_on,
                amount=2,
                reason="Gale-force wind all day.",
                by=by,
            ),
            Adjustment(
                action="adjust",
                member=members["priya.raman"],
                day=today - timedelta(40),
                amount=-1,
                reason="Annual review: improving quickly.",
                by=by,
            ),
        ]
    )


def add_official_indexes() -> None:
    """Ten weekly lists. Each is a little off the club's own figure, as if the national body had other rounds too."""
    if OfficialIndex.objects.exists():
        return
    today, chance = Club.current().today(), Random(54)
    drafts = []
    for place, member in enumerate(Member.objects.all()):
        if place not in _WITH_AN_OFFICIAL_INDEX:
            continue
        record = record_of(member, since=EVER).record
        for weeks_ago in range(10, 3 if place == _MISSING_FROM_RECENT_LISTS else 0, -1):
            day = today - timedelta(weeks=weeks_ago, days=-3)
            if (own := record.on(day).morning.handicap) is not None:
                drafts.append(OfficialIndex(member=member, day=day, index=own + Decimal(chance.randint(3, 7)) / 10))
    OfficialIndex.objects.bulk_create(drafts)


def add_notices() -> None:
    """Each golfer whose latest round moved their handicap is told so."""
    latest = {each.member_id: each for each in Round.objects.all()}
    moves = []
    for standing in Standing.objects.filter(member__in=latest):
        played = latest[standing.pk]
        cause = Cause(CauseKind.ROUND, played.course_name, played.played_on)
        if played.played_on == standing.last_day:
            moves.append(HandicapMove(standing.pk, standing.handicap_that_morning, standing.handicap, (cause,), None))
    tell_of_moves(moves)


def _play(member: Member, day: date, form: float, tees: list[Tee], chance: Random, *, usual: bool) -> Round:
    draft = Round(member=member, played_on=day, source=Round.Source.IMPORTED)
    kinds = {"home": 74, "nine": 8, "orchard": 6, "away": 6, "links": 4, "rain": 2}
    [kind] = ["home"] if usual else chance.choices(list(kinds), list(kinds.values()))
    if kind == "away":
        name, rating, slope, par = chance.choice(AWAY)
        draft.course_name, draft.layout = name, TeeLayout(TeeRating(18, Decimal(rating), slope, par))
        draft.total, draft.holes_played = round(float(rating) + form * slope / 113 + chance.gauss(1, 3)), 18
        return draft

    course = {"orchard": sample.ORCHARD, "links": sample.LINKS}.get(kind, sample.HEATH)
    tee = _usual_tee(member, form, tees, course)
    parts = {"nine": [CoursePart.FRONT, CoursePart.BACK], "orchard": [CoursePart.WHOLE, CoursePart.TWICE]}.get(
        kind, [CoursePart.WHOLE]
    )
    part = chance.choice(parts)
    layout = part_of(layout_of(tee), part)
    draft.put_on(tee, part, layout)
    draft.holes_played = chance.randint(12, 16) if kind == "rain" else draft.holes
    unplayed = [None] * (draft.holes - draft.holes_played)
    scores = hole_scores(layout, form, chance)[: draft.holes_played]
    draft.scores = scores + unplayed
    if member.pk % 3 == 0 and PICKED_UP not in scores:
        putts = [min(score - 1, chance.choices((1, 2, 3), (22, 64, 6 + max(form, 0) / 2))[0]) for score in scores]
        draft.hole_putts, draft.putts = putts + unplayed, sum(putts)
    if member.pk % 3 == 1:
        # The sample's golfers pick up only when a hole has gone this badly.
        draft.put_likely_scores([par + 5 for par in layout.pars])
    return draft


def hole_scores(layout: TeeLayout, form: float, chance: Random) -> list[int]:
    """A card for someone who averages `form` over the rating: more lost on hard holes, and the odd disaster."""
    rating = layout.rating
    per_hole = form * rating.slope / 113 / 18 + float(rating.rating - sum(layout.pars)) / rating.holes
    scores = []
    for par, rank in zip(layout.pars, ranks(layout.stroke_indexes), strict=True):
        over = round(chance.gauss(per_hole + 0.25 - 0.5 * rank / rating.holes, 0.55 + max(form, 0) / 90))
        over = max(over, -1) + (chance.randint(2, 3) if chance.random() < 0.012 + form / 1500 else 0)
        scores.append(PICKED_UP if over > 4 and chance.random() < 0.3 else par + over)
    return scores
