"""How an event finished, or that it was deleted."""

from datetime import date

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Notice
from clubhouse.registry.notices import Wording
from clubhouse.wording.dates import day_name
from clubhouse.wording.figures import points
from clubhouse.wording.lists import all_of
from ratings.working.notices.games import rating_move_in_words


def event_result_words(notice: Notice) -> Wording:
    event, facts = notice.record, notice.facts
    values, address = {"event": event}, event.get_absolute_url()
    if not event.finished:
        title = _("%(event)s is reopened, so its result may change") % values
        return Wording(title, address, _("You will be told if it does."))
    if notice.earlier:
        title = _("The result of %(event)s is corrected") % values
    else:
        title = _("The result of %(event)s is in") % values
    own = {"place": facts["place"], "points": points(facts["points"])}
    if facts["tied"]:
        place = _("Your place: %(place)s, shared. Your points: %(points)s.") % own
    else:
        place = _("Your place: %(place)s. Your points: %(points)s.") % own
    winners = [notice.people[member].name for member in facts["winners"] if member in notice.people]
    won = ""
    if winners:
        words = ngettext("Winner: %(names)s (%(score)s).", "Winners: %(names)s (%(score)s).", len(winners))
        won = words % {"names": all_of(winners), "score": points(facts["winning_points"])}
    return Wording(title, address, f"{place}\n{won}".strip(), chat=f"{title}\n{won}".strip())


def event_deleted_words(notice: Notice) -> Wording:
    rating_list, facts = notice.record, notice.facts
    day = day_name(date.fromisoformat(facts["day"]), "short-weekday")
    lines = [
        _("Its pairings are off, and none of its games counts."),
        *rating_move_in_words(rating_list.name, facts["was_rating"], facts["rating"]),
    ]
    title = _("The chess event of %(day)s has been deleted") % {"day": day}
    return Wording(title, reverse("chess-events", args=[rating_list.pk]), "\n".join(lines))
