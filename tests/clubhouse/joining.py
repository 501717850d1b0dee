"""Short ways to ask to join the test club."""

from clubhouse.models import JoinLink, Member
from clubhouse.services.joining.asking import ask_to_join
from clubhouse.services.joining.link import set_join_link

CHOSEN = "a-long-walk-spoiled"


def link_key():
    if not JoinLink.current_key():
        set_join_link(on=True, by=Member.objects.admins().first())
    return JoinLink.current_key()


def asked(name, password=CHOSEN, **details):
    return ask_to_join(key=link_key(), name=name, password=password, **details)[0]
