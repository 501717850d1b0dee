"""Tags and filters that every template has without loading them."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from uuid import uuid4

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.templatetags import i18n
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from clubhouse import registry
from clubhouse.forms.base import OnceForm
from clubhouse.help import manual
from clubhouse.models import Member
from clubhouse.pages.member_page import member_page_context
from clubhouse.rules.golf import show_handicap
from clubhouse.wording import dates, lists
from clubhouse.wording.conventions import active_conventions
from clubhouse.wording.figures import with_sign
from clubhouse.wording.languages import ENGLISH
from clubhouse.wording.script_catalogue import catalogue_version

register = template.Library()
# The translation tags come with these, since a club's own settings module may list this library and not Django's.
register.tags.update(i18n.register.tags)


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """Django's tag, and with it the key that lets a form be acted on only once. So no form can be without one."""
    form = context.get("form")
    key = form["submission"].value() if isinstance(form, OnceForm) else None
    token = mark_safe(CsrfTokenNode().render(context))
    return format_html('{}<input type="hidden" name="submission" value="{}">', token, key or uuid4())


@register.filter
def handicap(value: Decimal | int | str | None, none: str = "–") -> str:
    return none if value is None or isinstance(value, str) else show_handicap(value)


@register.filter
def minus(value: object) -> str:
    """A figure with a true minus sign, or a dash for none."""
    return "–" if value in (None, "") else str(value).replace("-", "−")


@register.filter
def signed(value: Decimal | int) -> str:
    return with_sign(value)


@register.simple_tag
def page_language() -> str:
    """For `<html lang>`. A club that reads English may be anywhere, so no country is claimed for it."""
    language = get_language()
    return "en" if language in (ENGLISH, None) else language


@register.inclusion_tag("clubhouse/partials/script_words.html")
def script_words() -> dict[str, str]:
    """The scripts are written in English, so an English club's pages fetch no catalogue."""
    conventions = active_conventions()
    version = "" if conventions.language == ENGLISH else catalogue_version(conventions.language)
    return {"date_style": conventions.date_style, "catalogue_version": version}


@register.filter
def day(value: date | None, shape: str = "long") -> str:
    """A date in the club's style. `clubhouse/wording/dates.py` names the shapes."""
    return dates.day_name(value, shape) if value else ""


@register.filter
def clock(value: time | datetime | None) -> str:
    return dates.clock_time(value) if value else ""


@register.filter
def day_and_time(value: datetime | None, shape: str = "short") -> str:
    return dates.day_and_time(value, shape) if value else ""


@register.filter
def all_of(items: Iterable[object]) -> str:
    return lists.all_of(items) if items else ""


@register.simple_tag(takes_context=True)
def panel(context: template.Context, name: str, values: dict[str, Any]) -> SafeString:
    assert context.template
    with context.push(values):
        return mark_safe(context.template.engine.get_template(name).render(context))


@register.inclusion_tag("clubhouse/partials/member_head.html", takes_context=True)
def member_head(context: template.Context, member: Member) -> dict[str, Any]:
    """The title of one of a member's pages, with the way back to their main one."""
    return member_page_context(context["request"], member)


@register.inclusion_tag("clubhouse/partials/member_tools.html", takes_context=True)
def member_tools(context: template.Context, member: Member) -> dict[str, Any]:
    """Links to their other pages, which go below the answer."""
    return member_page_context(context["request"], member)


@register.inclusion_tag("clubhouse/partials/member_tabs.html", takes_context=True)
def member_tabs(context: template.Context, member: Member) -> dict[str, Any]:
    """For a page that does not place its own tools: the title, and whatever is needed to reach the other pages."""
    return member_page_context(context["request"], member)


@register.simple_tag(takes_context=True)
def export_url(context: template.Context, kind: str, query: Mapping[str, Any] | None = None, **options: Any) -> str:
    """Blank for a visitor who may not export it."""
    user = context["request"].user
    if not (user.is_authenticated and registry.kinds[kind].exported_by(user)):
        return ""
    return reverse("export", args=[kind], query={**(query or {}), **options})


@register.simple_tag(takes_context=True)
def import_url(context: template.Context, kind: str, **options: Any) -> str:
    """Blank for a visitor who may not import it."""
    user = context["request"].user
    if not (user.is_authenticated and registry.kinds[kind].imported_by(user)):
        return ""
    return reverse("import", args=[kind], query=options)


@register.simple_tag(takes_context=True)
def help_url(context: template.Context) -> str:
    """The part of the manual that explains this screen. An error page may have no route, and gets the contents."""
    route = getattr(context.get("request"), "resolver_match", None)
    topic = registry.help_topics.get(route.namespace or route.url_name) if route else None
    return manual.address_of(topic) if topic else reverse("help")
