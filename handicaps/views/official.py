"""One member's official indexes: the list of them, and typing, correcting or removing one."""

from datetime import date

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubhouse.models import Member
from clubhouse.pages.parameters import member_or_404, page_of
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.rules.golf import show_handicap
from handicaps.forms.official import OfficialIndexForm
from handicaps.models import OfficialIndex, Rulebook
from handicaps.services.official_effects import IndexChanges
from handicaps.services.official_indexes import give_index, may_change, may_type_for, remove_index
from handicaps.services.playing_off import handicap_to_play_off, officials_in_force
from handicaps.services.records import club_system
from handicaps.working.official import cards_left_in_words, source_in_words
from handicaps.working.steps import joined

_INDEXES_A_PAGE = 30


def member_indexes(request: Request, member_id: int) -> HttpResponse:
    member, rules, today = member_or_404(member_id), Rulebook.current(), request.club.today()
    may_type = may_type_for(request.user, member, rules)
    if request.method == "POST" and not may_type:
        raise PermissionDenied(_("Only the committee can give an official index."))
    form = OfficialIndexForm(posted(request), today=today)
    if _save(request, form, member):
        return redirect("member-official-indexes", member_id)
    stored = OfficialIndex.objects.filter(member=member).select_related("by", "imported_in").order_by("-day")
    page = page_of(request, stored, _INDEXES_A_PAGE)
    context = {
        "member": member,
        "form": form if may_type else None,
        "rules": rules,
        "in_force": officials_in_force(today, [member.pk]).get(member.pk),
        "page": page,
        "lines": [(each, may_change(request.user, each, rules)) for each in page],
    }
    return render(request, "handicaps/official/member.html", context)


def correct_index(request: Request, member_id: int, index_id: int) -> HttpResponse:
    member = member_or_404(member_id)
    stored = get_object_or_404(OfficialIndex, member=member, pk=index_id)
    if not may_change(request.user, stored, Rulebook.current()):
        raise PermissionDenied(_("Only the committee can change this official index."))
    if "remove" in request.POST:
        with refusals_said(request):
            changes = remove_index(member=member, index_id=index_id, by=request.user)
            done = _("Removed: %(index)s.") % {"index": stored}
            messages.success(request, joined(done, _effect(member, changes, request.club.today())))
        return redirect("member-official-indexes", member_id)
    form = OfficialIndexForm(posted(request), today=request.club.today(), stored=stored)
    if _save(request, form, member, correcting=index_id):
        return redirect("member-official-indexes", member_id)
    return render(request, "handicaps/official/correct.html", {"member": member, "stored": stored, "form": form})


def _save(request: Request, form: OfficialIndexForm, member: Member, correcting: int | None = None) -> bool:
    """Save the form's index and say what it did. False leaves the form to be shown, with any errors."""
    if form.is_valid():
        with refusals_on(form):
            day, index = form.cleaned_data["date"], form.cleaned_data["index"]
            changes = give_index(member=member, day=day, index=index, by=request.user, correcting=correcting)
            if changes is None:
                messages.info(request, _("Nothing changed, because that is on record already."))
            else:
                done = _("Saved: %(index)s.") % {"index": OfficialIndex(day=day, index=index)}
                messages.success(request, joined(done, _effect(member, changes, request.club.today())))
            return True
    return False


def _effect(member: Member, changes: IndexChanges, today: date) -> str:
    if not Rulebook.current().plays_off_official:
        return _("The club always plays off its own figures, so no card or competition changes.")
    cards = changes.cards_left_as_they_are()
    return joined(_what_is_played_off(member, changes, today), cards_left_in_words(cards) if cards else "")


def _what_is_played_off(member: Member, changes: IndexChanges, today: date) -> str:
    now = handicap_to_play_off(member, today, club_system())
    if now.as_published is None:
        return _("Today %(name)s has no handicap to play off.") % {"name": member.name}
    before, after = (each.value if each else None for each in changes.on(today, member.pk))
    if before == after:
        words = _("Today %(name)s still plays off %(handicap)s (%(source)s).")
    else:
        words = _("Today %(name)s plays off %(handicap)s (%(source)s).")
    source = source_in_words(now.official, today)
    return words % {"name": member.name, "handicap": show_handicap(now.as_published), "source": source}
