from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from hashlib import file_digest
from html import unescape
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth import REDIRECT_FIELD_NAME, login
from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils.html import strip_tags
from django.utils.safestring import SafeData
from django.utils.translation import gettext as _

from clubhouse.models import Member
from clubhouse.signin import BACKEND
from clubhouse.submissions import receipts
from clubhouse.submissions.receipts import FormReceipt, KeptMessage, keyed_digest

# In the `META` of a request that a job makes on a browser's behalf. The browser's own has been through here already,
# and left a receipt that leads to the job's progress page.
MADE_AGAIN = "clubhouse.made_again"


@dataclass(frozen=True)
class _Submission:
    """A form on its way to its view. `name` is that of its receipt, and `values` stands for what was sent."""

    name: str
    values: str
    session_before: str | None


class OnceOnly:
    """This comes last, so that only the view's own answer is ever kept."""

    def __init__(self, get_response: Callable[[Any], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponseBase:
        request.receipt_to_keep = None
        request.held_until_answered = ExitStack()
        with request.held_until_answered:
            response = self.get_response(request)
            submission = request.receipt_to_keep
            if submission and MADE_AGAIN not in request.META:
                _keep_receipt(request, response, submission)
        if submission and MADE_AGAIN in request.META:
            # This comes after the page's lock is let go, as a repeat may be waiting for that with its receipt's lock.
            _replace_receipt(request, response, submission)
        return response

    def process_view(self, request: Any, *args: Any) -> HttpResponse | None:
        name = _receipt_name(request)
        if name is None:
            return None
        values = _values_sent(request)
        if MADE_AGAIN not in request.META:
            request.held_until_answered.enter_context(receipts.locked(name))
            if repeated := _answer_again(name, values, request, may_sign_in=True):
                return repeated
        if "seen" in request.POST:
            # Otherwise two people saving one page at the same instant could each find it unchanged.
            request.held_until_answered.enter_context(receipts.locked(keyed_digest(request.path)))
        request.receipt_to_keep = _Submission(name, values, request.session.session_key)
        return None


def answer_if_repeated(request: Any, *, may_sign_in: bool) -> HttpResponse | None:
    """For a request that is about to be turned away, perhaps only because its first copy changed the cookies.

    A request that failed the CSRF check may come from another site, so it must not sign anyone in.
    """
    name = _receipt_name(request)
    if name is None or MADE_AGAIN in request.META or not (receipts.folder() / name).exists():
        return None
    with receipts.locked(name):
        return _answer_again(name, _values_sent(request), request, may_sign_in=may_sign_in)


def _receipt_name(request: Any) -> str | None:
    """None where there is no key, as from a script. HTMX posts only to redraw a form."""
    if request.method != "POST" or request.htmx:
        return None
    try:
        UUID(request.POST.get("submission", ""))
    except ValueError:
        return None
    return keyed_digest(request.get_full_path(), request.POST["submission"])


def _values_sent(request: Any) -> str:
    values = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    files = [(name, [_file_in_brief(file) for file in sent]) for name, sent in request.FILES.lists()]
    return keyed_digest(values, files)


def _file_in_brief(file: Any) -> tuple[str, str]:
    digest = file_digest(file.file, "sha256").hexdigest()
    file.seek(0)
    return file.name, digest


def _replace_receipt(request: Any, response: HttpResponseBase, submission: _Submission) -> None:
    """Leave what the form would have left had it needed no job. So one that was refused can be sent again."""
    with receipts.locked(submission.name):
        earlier = receipts.read(submission.name)
        if earlier is None or earlier.values == submission.values:
            receipts.discard(submission.name)
            _keep_receipt(request, response, submission)


def _keep_receipt(request: Any, response: HttpResponseBase, submission: _Submission) -> None:
    if response.status_code not in (302, 303):
        return
    said = _waiting_messages(request)
    asks_to_sign_in = f"?{REDIRECT_FIELD_NAME}=" in response["Location"]
    if asks_to_sign_in or any(message.level >= messages.ERROR for message in said):
        # It was refused, and may be accepted another time.
        return
    session, member = request.session.session_key, request.user
    receipt = FormReceipt(response["Location"], said, keyed_digest(session), values=submission.values)
    if member.is_authenticated and session != submission.session_before:
        receipt = replace(receipt, member_id=member.pk, password=keyed_digest(member.password))
    receipts.keep(submission.name, receipt)


def _answer_again(name: str, values: str, request: Any, *, may_sign_in: bool) -> HttpResponse | None:
    receipt = receipts.read(name)
    if receipt is None or receipt.values != values:
        return None
    if not _resume_session(receipt, request, may_sign_in=may_sign_in):
        return None
    _repeat_messages(name, receipt, request)
    return HttpResponseRedirect(receipt.location)


def _resume_session(receipt: FormReceipt, request: Any, *, may_sign_in: bool) -> bool:
    """Says whether the request now belongs to whoever was given the first answer."""
    # Reading the user loads the session, which forgets a key that has been ended.
    signed_in_as = request.user.pk
    if receipt.session == keyed_digest(request.session.session_key):
        return True
    # A browser drops the answer to the first of two taps, and with it the cookie that signed it in.
    member = Member.objects.active().filter(pk=receipt.member_id).first() if receipt.member_id else None
    if not (may_sign_in and member and keyed_digest(member.password) == receipt.password):
        return False
    if signed_in_as != member.pk:
        login(request, member, BACKEND)
    return True


def _repeat_messages(name: str, receipt: FormReceipt, request: Any) -> None:
    if receipts.is_latest(name, receipt):
        said = receipt.messages
        notice = _("That form had been sent before, so nothing was done a second time.")
    else:
        # Someone who deletes, restores, goes Back and deletes again must not be told "deleted".
        said = []
        notice = _("That form had been sent before, so nothing was done this time. To send it afresh, reload its page.")
    waiting = _waiting_messages(request)
    for message in said:
        if message not in waiting:
            messages.add_message(request, message.level, message.words, message.tags)
    if notice not in [message.words for message in [*waiting, *said]]:
        messages.info(request, notice)


def _waiting_messages(request: Any) -> list[KeptMessage]:
    storage: Any = messages.get_messages(request)
    waiting = [KeptMessage(each.level, _as_text(each.message), each.extra_tags or "") for each in storage]
    # Reading them would otherwise count as showing them.
    storage.used = False
    return waiting


def _as_text(message: str) -> str:
    """Django admin's messages have links in them, and a receipt's are shown as plain text."""
    return unescape(strip_tags(message)) if isinstance(message, SafeData) else str(message)
