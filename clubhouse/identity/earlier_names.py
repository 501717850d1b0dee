"""What is kept of a member's earlier names and details when they are changed, merged or anonymised."""

from collections import defaultdict
from collections.abc import Collection

from clubhouse.identity.forgotten import TELLING, erase_from_file_names, is_anonymised, remember_unreadably
from clubhouse.identity.sameness import detail_key
from clubhouse.models import Import, Member, OtherMemberName, OtherName, StatedDetails
from clubhouse.rules.written_names import name_key

# In a merge, the kept record takes any of these that it lacks from the other.
DETAILS = ("number", "email", "gender", "born", "starting_handicap", "phone", "category", "national_id")


def earlier_name(
    member: Member, *, name: str, number: str, imported_in: Import | None = None
) -> OtherMemberName | None:
    """Unsaved. `name` and `number` are what they had, and it is None unless one of those has been replaced."""
    if name_key(name) == name_key(member.name) or is_anonymised(Member(pk=member.pk, name=name)):
        name = ""
    if detail_key("number", number) == detail_key("number", member.number):
        number = ""
    if not name and not number:
        return None
    origin = OtherName.Origin.CHANGE
    return OtherMemberName(member=member, name=name, number=number, origin=origin, imported_in=imported_in)


def remember_merged(joined: Member, gone: Member) -> None:
    """Even a name that they share is kept: a list that has both records then has two rows for the one member."""
    if not is_anonymised(gone):
        number = "" if gone.number == joined.number else gone.number
        OtherMemberName.objects.create(member=joined, name=gone.name, number=number, origin=OtherName.Origin.MERGE)
    held = {name: getattr(gone, name) for name in (*DETAILS, "username")}
    details = {name: str(value) for name, value in held.items() if value not in (None, "")}
    StatedDetails.objects.create(member=joined, details=details)


def other_names_of(member: Member) -> set[str]:
    return {other.name for other in member.other_names.all() if other.name and not other.is_denial}


def forget(member: Member, names: Collection[str]) -> None:
    """Keep only digests of these names and of their details. The caller erases the member's own rows."""
    details: dict[str, set[str]] = defaultdict(set)
    stated = [
        {name: getattr(member, name) for name in TELLING},
        *StatedDetails.objects.filter(member=member).values_list("details", flat=True),
        *member.other_names.values("number"),
    ]
    for each in stated:
        for name in TELLING:
            if each.get(name):
                details[name].add(detail_key(name, each[name]))
    remember_unreadably(member, names, details)
    erase_from_file_names(names)
    keys = {name_key(name) for name in names}
    denials = OtherMemberName.objects.filter(origin=OtherName.Origin.NOT_THIS)
    denials.filter(pk__in=[each.pk for each in denials if name_key(each.name) in keys]).delete()
