"""What the form for a new game starts with: the member's last game, as far as it can be played again."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from clubhouse.forms.picker import Guest
from clubhouse.models import Member, Tee
from clubhouse.rules.golf import show_handicap
from handicaps.services.other_systems import handicap_in_game
from handicaps.services.records import club_system
from matches.forms.terms import terms_answers
from matches.models import Card, Player
from matches.rules.partners import side_by_side


@dataclass(frozen=True)
class LastGame:
    """`answers` are for the form. `notes` are sentences about whatever could not be kept."""

    card: Card
    answers: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def last_game_of(member: Member, today: date) -> LastGame | None:
    """Of the games that they played in. A competition's group was not their choice, and an imported card is history."""
    card = Card.objects.casual().filter(players__member=member, imported=False).with_players().last()
    if card is None:
        return None
    last = LastGame(card, terms_answers(card))
    course_is_open = Tee.objects.in_use().filter(course=card.course_id).exists()
    if course_is_open:
        last.answers.update(course=str(card.course_id), part=card.part)
    else:
        last.notes.append(_("%(course)s is retired, so check the course.") % {"course": card.course})
    for row, player in enumerate(_still_in_the_club(last), 1):
        last.answers[f"player_{row}"] = player.member_id or Guest(player.guest_name)
        last.answers[f"handicap_{row}"] = _handicap_to_keep(card, player, today)
        if course_is_open and not player.tee.retired:
            last.answers[f"tee_{row}"] = str(player.tee_id)
    if course_is_open:
        for tee in dict.fromkeys(player.tee for player in card.group if player.tee.retired):
            last.notes.append(_("The %(tee)s tee is retired, so check the tees.") % {"tee": tee.label})
    return last


def _still_in_the_club(last: LastGame) -> list[Player]:
    """With partners next to each other, since the form pairs its rows in order."""
    group = last.card.group
    players = []
    for player in (group[place] for place in side_by_side([each.side for each in group])):
        if player.member and not player.member.is_active:
            last.notes.append(_("%(name)s is no longer a member, and is left out.") % {"name": player.name})
        else:
            players.append(player)
    return players


def _handicap_to_keep(card: Card, player: Player, today: date) -> str:
    """A typed one is kept only for somebody who has no other. Blank gives a member today's."""
    system = card.own_system or club_system()
    if player.handicap is None or not player.handicap_typed or card.system.holes != system.holes:
        return ""
    if (
        player.member
        and handicap_in_game(player.member, today, system, is_own=card.has_own_system).handicap is not None
    ):
        return ""
    return show_handicap(player.handicap)
