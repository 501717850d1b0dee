"""A handicap record on paper: one page, or more only when there is enough to fill them."""

import re
import zlib

from clubhouse.models import Course
from handicaps.services.policies import choose_system
from handicaps.services.rounds import add_rounds
from handicaps.systems import DEFINITIONS
from tests import build
from tests.matches import days

LONG_NAME = "The Royal and Ancient Links of Upper Larkspur on the Heath, Championship Course"
# A page with less than this share of the first page's letters is nearly empty.
LEAST_SHARE = 0.25


def letters_on_each_page(pdf):
    """Chromium writes a page as one deflated stream, in which a letter is four hexadecimal digits."""
    letters = []
    for number in re.findall(rb"/Contents (\d+) 0 R", pdf):
        stream = re.search(rb"\n%b 0 obj.*?stream\n(.*)" % number, pdf, re.DOTALL)[1]
        drawing = zlib.decompressobj().decompress(stream)
        letters.append(sum(len(digits) // 4 for digits in re.findall(rb"<([0-9A-F]+)> Tj", drawing)))
    return letters


def printed(page, member):
    page.goto(f"/members/{member.pk}/handicap/")
    return {paper: letters_on_each_page(page.pdf(format=paper)) for paper in ("A4", "Letter")}


def test_a_record_has_no_blank_or_nearly_empty_page(visit, cast):
    Course.objects.filter(pk=cast.white.course_id).update(name=LONG_NAME)
    # Ann's record has the longest working: an exceptional score, a cap, and a round from a competition.
    scores = [80] * 25 + [108] * 17 + [74, 108]
    add_rounds([build.draft(cast.ann, cast.white, score, 60 - n) for n, score in enumerate(scores)])
    add_rounds([build.draft(cast.bob, cast.white, 90 + n, 30 - n) for n in range(7)])
    competition = days.create(cast.carol, cast.white, [cast.ann], ago=1)
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: [6] * 18})
    days.close(competition, cast.carol)
    page = visit(cast.carol)

    for key, definition in reversed(DEFINITIONS.items()):
        choose_system(system=definition.rules())
        for member in (cast.carol, cast.bob, cast.ann):
            assert [len(pages) for pages in printed(page, member).values()] == [1, 1], (key, member)

    official = build.official(cast.ann, "14.2", ago=5)
    assert [len(pages) for pages in printed(page, cast.ann).values()] == [1, 1]
    official.delete()

    made, lengths = 0, set()
    for decisions in (1, 4, 7, 37):
        for number in range(made, decisions):
            build.decision(cast.carol, "adjust", "0.1", ago=2 + number, member=cast.ann)
        made = decisions
        for paper, letters in printed(page, cast.ann).items():
            assert min(letters) > LEAST_SHARE * letters[0] > 0, (decisions, paper, letters)
            lengths.add(len(letters))
    assert {1, 2} <= lengths
