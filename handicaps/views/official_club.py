"""The whole club's official indexes: the committee's weekly page, and the admin's settings."""

from datetime import date

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Member
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_admin, require_committee
from clubhouse.tables.plans import PlannedMove
from handicaps.forms.official import OfficialRulesForm
from handicaps.models import Rulebook
from handicaps.services.official_indexes import choose_official_rules
from handicaps.services.playing_off import handicaps_on, officials_in_force
from handicaps.systems.policies import parse_policy
from handicaps.views.settings import SettingsRow
from handicaps.working.official import move_between
from handicaps.working.steps import joined

_STALE_A_PAGE = 50


def official_indexes(request: Request) -> HttpResponse:
    require_committee(request.user)
    today, rules = request.club.today(), Rulebook.current()
    members = list(Member.objects.active().listed())
    in_force = officials_in_force(today)
    with_one = [(member, in_force[member.pk]) for member in members if member.pk in in_force]
    stale = [(member, each) for member, each in with_one if each.days_old(today) > rules.official_stale_after]
    stale.sort(key=lambda line: line[1].day)
    context = {
        "rules": rules,
        "with_one": len(with_one),
        "without_one": len(members) - len(with_one),
        "latest": max((each.day for _member, each in with_one), default=None),
        "page": Paginator(stale, _STALE_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "handicaps/official/club.html", context)


def official_settings(request: Request) -> HttpResponse:
    require_admin(request.user)
    rules, today = Rulebook.current(), request.club.today()
    form = OfficialRulesForm(posted(request), rules=rules)
    moves = _moves_on_switching(rules, today)
    if form.is_valid():
        if set(form.changed_data) - {"seen"}:
            choose_official_rules(**form.choices, by=request.user)
            switched = _switched(len(moves)) if "plays_off" in form.changed_data else ""
            messages.success(request, joined(_("Saved."), _summary(Rulebook.current()), switched))
        else:
            messages.info(request, _("Nothing changed, because the settings were like that already."))
        return redirect("choose-system")
    context = {"form": form, "rules": rules, "count": len(moves), "moves": moves}
    return render(request, "handicaps/official/settings.html", context)


def _moves_on_switching(rules: Rulebook, today: date) -> list[PlannedMove]:
    """From the largest: whose handicap to play off would move, if the club chose the other figure."""
    in_force = officials_in_force(today)
    members = [member for member in Member.objects.active().listed() if member.pk in in_force]
    system = parse_policy(rules.policy)
    own = handicaps_on(members, today, system)
    moves = []
    for member in members:
        official = in_force[member.pk]
        before, after = (official, None) if rules.plays_off_official else (None, official)
        if own[member.pk] != official.value:
            moves.append(move_between(member.label, before, after, own[member.pk], system))
    return [move for _size, move in sorted(moves, key=lambda sized: -sized[0])]


def _switched(count: int) -> str:
    moved = ngettext(
        "%(count)s member now plays off another figure.", "%(count)s members now play off another figure.", count
    )
    return joined(moved % {"count": count}, _("Cards and competitions that have started keep their handicaps."))


def settings_row(request: Request) -> SettingsRow:
    return SettingsRow(_("Official indexes"), _summary(Rulebook.current()), "official-settings")


def _summary(rules: Rulebook) -> str:
    if rules.plays_off_official:
        played_off = ngettext(
            "An official index is played off where there is one, and is stale after %(count)s day.",
            "An official index is played off where there is one, and is stale after %(count)s days.",
            rules.official_stale_after,
        ) % {"count": rules.official_stale_after}
    else:
        played_off = _("The club always plays off its own figures.")
    typed_by = _("Members may type their own.") if rules.members_type_official else _("Only the committee gives them.")
    return joined(played_off, typed_by)
