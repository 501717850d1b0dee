"""A weekly digest in words. Each of its lines is worded as a notice is, from its record as that stands now."""

from dataclasses import dataclass
from datetime import date

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse import registry
from clubhouse.models import Club, Notice
from clubhouse.registry.digest import HEADINGS, Week
from clubhouse.registry.notices import DIGEST, NoticeKind, Wording
from clubhouse.services.notices.words import in_words
from clubhouse.wording.dates import day_name


@dataclass(frozen=True)
class DigestSection:
    """`left_out` is how many more lines there were than a digest has room for."""

    heading: str
    lines: list[Wording]
    left_out: int

    @property
    def left_out_in_words(self) -> str:
        return ngettext("And %(count)s more.", "And %(count)s more.", self.left_out) % {"count": self.left_out}


def sections_of(digest: Notice, club: Club) -> list[DigestSection]:
    """Those that still have something to say."""
    parts = {name: part for name, part in registry.digest_parts.items() if club.plays(part.sport)}
    kinds = {name: NoticeKind(name, DIGEST, part.words, part.records) for name, part in parts.items()}
    drafts = [
        Notice(
            member_id=digest.member_id,
            kind=line["part"],
            model=line["model"],
            record_id=line["record_id"],
            facts=line["facts"],
        )
        for line in digest.facts["lines"]
    ]
    worded = in_words(drafts, kinds)
    sections = []
    for section, heading in HEADINGS.items():
        names = {name for name, part in parts.items() if part.section is section}
        if lines := [each.wording for each in worded if each.kind.name in names]:
            left_out = sum(digest.facts["left_out"].get(name, 0) for name in names)
            sections.append(DigestSection(str(heading), lines, left_out))
    return sections


def days_of(digest: Notice) -> str:
    week = Week(date.fromisoformat(digest.part))
    days = {"first": day_name(week.first_day, "no-year"), "last": day_name(week.last_day, "no-year")}
    return pgettext("a run of days", "%(first)s to %(last)s") % days


def _in_a_list(digest: Notice) -> Wording:
    names = {line["part"] for line in digest.facts["lines"]}
    sections = {part.section for name, part in registry.digest_parts.items() if name in names}
    headings = " · ".join(str(heading) for section, heading in HEADINGS.items() if section in sections)
    title = _("Your week, %(days)s") % {"days": days_of(digest)}
    return Wording(title, reverse("digest", args=[digest.pk]), headings)


def _email_text(digest: Notice, site: str) -> str:
    blocks = []
    for section in sections_of(digest, Club.current()):
        blocks.append(f"{section.heading}\n{'=' * len(section.heading)}")
        blocks += ["\n".join(filter(None, [line.title, line.detail, site + line.address])) for line in section.lines]
        if section.left_out:
            blocks.append(section.left_out_in_words)
    return "\n\n".join(blocks)


WEEKLY_DIGEST = NoticeKind("clubhouse.digest", DIGEST, _in_a_list, email_text=_email_text)
