"""Whom each waiting request to join may mean. Only admins are shown any of this."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from clubhouse.identity.register import MemberRegister
from clubhouse.identity.sameness import Person
from clubhouse.models import JoinRequest, Member, Role
from clubhouse.rules.names import fold
from clubhouse.rules.sameness import Sameness


def can_be_claimed(member: Member) -> bool:
    return member.is_active and not member.has_usable_password()


@dataclass
class Applicant:
    """A request, with the `members` who it may be, and the `rivals`: other requests that may be for the same person."""

    request: JoinRequest
    members: list[Member] = field(default_factory=list)
    rivals: list[JoinRequest] = field(default_factory=list)
    is_only_alike: bool = False
    was_anonymised: bool = False

    @property
    def member(self) -> Member | None:
        """Of a request that is plain. None then means somebody new."""
        return self.members[0] if self.members else None

    @property
    def is_plain(self) -> bool:
        """There is one thing that approving it could mean, and that gives no role."""
        if self.rivals or self.is_only_alike or self.was_anonymised or len(self.members) > 1:
            return False
        return self.member is None or (can_be_claimed(self.member) and self.member.role == Role.MEMBER)


def applicants(requests: Sequence[JoinRequest]) -> list[Applicant]:
    if not requests:
        return []
    register = MemberRegister()
    # Each request stands in the register as an unsaved member, so that requests are compared as members are.
    stand_ins = [Member(name=request.name, name_key=fold(request.name)) for request in requests]
    request_of = {id(stand_in): request for stand_in, request in zip(stand_ins, requests, strict=True)}
    for stand_in in stand_ins:
        register.add(stand_in)

    found = []
    asking_for: dict[int, list[JoinRequest]] = defaultdict(list)
    for request in requests:
        applicant = Applicant(request, was_anonymised=bool(register.forgotten.called(request.name)))
        for member, verdict in register.already_here(Person(request.name, email=request.email)):
            if member.pk:
                applicant.members.append(member)
                applicant.is_only_alike |= verdict.sameness is not Sameness.SAME
                asking_for[member.pk].append(request)
            else:
                applicant.rivals.append(request_of[id(member)])
        found.append(applicant)

    for applicant in found:
        rivals = [*applicant.rivals, *(other for member in applicant.members for other in asking_for[member.pk])]
        applicant.rivals = [other for other in dict.fromkeys(rivals) if other != applicant.request]
    return found
