"""A player's competition card, as "Log a round" sees it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.database.bulk import among
from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.submissions.stale_edits import fingerprint
from clubhouse.wording.lists import all_of
from handicaps.models import Round
from handicaps.models.rounds import CardOrigin
from handicaps.rules.layout import CoursePart
from handicaps.services.competition_cards import CardState, CompetitionCard
from handicaps.services.rounds import check_rights
from matches.models import Card, Edit, Player, Stage
from matches.rules.edits import EditOutcome
from matches.rules.game import Status, at
from matches.services import registrations
from matches.services.access import Scorer
from matches.services.four_balls import four_ball_score
from matches.services.posting import why_no_round
from matches.services.scoring import SentEdit, record_scores


class OwnCards:
    """How the handicaps app reaches match cards, which it may not import: see `CardKeeper`.

    A key is the id of a `Player`.
    """

    def origins(self, round_ids: Collection[int]) -> dict[int, CardOrigin]:
        players = Player.objects.filter(round__in=round_ids).select_related("card__stage__competition")
        return {player.round_id: _origin(player.card) for player in players if player.round_id}

    def competition_rounds(self, members: Sequence[Member]) -> Iterator[int]:
        players = Player.objects.filter(card__stage__isnull=False, round__member__in=among(each.pk for each in members))
        for posted, counts_instead in players.order_by().values_list("round", "round__copy_of"):
            yield counts_instead or posted

    def competition_cards(self, member: Member, days: Collection[date]) -> list[CompetitionCard]:
        stages = Stage.objects.filter(played_on__in=days, abandoned=False, competition__entries__member=member)
        later_rounds = Stage.objects.filter(competition=OuterRef("competition"), number__gt=1)
        found = list(
            stages.annotate(one_of_several=Exists(later_rounds))
            .select_related("competition", "tee")
            .order_by("played_on", "competition", "number")
        )
        groups = Card.objects.with_players().filter(stage__in=found, players__member=member)
        cards = {card.stage_id: card for card in groups}
        listed = (_competition_card(stage, cards.get(stage.pk), member, stage.one_of_several) for stage in found)
        return [card for card in listed if card]

    def fill_in(self, *, key: int, draft: Round, by: Member, submission: UUID) -> list[str]:
        check_rights(by, draft.member)
        card, player = _card_and_player(key, draft.member)
        edits = list(_edits_from_round(card, player, draft, phone=f"log-{submission.hex}"))
        receipt = record_scores(card_id=card.pk, edits=edits, scorer=Scorer(by))
        if receipt.refused:
            raise Refusal(*dict.fromkeys(receipt.refused.values()))
        outcomes = {sent.slot: receipt.stored[sent.token] for sent in edits if sent.field == Edit.Field.SCORES}
        return list(_outcome_in_words(*_card_and_player(key, draft.member), outcomes))

    @transaction.atomic
    def note_other_round(self, *, keys: Collection[int], round_id: int) -> None:
        for player in Player.objects.select_for_update(no_key=True).filter(pk__in=keys).order_by("pk"):
            if round_id not in player.other_rounds:
                player.other_rounds.append(round_id)
                player.save(update_fields=["other_rounds"])

    def has_begun(self, *, member_id: int, day: date, course_id: int) -> bool:
        return registrations.has_begun(member_id, day, course_id)

    def register_cards_of(self, *, day: date) -> None:
        registrations.register_cards_of(day)


def _origin(card: Card) -> CardOrigin:
    competition = card.competition
    if competition is None:
        return CardOrigin(str(card), card.get_absolute_url(), None)
    return CardOrigin(competition.name, card.get_absolute_url(), competition.pk, competition.get_absolute_url())


def _competition_card(stage: Stage, card: Card | None, member: Member, one_of_several: bool) -> CompetitionCard | None:
    competition, day, course_id = stage.competition, stage.played_on, stage.tee.course_id
    name = competition.name
    if one_of_several:
        name = _("%(competition)s, round %(number)s") % {"competition": name, "number": stage.number}
    if card is None:
        if competition.closed_at:
            return None
        return CompetitionCard(name, competition.get_absolute_url(), day, course_id, CardState.NOT_DRAWN)
    player = next(each for each in card.group if each.member_id == member.pk)
    if competition.closed_at:
        if player.round_digest:
            # The card has posted its round, so the handicaps app finds that round for itself.
            return None
        return CompetitionCard(name, card.get_absolute_url(), day, course_id, CardState.CLOSED)
    so_far = Round(member=member, played_on=day)
    so_far.put_on(player.tee, CoursePart(card.part), player.layout)
    _key, holder = _ball_of(card, player)
    so_far.scores = [at(holder.scores, slot) for slot in range(player.holes)]
    so_far.put_likely_scores(card.likely_scores_of(holder))
    so_far.holes_played = len([score for score in so_far.scores if score is not None])
    is_out = player.status in Status.absences()
    return CompetitionCard(name, card.get_absolute_url(), day, course_id, CardState.OPEN, player.pk, so_far, is_out)


def _card_and_player(key: int, member: Member) -> tuple[Card, Player]:
    card = Card.objects.with_players().filter(players__pk=key, players__member=member).first()
    if card is None:
        raise Refusal(_("The draw has changed, and that card is no longer theirs. Nothing is saved yet."))
    return card, next(player for player in card.group if player.pk == key)


def _ball_of(card: Card, player: Player) -> tuple[str, Player]:
    """The key of the player's ball, and whoever holds its scores."""
    return next((key, players[0]) for key, players in card.balls.items() if player in players)


def _edits_from_round(card: Card, player: Player, draft: Round, phone: str) -> Iterator[SentEdit]:
    """Each edit says that it saw a blank. So it fills a blank, and becomes a dispute where the card has a score."""
    ball, holder = _ball_of(card, player)
    first_slot = draft.first_hole - CoursePart(card.part).first_hole
    lists = {Edit.Field.SCORES: draft.scores, Edit.Field.PUTTS: draft.hole_putts}
    if ball in card.asked_for_likely_scores:
        lists[Edit.Field.LIKELY] = draft.likely_scores or []
    for field, values in lists.items():
        for slot, value in enumerate(values, first_slot):
            on_card = at(getattr(holder, field), slot)
            if 0 <= slot < player.holes and value not in (None, on_card):
                token = fingerprint((phone, ball, field, slot, value, on_card))
                yield SentEdit(token, ball, slot, field, value, None, phone, card.version, card.version)


def _outcome_in_words(card: Card, player: Player, outcomes: dict[int, str]) -> Iterator[str]:
    """`outcomes` has what became of each score, by slot."""
    competition = card.competition
    assert competition
    counts = Counter(outcomes.values())
    if applied := counts[EditOutcome.APPLIED]:
        words = ngettext(
            "%(count)s score went on the card for %(competition)s.",
            "%(count)s scores went on the card for %(competition)s.",
            applied,
        )
        yield words % {"competition": competition.name, "count": applied}
    elif not counts[EditOutcome.CONFLICT] and not counts[EditOutcome.LATE]:
        words = _("Nothing changed, because the card for %(competition)s has those scores already.")
        yield words % {"competition": competition.name}
    first_hole = CoursePart(card.part).first_hole
    holes = [first_hole + slot for slot, outcome in outcomes.items() if outcome == EditOutcome.CONFLICT]
    if holes:
        yield ngettext(
            "The card has a different score for hole %(holes)s. Both are kept, so choose the right one.",
            "The card has different scores for holes %(holes)s. Both are kept, so choose the right ones.",
            len(holes),
        ) % {"holes": all_of(holes)}
    if late := counts[EditOutcome.LATE]:
        yield ngettext(
            "The card is finished, so %(count)s score that it lacks is waiting to be accepted.",
            "The card is finished, so %(count)s scores that it lacks are waiting to be accepted.",
            late,
        ) % {"count": late}
    if not competition.counts_for_handicaps:
        yield _("This competition does not count for handicaps, so no round is posted.")
    elif player.status in (Status.NO_SHOW, Status.DISQUALIFIED):
        yield _(
            "The card has this golfer as a no-show or as disqualified, so the round goes on the handicap record "
            "only if the organiser allows it."
        )
    elif four_ball_score(card, player):
        yield _("If it is an exceptional four-ball score, it goes on the handicap record when the competition closes.")
    elif card.terms.pairing.one_ball or not late:
        if reason := why_no_round(card, player):
            yield reason
        else:
            yield _("The round goes on the handicap record when the organiser closes the competition.")
