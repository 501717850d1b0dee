from django import template

from matches.rules.game import Status
from matches.working.play import STATUSES

register = template.Library()


@register.filter
def status_in_words(status: str) -> str:
    return STATUSES[Status(status)]
