"""What an organiser is offered to copy for a group chat, where the club has no mail server.

Its links need a sign-in. To list what has changed in a start sheet, the organiser's session keeps the groups as they
were before their first change of a sitting.
"""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.mail.queue import has_mail_server
from clubhouse.pages.group_chat import ChatText, chat_text
from clubhouse.pages.requests import Request
from matches.models import Competition, Stage
from matches.rules.game import Status
from matches.services.competition.boards import read_field
from matches.services.competition.roster import Roster
from matches.working.notices.group_chat import no_group_line, start_sheet_lines
from matches.working.notices.starts import cancelled_in_words

_SESSION_KEY = "groups_before_changes"
_ONE_SITTING = timedelta(hours=1)


def note_groups_before_change(request: Request, before: Roster, after: Roster) -> None:
    if has_mail_server() or _sheet_of(before) == _sheet_of(after):
        return
    rounds = _kept_sheet(request, before.competition) or _sheet_of(before)
    for number, now in _sheet_of(after).items():
        # A first draw is the start sheet itself, and not a change to one.
        if now["groups"] and not rounds.get(number, {}).get("groups"):
            rounds[number] = now
    kept = {"competition": before.competition.pk, "at": timezone.now().timestamp(), "rounds": rounds}
    request.session[_SESSION_KEY] = kept


def _kept_sheet(request: Request, competition: Competition) -> dict[str, Any]:
    kept = request.session.get(_SESSION_KEY)
    if not kept or kept["competition"] != competition.pk:
        return {}
    is_this_sitting = kept["at"] > (timezone.now() - _ONE_SITTING).timestamp()
    return dict(kept["rounds"]) if is_this_sitting else {}


def _sheet_of(roster: Roster) -> dict[str, Any]:
    """Each round, by its number, as a session can hold it. It has no names, which anonymising could not reach."""
    return {
        str(stage.number): {
            "when": [stage.played_on.isoformat(), stage.tee_id, stage.abandoned],
            "groups": {
                str(card.number): {
                    "start": [str(card.tee_time), card.starting_hole],
                    "players": [
                        [player.position, player.tee_id]
                        for player in card.group
                        if player.status not in Status.absences()
                    ],
                }
                for card in roster.groups(stage)
            },
        }
        for stage in roster.competition.rounds
    }


def start_sheet_texts(request: Request, roster: Roster, stage: Stage) -> list[ChatText]:
    """What this organiser has just changed in the competition, then this round's start sheet."""
    competition = roster.competition
    if has_mail_server() or competition.closed_at:
        return []
    path, texts = reverse("start-sheet", args=[competition.pk]), []
    if changes := list(_changes(roster, _kept_sheet(request, competition))):
        heading = _("%(competition)s: what has changed") % {"competition": competition}
        label = _("What has changed")
        lines = [heading, *changes]
        texts.append(chat_text(request, "changes", label, lines, path))
    is_to_come = stage.played_on >= request.club.today() and not stage.abandoned and not roster.has_scores(stage)
    if is_to_come and roster.groups(stage):
        heading = _("%(competition)s: start sheet") % {"competition": competition}
        label = _("The start sheet")
        lines = [heading, "", *start_sheet_lines(stage, roster.groups(stage))]
        texts.append(chat_text(request, f"round-{stage.number}", label, lines, path))
    return texts


def _changes(roster: Roster, kept: dict[str, Any]) -> Iterator[str]:
    sheet = _sheet_of(roster) if kept else {}
    for stage in roster.competition.rounds:
        was, now = kept.get(str(stage.number)), sheet.get(str(stage.number))
        if not was or not now or was == now:
            continue
        differing = {int(number) for number, group in now["groups"].items() if group != was["groups"].get(number)}
        yield ""
        yield from start_sheet_lines(stage, roster.groups(stage), differing if was["when"] == now["when"] else None)
        gone = _entries_in(was) - _entries_in(now)
        if still_entered := [entry for number, entry in roster.entries.items() if number in gone]:
            yield no_group_line(still_entered)


def _entries_in(round: dict[str, Any]) -> set[int]:
    return {number for group in round["groups"].values() for number, _tee in group["players"]}


def result_texts(request: Request, competition: Competition) -> list[ChatText]:
    if has_mail_server() or not competition.closed_at or not request.user.is_committee:
        return []
    field = read_field(Competition.objects.with_rounds().get(pk=competition.pk))
    lines = [_("%(competition)s: result") % {"competition": competition}, "", *competition.kind.result_for_chat(field)]
    label = _("The result")
    return [chat_text(request, "result", label, lines, competition.get_absolute_url())]


def cancellation_texts(request: Request, competition: Competition) -> list[ChatText]:
    days = [stage.played_on for stage in competition.rounds if stage.played_on >= request.club.today()]
    if has_mail_server() or not days:
        return []
    label = _("That it is cancelled")
    lines = [cancelled_in_words(competition.name, days[0])]
    return [chat_text(request, "cancelled", label, lines, reverse("competitions"))]
