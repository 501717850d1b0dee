"""Players' names by id, in order of surname. Building a `Member` for each would be most of the cost of a long page."""

from collections.abc import Iterable

from django.db.models import Count

from clubhouse.models import Member
from clubhouse.models.members import MemberQuerySet


def names_of(ids: Iterable[int | None]) -> dict[int, str]:
    members = Member.objects.filter(pk__in={each for each in ids if each})
    return _labels(members, Member.objects.filter(name_key__in=members.values("name_key")))


def _labels(members: MemberQuerySet, among: MemberQuerySet) -> dict[int, str]:
    """`among` holds everyone who may share a name with them. One pass over it is quicker than a look-up for each."""
    names = dict(members.order_by("surname_key", "id").values_list("pk", "name"))
    shared = among.values("name_key").annotate(many=Count("id")).filter(many__gt=1).values("name_key")
    namesakes = Member.objects.filter(name_key__in=shared).with_namesakes()
    return names | {member.pk: member.label for member in namesakes if member.pk in names}
