"""A rating list: its table, its games and events, and its settings."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.forms import BoundField
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubhouse.models import Member
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import chosen, number_in, page_of
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_committee
from ratings.forms.lists import ListForm, StartForm
from ratings.models import Game, Player, RatingList
from ratings.models.lists import START_FIELDS
from ratings.services import lists
from ratings.services.names import names_of
from ratings.services.outcomes import ListChanges, tracking_changes
from ratings.services.standings import TREND_DAYS, ListStanding, standings
from ratings.systems.registry import DEFAULT_SYSTEM
from ratings.views.common import RATING_AGAIN, address_pattern, fetch, game_rows, list_context, says_if_deleted
from ratings.views.home import waiting_for
from ratings.views.outcome_messages import about_ratings, say

ROWS = 50
# A page number in an address is cut to this, so that the database can take its offset.
_LAST_PAGE = 10**6


@dataclass(frozen=True)
class _RankingRow:
    rank: int | None
    name: str
    address: str
    standing: ListStanding


def ratings(request: Request, list_id: int | None = None) -> HttpResponse:
    context = list_context(list_id, "ratings")
    if rating_list := context["rating_list"]:
        context |= _table(request, rating_list) | {"waiting": waiting_for(request.user).count()}
    return render(request, "ratings/list.html", context)


def _table(request: Request, rating_list: RatingList) -> dict[str, Any]:
    former = Member.objects.filter(is_active=False)
    listed = rating_list.players.exclude(member__in=former).order_by("-rating", "member")
    search = request.GET.get("q", "")[:100].strip()
    found = listed.filter(member__in=Member.objects.matching(search)) if search else listed
    page = page_of(request, found, ROWS)
    players = list(page)
    ranks = _ranks(players, listed)
    names, address = names_of(player.member_id for player in players), address_pattern("chess-player")
    rows = [
        _RankingRow(ranks.get(player.rating), names[player.member_id], address.format(player.member_id), standing)
        for player, standing in zip(players, standings(players, request.club.today()), strict=True)
    ]
    return {"page": page, "rows": rows, "search": search, "trend_days": TREND_DAYS}


def _ranks(shown: Sequence[Player], listed: QuerySet[Player]) -> dict[int, int]:
    """The rank of each rating that is shown. Equal ratings share a rank, which may begin on an earlier page."""
    if not shown:
        return {}
    # An unrated player is stored with a rating of 0, and has no rank.
    highest, lowest = shown[0].rating, max(shown[-1].rating, 1)
    above = listed.filter(rating__gt=highest).count()
    ratings_between = listed.filter(rating__range=(lowest, highest)).values_list("rating", flat=True)
    ranks: dict[int, int] = {}
    for rank, rating in enumerate(ratings_between, above + 1):
        ranks.setdefault(rating, rank)
    return ranks


def games(request: Request, list_id: int) -> HttpResponse:
    context = list_context(list_id, "games")
    all_games = context["rating_list"].games
    deleted = request.user.is_committee and "deleted" in request.GET
    found = all_games.filter(status=Game.Status.DELETED) if deleted else all_games.decided()
    found = found.newest_first().prefetch_related("event")
    number = min(number_in(request.GET.get("page")) or 1, _LAST_PAGE)
    # Counting a long history would be half of the page's time. One game more than a page says if another follows.
    shown = list(found[(number - 1) * ROWS : number * ROWS + 1])
    if not shown and number > 1:
        number, shown = 1, list(found[: ROWS + 1])
    context |= {"rows": game_rows(shown[:ROWS]), "number": number, "has_next": len(shown) > ROWS, "deleted": deleted}
    return render(request, "ratings/games.html", context)


def events(request: Request, list_id: int) -> HttpResponse:
    context = list_context(list_id, "events")
    context["page"] = page_of(request, context["rating_list"].events.all(), ROWS)
    return render(request, "ratings/events.html", context)


@may_take_long(RATING_AGAIN)
@says_if_deleted
def settings(request: Request, list_id: int | None = None) -> HttpResponse:
    require_committee(request.user)
    stored = RatingList(system=DEFAULT_SYSTEM) if list_id is None else fetch(request, RatingList.objects.all(), list_id)
    form = ListForm(posted(request), stored)
    if form.is_valid():
        with refusals_on(form):
            return redirect(_save_list(request, stored, form.draft()))
    may_delete = stored.pk and not stored.games.standing().exists() and not stored.events.exists()
    return render(request, "ratings/list_form.html", {"form": form, "stored": stored, "may_delete": may_delete})


def _save_list(request: Request, stored: RatingList, draft: RatingList) -> RatingList:
    with tracking_changes(stored.pk) if stored.pk else nullcontext(ListChanges()) as outcome:
        saved = lists.save_list(draft=draft, by=request.user)
    done = _("%(list)s is saved, on %(system)s.") % {"list": saved, "system": saved.definition.name}
    if stored.pk and stored.rules != saved.rules:
        say(request, done, about_ratings(outcome))
    elif stored.pk and stored.name == saved.name:
        messages.info(request, _("Nothing changed, because %(list)s already had those settings.") % {"list": saved})
    else:
        say(request, done)
    return saved


@require_POST
@says_if_deleted
def delete(request: Request, list_id: int) -> HttpResponse:
    rating_list = fetch(request, RatingList.objects.all(), list_id)
    with refusals_said(request):
        with tracking_changes(list_id) as outcome:
            lists.delete_list(list_id=list_id, by=request.user)
        ratings = about_ratings(outcome) if outcome.moves else ""
        say(request, _("%(list)s is deleted.") % {"list": rating_list}, ratings)
    return redirect("chess")


@may_take_long(RATING_AGAIN)
@says_if_deleted
def start(request: Request, list_id: int) -> HttpResponse:
    require_committee(request.user)
    rating_list = fetch(request, RatingList.objects.all(), list_id)
    member = chosen(Member.objects.with_namesakes(), request.GET.get("member"))
    form = StartForm(posted(request), rating_list.system, lists.start_of(list_id, member), ask_who=not member)
    if form.is_valid():
        who = member or get_object_or_404(Member, pk=form.cleaned_data["member"])
        with refusals_on(form):
            _save_start(request, list_id, who, form)
            return redirect("chess-start", list_id) if "another" in request.POST else redirect(rating_list)
    return render(request, "ratings/start.html", {"form": form, "rating_list": rating_list, "member": member})


def _save_start(request: Request, list_id: int, member: Member, form: StartForm) -> None:
    with tracking_changes(list_id) as outcome:
        before = lists.start_of(list_id, member)
        lists.set_start(list_id=list_id, member=member, start=form.start(), by=request.user, figures=form.figures())
        after = lists.start_of(list_id, member)
    changes = [
        _about_figure(form[name], getattr(before, name), getattr(after, name))
        for name in START_FIELDS
        if getattr(before, name) != getattr(after, name)
    ]
    if changes:
        saved = _("Saved for %(name)s.") % {"name": member}
        say(request, saved, *changes, about_ratings(outcome, first=[member.pk]))
    else:
        messages.info(request, _("Nothing changed, because no figure was new for %(name)s.") % {"name": member})


def _about_figure(box: BoundField, before: float | None, after: float | None) -> str:
    words = {"figure": box.label, "before": box.field.prepare_value(before), "after": box.field.prepare_value(after)}
    if before is None:
        return _("%(figure)s: %(after)s.") % words
    if after is None:
        return _("%(figure)s: %(before)s is cleared.") % words
    return _("%(figure)s: %(before)s to %(after)s.") % words
