"""Setting a game up, changing it, and sharing it."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from clubhouse.identity.guests import guests_who_may_be_members
from clubhouse.pages.parameters import number_in
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_admin
from clubhouse.wording.lists import all_of
from handicaps.forms.fields import tees_on_offer
from handicaps.forms.initial import usual_tee
from matches.forms.game import GameForm
from matches.forms.last_game import LastGame, last_game_of
from matches.forms.rules import MatchRulesForm
from matches.forms.terms import initial_for, terms_of
from matches.models import Card
from matches.rules.formats import Format
from matches.rules.game import Status
from matches.services import cards
from matches.services.access import Scorer
from matches.views.access import card_view
from matches.views.links import link_of
from matches.views.new_course import CourseStep, course_step
from matches.working.line_up import sides_in_brief
from matches.working.own_systems import with_own_system
from matches.working.scorecard import Scorecard
from matches.working.terms import terms_in_words

_EVERY_FOLD = ("players", "course", "terms")


def new_card(request: Request) -> HttpResponse:
    me, today = request.user, request.club.today()
    course = course_step(request)
    tee = usual_tee(me, tees_on_offer(even_unrated=True))
    if tee is None:
        return render(request, "matches/setup.html", {"course": course})
    if course.chosen and "course" not in request.POST:
        # It is the club's first course, so there was no game form to keep.
        return redirect("new-card")
    initial = {"course": str(tee.course_id), "player_1": str(me.pk), "format": Format.STABLEFORD.value}
    last = last_game_of(me, today) if request.method == "GET" and "afresh" not in request.GET else None
    if last:
        initial |= last.answers
    form = GameForm(_answers(request, course), today=today, initial=initial)
    if course.was_taken:
        form.hide_errors()
        return _setup_page(request, form, [], course)
    if _is_ready_to_save(request, form):
        with refusals_on(form):
            card = cards.start_card(draft=form.draft, by=me, submission=form.cleaned_data["submission"])
            for words in guests_who_may_be_members(player.guest_name for player in form.draft.group):
                messages.warning(request, words)
            return redirect(card)
    if form.is_bound:
        return _setup_page(request, form, _EVERY_FOLD, course)
    return _setup_page(request, form, [] if last else ["players"], course, last)


def _answers(request: Request, course: CourseStep) -> QueryDict | None:
    """What was sent, but on the course that has just been added or picked."""
    if not course.chosen:
        return posted(request)
    answers = request.POST.copy()
    answers["course"] = str(course.chosen)
    return answers


@card_view(writes=True)
def change(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    if card.competition:
        return redirect(card.competition)
    form = GameForm(
        posted(request),
        today=request.club.today(),
        initial=initial_for(card) | {"seen": cards.digest_of(card)},
        stored=card,
    )
    if _is_ready_to_save(request, form):
        with refusals_on(form):
            if not cards.change_game(card_id=card.pk, draft=form.draft, seen=form.cleaned_data["seen"], scorer=scorer):
                messages.info(request, _("Nothing changed, because the game is as it was."))
            elif any(player.has_scores for player in card.group):
                messages.success(request, _("The game is worked out again from the same scores."))
            else:
                messages.success(request, _("The game is changed."))
            return redirect(f"{card.get_absolute_url()}?show=current")
    return _setup_page(request, form, _EVERY_FOLD if form.is_bound else ["terms"])


def _is_ready_to_save(request: Request, form: GameForm) -> bool:
    """The form is also sent just to be laid out again for its latest choices, and then shows no errors."""
    if not form.is_bound or request.htmx or "update" in request.POST:
        form.hide_errors()
        return False
    # Without JavaScript, one choice can rule out another that was made on the same page.
    if form.dropped:
        form.hide_errors()
        words = ngettext(
            "This choice does not fit the rest: %(labels)s. Check it, and send the form again.",
            "These choices do not fit the rest: %(labels)s. Check them, and send the form again.",
            len(form.dropped),
        )
        messages.info(request, words % {"labels": all_of(form.dropped)})
        return False
    return form.is_valid()


def _setup_page(
    request: Request,
    form: GameForm,
    unfolded: Sequence[str],
    course: CourseStep | None = None,
    last: LastGame | None = None,
) -> HttpResponse:
    """`unfolded` names the folds that are open."""
    if course and (request.htmx or course.form.is_begun or course.form.errors):
        unfolded = [*unfolded, "course", "new course"]
    draft = form.as_far_as_typed()
    scorecard = Scorecard(draft) if draft and not cards.problems_with(draft, form.today) else None
    context = {
        "form": form,
        "card": form.stored,
        "draft": draft,
        "scorecard": scorecard,
        "sides": sides_in_brief(scorecard.card, scorecard.result) if scorecard else [],
        "terms": with_own_system(terms_in_words(terms_of(form, form.options)), form.own_system_so_far()),
        "unfolded": unfolded,
        "course": course,
        "last": last,
    }
    return render(request, "matches/partials/setup_fields.html" if request.htmx else "matches/setup.html", context)


@card_view(writes=True)
@never_cache
def share(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    if request.method == "POST":
        revoke = "revoke" in request.POST
        had_link = cards.replace_link(card_id=card.pk, scorer=scorer, revoke=revoke)
        if revoke and had_link:
            messages.success(request, _("The link is off. Phones that used it can send no more scores."))
        elif revoke:
            messages.info(request, _("Nothing changed, because the link was already off."))
        elif had_link:
            messages.success(request, _("The card has a new link, and the one before it has stopped working."))
        else:
            messages.success(request, _("The card has a new link."))
        return redirect("share-card", card.pk)
    return render(
        request, "matches/share.html", {"card": card, "manages": scorer.manages(card), **link_of(request, card)}
    )


@card_view(writes=True)
def concede(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    if request.method != "POST":
        conceded = any(player.status == Status.CONCEDED for player in card.group)
        context = {"card": card, "scorecard": Scorecard(card), "conceded": conceded}
        return render(request, "matches/concede.html", context)
    with refusals_said(request):
        cards.concede(card_id=card.pk, side=number_in(request.POST.get("side")), scorer=scorer)
    return redirect(f"{card.get_absolute_url()}?show=current")


@card_view(writes=True)
@require_POST
def discard(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    with refusals_said(request):
        cards.discard_card(card_id=card.pk, scorer=scorer)
        messages.success(request, _("The empty card is discarded."))
        return redirect("cards")
    return redirect(card)


def match_rules(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = MatchRulesForm(posted(request))
    if form.is_valid():
        form.save()
        if not form.has_changed():
            messages.info(request, _("Nothing changed, because that was already the club's rule."))
        elif form.cleaned_data["match_play_counts"]:
            messages.success(request, _("Match play counts for handicaps, on cards finished from now on."))
        else:
            messages.success(request, _("Match play does not count for handicaps, on cards finished from now on."))
        return redirect("account")
    return render(request, "matches/rules.html", {"form": form})
