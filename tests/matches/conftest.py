import pytest

from tests.matches import days


@pytest.fixture
def day(cast):
    """Ann and Bob in group 1, and two guests in group 2, all off scratch."""
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob, "Gil", "Hal"], allowance=0)
    days.draw(competition, cast.carol, days.IN_TWOS)
    return competition
