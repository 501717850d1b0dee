"""The admin's choice of what the club asks of a casual round."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_admin
from handicaps.forms.markers import MARKER_CHOICES, REGISTRATION_CHOICES, MarkerRulesForm
from handicaps.rules.regions import Region
from handicaps.services.effects import Snapshot
from handicaps.services.markers.club_rules import MarkerRules, RulesEffect, choose_marker_rules, effects_of_rules
from handicaps.services.regions import options_on
from handicaps.views.effects import effect_on_club
from handicaps.views.forecasts import confirmation, wants_form_again, wants_preview
from handicaps.views.settings import SettingsRow
from handicaps.working.steps import joined


@may_take_long(gettext_lazy("Markers and registration"))
def marker_rules(request: Request) -> HttpResponse:
    require_admin(request.user)
    current = MarkerRules.of(request.club)
    form = MarkerRulesForm(posted(request), current=current)
    if not form.is_valid() or wants_form_again(request):
        return render(request, "handicaps/markers/rules.html", {"form": form, "usual": _usual_choice(request)})
    if form.chosen == current:
        messages.info(request, _("Nothing changed, because those are the club's rules already."))
    elif wants_preview(request):
        effect = effects_of_rules(form.chosen)
        proposal = joined(rules_in_words(form.chosen), *_what_it_would_do(current, form.chosen, effect))
        heading, button = _("Change the rules for casual rounds?"), _("Save the rules")
        return confirmation(request, form, effect.movements, heading=heading, proposal=proposal, button=button)
    else:
        before = Snapshot()
        choose_marker_rules(rules=form.chosen, by=request.user)
        messages.success(
            request, joined(_("Saved."), rules_in_words(form.chosen), effect_on_club(before.handicaps_moved()))
        )
    return redirect("marker-rules")


def settings_row(request: Request) -> SettingsRow:
    return SettingsRow(_("Markers and registration"), rules_in_words(MarkerRules.of(request.club)), "marker-rules")


def _usual_choice(request: Request) -> str:
    """It is only said, and never chosen for the club."""
    region = options_on(request.club.today()).region
    if region is Region.STANDARD:
        return ""
    if region.wants_marker and region.wants_registration:
        return _("In your region, a casual round is usually registered first and signed by a marker.")
    if region.wants_marker:
        return _("In your region, a casual round is usually signed by a marker, but not registered.")
    if region.wants_registration:
        return _("In your region, a casual round is usually registered first.")
    return _("In your region, a casual round is usually neither registered nor signed.")


def rules_in_words(rules: MarkerRules) -> str:
    # Translators: each is a whole sentence without its full stop.
    return _("%(signing)s. %(registering)s.") % {
        "signing": MARKER_CHOICES[rules.marker],
        "registering": REGISTRATION_CHOICES[rules.registration],
    }


def _what_it_would_do(current: MarkerRules, chosen: MarkerRules, effect: RulesEffect) -> list[str]:
    sentences = []
    if chosen.marker > current.marker or chosen.registration > current.registration:
        sentences.append(_("The stricter rule is only for rounds that arrive from now on."))
    if chosen.registration and not current.registration:
        sentences.append(
            _("A game that is under way is registered. Anyone else out today must register before they post.")
        )
    if count := effect.rounds_released:
        words = ngettext(
            "%(count)s round that is waiting would count, and would still count if you changed back.",
            "%(count)s rounds that are waiting would count, and would still count if you changed back.",
            count,
        )
        sentences.append(words % {"count": count})
    if count := effect.registrations_cancelled:
        words = ngettext(
            "%(count)s registration that has no round would be cancelled.",
            "%(count)s registrations that have no round would be cancelled.",
            count,
        )
        sentences.append(words % {"count": count})
    return sentences
