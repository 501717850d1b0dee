"""The address in every email's `List-Unsubscribe` header and last line (RFC 8058)."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from clubhouse.pages.requests import Request
from clubhouse.services.notices.unsubscribing import subscription_for


@login_not_required
@csrf_exempt
@never_cache
def unsubscribe(request: Request, key: str) -> HttpResponse:
    """A mail program posts here with no cookie, so the key is the only proof. A virus scanner's GET changes nothing."""
    subscription = subscription_for(key)
    if subscription is None:
        return render(request, "clubhouse/notices/unsubscribe_link_off.html", status=404)
    if request.method == "POST":
        button = request.POST.get("button")
        if button == "undo":
            subscription.resume()
        else:
            subscription.stop()
        # The standard forbids a redirect in answer to a mail program.
        if button:
            return redirect("unsubscribe", key)
    topic = subscription.topic.label_at(request.club) if subscription.topic else ""
    context = {"topic": topic, "is_stopped": subscription.is_stopped()}
    return render(request, "clubhouse/notices/unsubscribe.html", context)
