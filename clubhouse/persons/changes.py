"""Merging two records of one person, and anonymising one who has left."""

from collections import Counter
from contextlib import ExitStack

from django.db import transaction

from clubhouse.errors import Refusal
from clubhouse.models import Member, Role
from clubhouse.persons.mentions import admin_log_of, names_of, replace_mentions
from clubhouse.persons.parts import Cache, Erasure, Merge, Own, Relation, parts, relations
from clubhouse.rules.names import sign_in_name
from clubhouse.services.members import require_admin, save_members

# Where the kept record is blank, it takes the other's.
DETAILS = ("number", "email", "gender", "born", "starting_handicap")


def holdings(member: Member) -> Counter[str]:
    """How many rows of each sort are about them."""
    counts: Counter[str] = Counter()
    for relation in relations():
        if isinstance(relation.how, Own):
            counts[relation.how.file.replace("-", " ")] += relation.rows(member).count()
    return counts


def objections_to(kept: Member, gone: Member, by: Member) -> list[str]:
    if kept == gone:
        return ["Choose two different records."]
    own = ["You are signed in with the record that would go. Keep that one instead."] if gone == by else []
    return [*own, *(objection for part in parts() for objection in part.objections(kept, gone))]


@transaction.atomic
def merge_members(*, kept: Member, gone: Member, by: Member) -> list[str]:
    """Everything of `gone` becomes `kept`'s, and `gone` is deleted. Returns notes for the admin."""
    require_admin(by)
    if objections := objections_to(kept, gone, by):
        raise Refusal(*objections)
    merge = Merge(kept, gone, by)
    with ExitStack() as stack:
        for part in parts():
            stack.enter_context(part.merging(merge))
        kept, gone = _lock(kept, gone)
        # Somebody may have put both on one card before the locks were taken.
        if objections := objections_to(kept, gone, by):
            raise Refusal(*objections)
        replace_mentions(gone, [gone.name], kept.name, halves=False)
        for relation in relations():
            _move(relation, kept, gone)
        admin_log_of(gone).update(object_id=str(kept.pk))
        _combine(kept, gone)
        gone.delete()
        save_members([kept])
    return merge.notes


@transaction.atomic
def anonymise_member(*, member: Member, by: Member) -> list[str]:
    """Their scores and games stay, under a name that says nothing. Returns notes for the admin."""
    require_admin(by)
    if member == by:
        raise Refusal("You cannot anonymise yourself, so that the club always has an admin. Ask another admin.")
    erasure = Erasure(member)
    with ExitStack() as stack:
        for part in parts():
            stack.enter_context(part.anonymising(erasure))
        [member] = _lock(member)
        name = f"Former member {member.pk}"
        replace_mentions(member, names_of(member), name, halves=member.name != name)
        admin_log_of(member).delete()
        for relation in relations():
            if isinstance(relation.how, Own) and relation.how.private:
                relation.rows(member).delete()
        taken = set(Member.objects.exclude(pk=member.pk).values_list("username", flat=True))
        blank = Member(pk=member.pk, name=name, username=sign_in_name(name, taken), is_active=False)
        blank.starting_handicap, blank.born, blank.gender = member.starting_handicap, erasure.born, erasure.gender
        save_members([blank])
    return erasure.notes


def _lock(*members: Member) -> list[Member]:
    now = Member.objects.select_for_update().order_by("pk").in_bulk([member.pk for member in members])
    if len(now) < len(members):
        raise Refusal("That record has just been merged or deleted.")
    return [now[member.pk] for member in members]


def _move(relation: Relation, kept: Member, gone: Member) -> None:
    how, rows = relation.how, relation.rows(gone)
    if isinstance(how, Cache):
        rows.delete()
    elif isinstance(how, Own) and how.once_per is not None:
        for row in relation.rows(kept):
            rows.filter(**{name: getattr(row, name) for name in how.once_per}).delete()
    rows.update(**{relation.field: kept})


def _combine(kept: Member, gone: Member) -> None:
    for name in DETAILS:
        if getattr(kept, name) in (None, ""):
            setattr(kept, name, getattr(gone, name))
    if gone.has_usable_password() and not kept.has_usable_password():
        kept.username, kept.password, kept.last_login = gone.username, gone.password, gone.last_login
    if gone.is_active:
        kept.role = max(kept.role if kept.is_active else gone.role, gone.role, key=Role.values.index)
        kept.is_active = True
