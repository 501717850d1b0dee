"""Logging and correcting a round: the page, and the two fragments that HTMX keeps up to date."""

import re
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.forms import BoundField
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubhouse.errors import AlreadyUsed, Refusal
from clubhouse.models import Member
from clubhouse.pages.parameters import chosen
from clubhouse.pages.refusals import show_refusal
from clubhouse.pages.requests import Request, posted
from handicaps.forms import initial, questions
from handicaps.forms.entry import TEN_TO_SEVENTEEN, RoundEntryForm
from handicaps.forms.questions import NO_CARD, SAME_ROUND, WHICH_CARD, EntryQuestion
from handicaps.models import Attestation, Registration, Round
from handicaps.rules.card import gross
from handicaps.rules.layout import TeeLayout
from handicaps.rules.scoring import Hold
from handicaps.services import own_cards
from handicaps.services.arrivals import AlreadyHere, SameRoundAnswer, SameRoundChoice, log_round, save_correction
from handicaps.services.competition_cards import CardState, CompetitionCard
from handicaps.services.effects import Snapshot
from handicaps.services.markers.following import hold_if_saved
from handicaps.services.playing_off import official_to_play_off
from handicaps.services.preview import RoundPreview, preview
from handicaps.services.rounds import check_rights
from handicaps.views.cards import CardHalf, CardHole, sides
from handicaps.views.effects import effect_of_round, effect_on_member
from handicaps.working.checks import round_problems
from handicaps.working.markers import HOLD_REASONS
from handicaps.working.rounds import reason_not_counted
from handicaps.working.sameness import round_in_words
from handicaps.working.steps import joined

DRAFT_KEY = re.compile(r"[0-9]{1,30}")


def enter(request: Request, round_id: int | None = None) -> HttpResponse:
    form = _form(request, round_id)
    if form.stored and form.stored.deleted_at and not form.is_bound:
        messages.info(request, _("Restore this round before you correct it."))
        return redirect(form.stored)
    submitted = form.is_bound and "update" not in request.POST
    if submitted and form.card_was_stale:
        messages.info(request, _("The card now matches your choices. Check it, then post the round."))
        submitted = False
    question, answered = None, {}
    if submitted and form.is_valid():
        try:
            outcome = _act_on(request, form)
        except Refusal as refusal:
            if isinstance(refusal, AlreadyUsed):
                answered = _as_well_as_earlier(form)
            show_refusal(form, refusal)
            if form.stored:
                form.stored.refresh_from_db(fields=["deleted_at"])
                form.set_answer("changes_seen", str(form.stored.changes.count()))
        else:
            if isinstance(outcome, HttpResponse):
                return outcome
            question = outcome
    if submitted and form.answer(WHICH_CARD) == NO_CARD:
        answered[WHICH_CARD] = NO_CARD
    context = _context(request, form, show_errors=submitted) | {"question": question, "answered": answered}
    return render(request, "handicaps/entry.html", context | {"own_cards": [] if question else _own_cards(form)})


def _as_well_as_earlier(form: RoundEntryForm) -> dict[str, str]:
    """They are told that posting again adds this round as well, so they are not then asked about the first."""
    earlier = Round.objects.filter(submission=form.cleaned_data["submission"]).first()
    return (
        {SAME_ROUND: questions.write_answer(SameRoundAnswer(SameRoundChoice.ANOTHER_ROUND, earlier.pk))}
        if earlier
        else {}
    )


@require_POST
def card(request: Request, round_id: int | None = None) -> HttpResponse:
    form = _form(request, round_id)
    if "member" in form.fields and "member" in request.POST and "member_shown" not in request.POST:
        form.list_the_golfers()
    return render(
        request, "handicaps/partials/entry_redraw.html", _context(request, form) | {"own_cards": _own_cards(form)}
    )


@require_POST
def totals(request: Request, round_id: int | None = None) -> HttpResponse:
    return render(request, "handicaps/partials/entry_update.html", _context(request, _form(request, round_id)))


def _form(request: Request, round_id: int | None) -> RoundEntryForm:
    by, today = request.user, request.club.today()
    data = posted(request)
    if round_id is not None:
        stored = get_object_or_404(Round.with_deleted.select_related("member", "tee__course"), pk=round_id)
        check_rights(by, stored.member)
        return RoundEntryForm(data, by=by, today=today, initial=initial.for_correction(stored), stored=stored)
    golfer = chosen(Member.objects.all(), (data or request.GET).get("member"))
    if golfer:
        check_rights(by, golfer)
    # The page sets `follow` when the golfer is changed, so that the tee follows to that golfer's usual one.
    if data and golfer and data.get("follow"):
        data = data.copy()
        data["tee"] = initial.for_new_round(by, today, golfer)["tee"]
    start = initial.for_new_round(by, today, golfer) if data is None else {"member": golfer or by}
    own_registrations = Registration.objects.filter(member=by, day__lte=today)
    if data is None and (registered := chosen(own_registrations, request.GET.get("registration"))):
        start |= initial.for_registration(registered)
    return RoundEntryForm(data, by=by, today=today, initial=start)


def _own_cards(form: RoundEntryForm) -> list[CompetitionCard]:
    """The competition cards that the golfer may have come to fill in."""
    if form.stored or not form.golfer:
        return []
    cards = own_cards.cards_on(form.golfer, form.today)
    return [card for card in cards if card.so_far and card.so_far.holes_played < card.so_far.holes]


def _act_on(request: Request, form: RoundEntryForm) -> HttpResponse | EntryQuestion:
    """Save the round, or put it on a competition card, unless there is something to ask first."""
    cards = [] if form.stored else own_cards.cards_it_could_be(form.draft)
    which = form.answer(WHICH_CARD)
    card = next((each for each in cards if str(each.key) == which), None)
    if card:
        return _put_on_card(request, form, card)
    if cards and which != NO_CARD:
        return questions.which_card(form.draft, cards, for_someone_else=form.other_golfer is not None)
    try:
        saved, message = _correct(request, form, form.stored) if form.stored else _post(request, form)
    except AlreadyHere as asked:
        return questions.same_round(asked, labels=questions.labels_for_typed_round())
    if cards:
        own_cards.note_other_round(cards=cards, saved=saved)
    _say_it_is_saved(request, form, message)
    return redirect(saved.copy_of or saved)


def _say_it_is_saved(request: Request, form: RoundEntryForm, message: str) -> None:
    # The tags tell the page to forget its copy of what was typed.
    key = form.cleaned_data["draft_key"]
    messages.success(request, message, f"round-saved draft-{key}" if DRAFT_KEY.fullmatch(key) else "round-saved")


def _put_on_card(request: Request, form: RoundEntryForm, card: CompetitionCard) -> HttpResponse:
    assert card.so_far
    facts = {"competition": card.name, "total": form.draft.total, "round": round_in_words(card.so_far)}
    if form.draft.scores:
        submission = form.cleaned_data["submission"]
        said = own_cards.put_on_card(card=card, draft=form.draft, by=request.user, submission=submission)
        _say_it_is_saved(request, form, " ".join(said))
    elif card.so_far.holes_played == card.so_far.holes:
        words = _(
            "Nothing changed, because the card for the %(competition)s is filled in, with %(round)s. "
            "If your total of %(total)s is the right one, correct the holes on the card."
        )
        if card.so_far.gross == form.draft.total:
            words = _("Nothing changed, because the card for the %(competition)s has your %(total)s already.")
        _say_it_is_saved(request, form, words % facts)
    elif card.so_far.layout.rating.unrated:
        # This form lays out only tees that have a rating.
        words = _("Nothing is saved yet. Enter the holes that make up your %(total)s here, on the competition's card.")
        messages.info(request, words % facts)
    else:
        words = _(
            "Nothing is saved yet. The card for the %(competition)s needs a score for each hole, "
            "so enter the holes that make up your %(total)s."
        )
        messages.info(request, words % facts)
        context = _context(request, form.by_hole_on(card.so_far)) | {"answered": {WHICH_CARD: card.key}}
        return render(request, "handicaps/entry.html", context)
    return redirect(card.url)


def _post(request: Request, form: RoundEntryForm) -> tuple[Round, str]:
    before = Snapshot([form.draft.member_id])
    saved = log_round(
        draft=form.draft,
        by=request.user,
        submission=form.cleaned_data["submission"],
        answer=questions.read_answer(form.answer(SAME_ROUND)),
    )
    if saved.copy_of:
        return saved, _("Nothing changed, because the round was on the record already. It counts once.")
    if saved is not form.draft:
        return saved, _("The round is posted. It arrived twice, and is on the record once.")
    done = _("The round is posted for %(name)s.") if form.other_golfer else _("The round is posted.")
    sentences = [done % {"name": saved.member}, _in_place_of_another(form, saved), effect_of_round(before, saved)]
    sentences.append(_still_to_be_signed(saved))
    sentences += map(_why_not_on_card, own_cards.cards_out_of_reach(saved))
    return saved, joined(*sentences)


def _in_place_of_another(form: RoundEntryForm, saved: Round) -> str:
    answer = questions.read_answer(form.answer(SAME_ROUND))
    if answer and Round.with_deleted.filter(pk=answer.about, copy_of=saved).exists():
        return _("It counts in place of the one that was there, which is under “Deleted rounds”.")
    return ""


def _why_not_on_card(card: CompetitionCard) -> str:
    if card.state is CardState.CLOSED:
        words = _("The %(competition)s is closed, so this is not in its result. If it should be, tell the organiser.")
    else:
        words = _(
            "It is not in the %(competition)s, which has drawn no card for this golfer yet. "
            "If it should be, give the scores to the organiser, and the round will still count once."
        )
    return words % {"competition": card.name}


def _correct(request: Request, form: RoundEntryForm, stored: Round) -> tuple[Round, str]:
    before, changes_before = Snapshot([stored.member_id, form.draft.member_id]), stored.changes.count()
    saved = save_correction(
        round_id=stored.pk,
        draft=form.draft,
        by=request.user,
        changes_seen=form.cleaned_data["changes_seen"],
        restore="restore" in request.POST,
        answer=questions.read_answer(form.answer(SAME_ROUND)),
    )
    if saved.copy_of:
        done = _("The round counts once. The one that you corrected is under “Deleted rounds”.")
        return saved, f"{done} {effect_on_member(before, stored.member, stored.played_on)}"
    if saved.changes.count() == changes_before:
        return saved, _("Nothing changed, because nothing was different. The round is saved as it was.")
    done = _("The round is restored and saved.") if stored.deleted_at else _("The round is saved.")
    effect = effect_of_round(before, saved)
    if saved.member_id != stored.member_id:
        effect = _(
            "It is on the record of %(golfer)s. %(effect)s It has left that of %(former)s. %(former_effect)s"
        ) % {
            "golfer": saved.member,
            "effect": effect,
            "former": stored.member,
            "former_effect": effect_on_member(before, stored.member, stored.played_on),
        }
    return saved, joined(done, _in_place_of_another(form, saved), effect, _still_to_be_signed(saved))


def _still_to_be_signed(saved: Round) -> str:
    """One that is held has said so already, as the reason why it does not count."""
    if saved.hold is None and Attestation.objects.unsigned().filter(round=saved).exists():
        return _("It still needs a marker's signature.")
    return ""


@dataclass(frozen=True)
class _HoleBoxes:
    """A hole, with the form's two boxes for it."""

    hole: CardHole
    score: BoundField
    putts: BoundField


@dataclass(frozen=True)
class _HalfToFill:
    totals: CardHalf
    boxes: list[_HoleBoxes]


def _context(request: Request, form: RoundEntryForm, *, show_errors: bool = False) -> dict[str, Any]:
    if not show_errors:
        form.hide_errors()
    draft, figures = form.as_far_as_typed(), None
    if draft and not any(round_problems(draft.played(), draft.first_hole)):
        unfinished = form.by_hole and draft.holes_played < draft.holes and form.extent != TEN_TO_SEVENTEEN
        figures = preview(draft, unfinished=unfinished)
    args = [form.stored.pk] if form.stored else []
    context: dict[str, Any] = {
        "form": form,
        "draft": draft,
        "preview": figures,
        "reason": reason_not_counted(figures.finished, figures.system) if figures else "",
        "official": official_to_play_off(form.golfer, form.today) if figures and form.golfer else None,
        "card_url": reverse("entry-card", args=args),
        "totals_url": reverse("entry-totals", args=args),
    }
    if (
        draft
        and figures
        and not context["reason"]
        and (request.club.uses_markers or (form.stored and form.stored.hold))
    ):
        hold = hold_if_saved(draft, request.club, request.user)
        context["wants_signature"] = hold is Hold.UNSIGNED
        if hold and hold is not Hold.UNSIGNED:
            context["reason"] = HOLD_REASONS[hold]
    if form.layout and form.by_hole:
        context |= _card_context(form, form.layout, figures)
    return context


def _card_context(form: RoundEntryForm, layout: TeeLayout, figures: RoundPreview | None) -> dict[str, Any]:
    scores = tuple(form.typed(f"h{number}") for number in form.numbers)
    counted, likely = (figures.so_far.adjusted.counted, figures.so_far.played.likely_scores) if figures else ((), ())
    halves = sides(layout, form.numbers[0], scores, counted=counted, likely_scores=likely)
    return {
        "halves": [_HalfToFill(half, [_boxes_for(form, hole) for hole in half.cells]) for half in halves],
        "gross": gross(scores),
        "holed": sum(half.holed for half in halves),
        "pick_ups": sum(half.pick_ups for half in halves),
        "to_par": sum(score - par for score, par in zip(scores, layout.pars, strict=True) if score),
    }


def _boxes_for(form: RoundEntryForm, hole: CardHole) -> _HoleBoxes:
    return _HoleBoxes(hole, score=form[f"h{hole.number}"], putts=form[f"p{hole.number}"])
