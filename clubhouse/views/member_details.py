"""Getting in touch with a member, and changing their phone, category and national ID."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from clubhouse.forms.member_details import DetailsForm
from clubhouse.identity.forgotten import is_anonymised
from clubhouse.models import Member
from clubhouse.pages.parameters import member_or_404
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.services.contacts import change_details, contacts_among
from clubhouse.wording.lists import all_of


@never_cache
def contact(request: Request, member_id: int) -> HttpResponse:
    member = member_or_404(member_id)
    context = {
        "member": member,
        "contacts": contacts_among([member], reader=request.user, today=request.club.today()),
        "always_sees": request.user.always_sees_contact_of(member),
        "may_change": request.user.may_act_for(member) and not is_anonymised(member),
    }
    return render(request, "clubhouse/contact.html", context)


@never_cache
def details(request: Request, member_id: int) -> HttpResponse:
    member = member_or_404(member_id)
    is_own = member.pk == request.user.pk
    way_back = reverse("account") if is_own else reverse("member-contact", args=[member.pk])
    form = DetailsForm(posted(request), member=member, by=request.user)
    if form.is_valid():
        with refusals_on(form):
            if changed := change_details(member_id=member.pk, details=form.cleaned_data, by=request.user):
                labels = all_of(field.verbose_name for field in Member._meta.concrete_fields if field.name in changed)
                messages.success(request, _("Changed for %(name)s: %(details)s.") % {"name": member, "details": labels})
            else:
                messages.info(request, _("None of the details of %(name)s changed.") % {"name": member})
            return redirect(way_back)
    context = {"member": member, "form": form, "is_own": is_own, "way_back": way_back}
    return render(request, "clubhouse/member_details.html", context)
