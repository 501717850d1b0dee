"""The hourly look at the site's health. Admins are told of a trouble once, and again each week until it is mended."""

from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import task

from clubhouse.health.findings import look_at_everything, trouble_with_key
from clubhouse.health.models import HealthRecord
from clubhouse.models import Member, Notice
from clubhouse.registry.health import Finding, Trouble
from clubhouse.registry.notices import HEALTH, NoticeKind, Wording
from clubhouse.services.notices.telling import tell, withdraw

_RECORD = "watch"
_REMIND_AFTER = timedelta(days=7)
# A little under the time to the next look.
_TIME_TO_PASS = timedelta(minutes=50)
# With no look for this long, the site was off or its jobs had stopped.
_LONGEST_GAP = timedelta(hours=3)


@dataclass
class _Sighting:
    """One spell of a trouble. Its times are in ISO form, and `told_at` is blank until the admins are told."""

    first_seen: str
    told_at: str = ""
    is_reminder: bool = False
    cases: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Watch:
    """What the last look left. The times are None before the first."""

    began_at: datetime | None
    looked_at: datetime | None
    sightings: dict[str, _Sighting]

    @classmethod
    def read(cls) -> "Watch":
        record = HealthRecord.read(_RECORD)
        if not record:
            return cls(None, None, {})
        sightings = {key: _Sighting(**facts) for key, facts in record["troubles"].items()}
        return cls(datetime.fromisoformat(record["began_at"]), datetime.fromisoformat(record["looked_at"]), sightings)

    @property
    def has_stopped(self) -> bool:
        return self.looked_at is not None and timezone.now() - self.looked_at > _LONGEST_GAP

    @property
    def troubles_told(self) -> list[Trouble]:
        told = (trouble_with_key(key) for key, sighting in self.sightings.items() if sighting.told_at)
        return [trouble for trouble in told if trouble]


def _words(notice: Notice) -> Wording | None:
    trouble = trouble_with_key(notice.part)
    if trouble is None:
        return None
    title = str(trouble.title)
    if notice.facts["is_reminder"]:
        title = _("Still not mended: %(trouble)s") % {"trouble": title}
    return Wording(title, reverse("site-health"), str(trouble.advice))


SOMETHING_IS_WRONG = NoticeKind("health.trouble", HEALTH, _words)


# It is not in the backups' queue, so that it can report that one being stuck.
@task
def look_over_site() -> None:
    before, now = Watch.read(), timezone.now()
    sightings = {
        trouble.key: _sighting_of(trouble, part.finding, before)
        for part in look_at_everything()
        for trouble in part.finding.troubles
    }
    record = {
        # If the clock has been put back, the watch cannot have begun later than now.
        "began_at": min(before.began_at or now, now).isoformat(),
        "looked_at": now.isoformat(),
        "troubles": {key: asdict(sighting) for key, sighting in sightings.items()},
    }
    with transaction.atomic():
        _withdraw_all_but({key for key, sighting in sightings.items() if sighting.told_at})
        for key, sighting in sightings.items():
            if sighting.told_at:
                # Only those who have not had these facts are told, such as a new admin.
                facts = {"told_at": sighting.told_at, "is_reminder": sighting.is_reminder}
                tell(SOMETHING_IS_WRONG, Member.objects.admins(), part=key, facts=facts)
        HealthRecord.write(_RECORD, record)


def _sighting_of(trouble: Trouble, finding: Finding, before: Watch) -> _Sighting:
    now, cases = timezone.now(), sorted(finding.cases)
    earlier = before.sightings.get(trouble.key)
    if earlier is None or not earlier.told_at:
        first_seen = earlier.first_seen if earlier and not before.has_stopped else now.isoformat()
        may_yet_pass = trouble.may_pass and _time_since(first_seen) < _TIME_TO_PASS
        return _Sighting(first_seen, "" if may_yet_pass else now.isoformat(), cases=cases)
    if set(cases) - set(earlier.cases):
        return _Sighting(earlier.first_seen, now.isoformat(), cases=cases)
    if _time_since(earlier.told_at) >= _REMIND_AFTER:
        return _Sighting(earlier.first_seen, now.isoformat(), is_reminder=True, cases=cases)
    return _Sighting(earlier.first_seen, earlier.told_at, earlier.is_reminder, cases)


def _time_since(moment: str) -> timedelta:
    """A clock that is put back must not silence a trouble until it has caught up."""
    return abs(timezone.now() - datetime.fromisoformat(moment))


def _withdraw_all_but(keys: set[str]) -> None:
    """The notices themselves are asked, since a restore brings them back without this record."""
    told = Notice.objects.filter(kind=SOMETHING_IS_WRONG.name).values_list("part", flat=True)
    for key in set(told) - keys:
        withdraw(SOMETHING_IS_WRONG, part=key)


def look_after_failure(task_path: str) -> None:
    if task_path != look_over_site.module_path:
        look_over_site.enqueue()
