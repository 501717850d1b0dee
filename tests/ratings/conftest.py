import pytest

from tests.ratings import club


@pytest.fixture
def standard(cast):
    return club.rating_list("uscf1996", starts=dict.fromkeys([cast.ann, cast.bob, cast.carol, cast.admin], 1600))
