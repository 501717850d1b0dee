"""Starting a card, and changing how it is played. A draft is an unsaved `Card` with its `group`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.services.notices.telling import withdraw_all_about
from clubhouse.submissions.records import already_stored
from clubhouse.submissions.stale_edits import fingerprint, require_unchanged
from handicaps.rules.layout import CoursePart
from handicaps.services.regions import options_on
from handicaps.services.standings import lock
from handicaps.working.checks import day_problems
from matches.models import Card, CardEventKind, Event, Player
from matches.models.cards import new_key
from matches.rules.game import Status
from matches.services.access import Scorer, mark_changed, open_card, require_casual
from matches.services.notices.cards import tell_card_result
from matches.services.posting import bring_rounds_up_to_date
from matches.services.registrations import follow_card, members_on
from matches.working.terms import game_problems

# What a change to the game can alter in a player.
PLAYER_TERMS = (
    *Player.TEE_FIGURES,
    "tee",
    "lengths",
    "corrected_figures",
    "guest_name",
    "gender",
    "handicap",
    "handicap_typed",
    "official_index",
    "official_day",
    "ball_handicap",
    "ball",
    "side",
    "side_name",
)


def problems_with(draft: Card, today: date) -> list[Problem]:
    problems = list(day_problems(draft.played_on, today))
    members = [player.member for player in draft.group if player.member]
    repeated = [member for member in members if members.count(member) > 1]
    if repeated:
        problems.append(Problem(_("%(name)s is on the card twice.") % {"name": repeated[0]}, "player"))
    if not draft.group:
        return [*problems, Problem(_("Add a player."), "tee")]
    holes = draft.group[0].holes
    if any(player.holes != holes for player in draft.group):
        return [*problems, Problem(_("These tees have different numbers of holes."), "tee")]
    first = CoursePart(draft.part).first_hole
    last = first + holes - 1
    if not first <= draft.starting_hole <= last:
        words = _("The starting hole must be from %(first)s to %(last)s.") % {"first": first, "last": last}
        problems.append(Problem(words, "starting_hole"))
    return [*problems, *game_problems(draft.terms, [(player.ball, player.side) for player in draft.group], holes)]


@transaction.atomic
def start_card(*, draft: Card, by: Member, submission: UUID | None = None) -> Card:
    _check(draft)
    lock([by.pk, *members_on(draft)])
    draft.options = options_on(draft.played_on)
    game = draft.terms, draft.own_system, draft.course_id, _names(draft)
    earlier = already_stored(
        Card.objects.with_players(),
        submission,
        is_the_same=lambda stored: (stored.terms, stored.own_system, stored.course_id, _names(stored)) == game,
        otherwise=_("This page has already started a card. Send it again to start this one as well."),
    )
    if earlier:
        return earlier
    draft.created_by, draft.submission = by, submission
    for player in draft.group:
        if player.member and player.member.gender:
            player.gender = player.member.gender
    add_cards([draft])
    follow_card(draft)
    return draft


def add_cards(drafts: Sequence[Card]) -> None:
    Card.objects.bulk_create(drafts, batch_size=500)
    for draft in drafts:
        for player in draft.group:
            player.card = draft
    Player.objects.bulk_create([player for draft in drafts for player in draft.group], batch_size=500)


def digest_of(card: Card) -> str:
    """Covers all that `change_game` can alter. The card's version would not do, since every score raises it."""
    players = [(each.tee_id, each.guest_name, each.gender, each.handicap, each.ball, each.side) for each in card.group]
    own_system = [card.policy] if card.has_own_system else []
    return fingerprint((card.terms, card.starting_hole, players, *own_system))


@transaction.atomic
def change_game(*, card_id: int, draft: Card, seen: str, scorer: Scorer) -> bool:
    """Take the draft's terms, tees and handicaps. The players, their order and their scores stay as they are.

    `seen` is the digest of the game that the draft began from. Returns whether anything changed.
    """
    card = open_card(card_id, scorer)
    require_casual(card)
    draft.options = card.options
    if digest_of(card) != digest_of(draft):
        changed = _(
            "Someone changed the game while you had this open. Press Cancel to see it, or save again to replace it."
        )
        require_unchanged(seen=seen, now=digest_of(card), message=changed)
    _check(draft)
    has_scores = any(player.has_scores for player in card.group) or card.edits.unsettled().exists()
    if has_scores and card.balls.keys() != draft.balls.keys():
        raise Refusal(Problem(_why_scores_do_not_fit(card, draft), "pairing"))

    events = list(_changes(card, draft))
    differs = bool(events)
    for old, new in zip(card.group, draft.group, strict=True):
        for name in PLAYER_TERMS:
            if getattr(old, name) != getattr(new, name):
                differs = True
            setattr(old, name, getattr(new, name))
        old.save()
    card_had_other_terms = card.terms != draft.terms
    card.terms, card.starting_hole = draft.terms, draft.starting_hole
    card.policy, card.has_own_system = draft.policy, draft.has_own_system
    if card.finished_at:
        bring_rounds_up_to_date(card, scorer.member)
    elif card_had_other_terms and is_untouched(card):
        follow_card(card)
    mark_changed(card, scorer.member, *events)
    if differs:
        tell_card_result(card, scorer.member)
    return differs


@transaction.atomic
def concede(*, card_id: int, side: int | None, scorer: Scorer) -> None:
    """A side gives up the match. None takes a concession back. Anyone whom the organiser has marked as out stays so."""
    card = open_card(card_id, scorer)
    if card.finished_at or not card.terms.format.head_to_head:
        raise Refusal(_("Only a match that is in play can be conceded."))
    differs = False
    for player in card.group:
        status = Status.CONCEDED if player.side == side else Status.PLAYING
        if player.status in (Status.PLAYING, Status.CONCEDED) and player.status != status:
            player.status, differs = status, True
            player.save(update_fields=["status"])
    if not differs:
        return
    if names := [player.name for player in card.group if player.side == side]:
        mark_changed(card, scorer.member, Event(kind=CardEventKind.CONCEDED, names=names))
    else:
        mark_changed(card, scorer.member, Event(kind=CardEventKind.CONCESSION_TAKEN_BACK))


@transaction.atomic
def replace_link(*, card_id: int, scorer: Scorer, revoke: bool) -> bool:
    """Returns whether the card had a link, which has stopped working."""
    card = _open_to_manage(card_id, scorer)
    had_link = bool(card.key)
    if had_link or not revoke:
        card.key = "" if revoke else new_key()
        mark_changed(
            card, scorer.member, Event(kind=CardEventKind.LINK_SWITCHED_OFF if revoke else CardEventKind.LINK_MADE)
        )
    return had_link


@transaction.atomic
def discard_card(*, card_id: int, scorer: Scorer) -> None:
    card = _open_to_manage(card_id, scorer)
    require_casual(card)
    if not is_untouched(card):
        raise Refusal(_("This card has had scores on it, so it is kept. Finish it instead."))
    withdraw_all_about([card])
    follow_card(card, is_discarded=True)
    card.delete()


def is_untouched(card: Card) -> bool:
    """Whether no score has ever been entered on it."""
    return not any(player.scores for player in card.group) and not card.edits.exists()


def _open_to_manage(card_id: int, scorer: Scorer) -> Card:
    card = open_card(card_id, scorer)
    if not scorer.manages(card):
        raise PermissionDenied(_("Only a signed-in member of the group, or the committee, can do this."))
    return card


def _check(draft: Card) -> None:
    if problems := problems_with(draft, Club.current().today()):
        raise Refusal(*problems)


def _names(card: Card) -> list[str]:
    return [player.name for player in card.group]


def _why_scores_do_not_fit(card: Card, draft: Card) -> str:
    if not card.terms.pairing.one_ball:
        return _(
            "The card has each player's own scores, "
            "which do not say what one ball would have taken. Start a new card for that."
        )
    if not draft.terms.pairing.one_ball:
        return _(
            "The card has one score for each side, which does not say what each player took. Start a new card for that."
        )
    return _("The scores on the card were made by different teams. Start a new card for that.")


def _changes(card: Card, draft: Card) -> Iterator[Event]:
    for old, new in zip(card.group, draft.group, strict=True):
        yield from _player_changes(old, new)
    if card.terms != draft.terms:
        yield Event(
            kind=CardEventKind.TERMS_CHANGED, figures={"before": _as_figures(card), "after": _as_figures(draft)}
        )
    if card.own_system != draft.own_system:
        yield Event(kind=CardEventKind.SYSTEM_CHANGED, figures={"policy": draft.policy if draft.has_own_system else ""})
    if card.starting_hole != draft.starting_hole:
        holes = {"before": card.starting_hole, "after": draft.starting_hole}
        yield Event(kind=CardEventKind.STARTING_HOLE_CHANGED, figures=holes)


def _as_figures(card: Card) -> dict[str, object]:
    return asdict(card.terms) | {"options": card.options_text}


def _player_changes(old: Player, new: Player) -> Iterator[Event]:
    if old.name != new.name:
        yield Event(kind=CardEventKind.GUEST_RENAMED, names=[old.name, new.name])
    if old.gender != new.gender:
        yield Event(kind=CardEventKind.GENDER_CHANGED, names=[new.name])
    if old.tee_id != new.tee_id:
        tees = {
            "before": {"name": old.tee.name, "gender": old.tee.gender},
            "after": {"name": new.tee.name, "gender": new.tee.gender},
        }
        yield Event(kind=CardEventKind.TEE_CHANGED, names=[new.name], figures=tees)
    if (old.handicap, old.ball_handicap) != (new.handicap, new.ball_handicap):
        handicap = None if new.handicap is None else str(new.handicap)
        yield Event(kind=CardEventKind.HANDICAP_SET, names=[new.name], figures={"handicap": handicap})
