"""Cards and competitions on a member's home page."""

from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem
from matches.views.home.cards import card_items
from matches.views.home.competitions import competition_items
from matches.views.home.waiting import waiting_items


def home_items(request: Request) -> list[HomeItem]:
    return [*card_items(request), *competition_items(request), *waiting_items(request)]
