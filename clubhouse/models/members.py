from typing import Any, ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from clubhouse.models.fields import NameKey, SurnameKey
from clubhouse.models.imports import imported_in_field
from clubhouse.rules.golf import HIGHEST_HANDICAP, LOWEST_HANDICAP
from clubhouse.rules.names import fold

LONGEST_PHONE, LONGEST_CATEGORY = 40, 50
_MOST_WORDS_SEARCHED = 10


class Role(models.TextChoices):
    MEMBER = "member", pgettext_lazy("role", "Member")
    COMMITTEE = "committee", pgettext_lazy("role", "Committee")
    ADMIN = "admin", pgettext_lazy("role", "Admin")


class Gender(models.TextChoices):
    MALE = "M", _("Male")
    FEMALE = "F", _("Female")


class ContactAudience(models.TextChoices):
    """Who may see a member's phone and email, from the most people to the fewest."""

    OPPONENTS = "opponents", _("The committee, and a current opponent")
    COMMITTEE = "committee", _("Only the committee")
    ADMINS = "admins", _("Only the club's admins")


class MemberQuerySet(models.QuerySet["Member"]):
    def active(self) -> Self:
        return self.filter(is_active=True)

    def admins(self) -> Self:
        return self.active().filter(role=Role.ADMIN)

    def known_as(self, typed: str) -> Self:
        # All three are compared folded, as the throttle counts them.
        key = fold(typed)
        return self.active().filter(Q(username__iexact=key) | Q(name_key=key) | Q(email__iexact=key))

    def matching(self, search: str) -> Self:
        found = self
        for word in fold(search).replace(",", " ").split()[:_MOST_WORDS_SEARCHED]:
            found = found.filter(Q(name_key__contains=word) | Q(number__iexact=word))
        return found

    def listed(self) -> Self:
        """In the order, and with the labels, that a list to choose from needs."""
        return self.with_namesakes().order_by("surname_key", "id")

    def with_namesakes(self) -> Self:
        """So that `Member.label` needs no query of its own."""
        others = Member.objects.filter(name_key=OuterRef("name_key")).exclude(pk=OuterRef("pk"))
        return self.annotate(has_namesake=Exists(others))


class BaseMemberManager(BaseUserManager["Member"]):
    """The methods that Django's own commands expect of a user model."""

    def create_user(self, username: str, email: str = "", password: str | None = None, **fields: Any) -> "Member":
        member = self.model(username=username, email=email or "", **{"name": username, **fields})
        member.set_password(password)
        member.save(using=self._db)
        return member

    def create_superuser(self, username: str, email: str = "", password: str | None = None, **fields: Any) -> "Member":
        return self.create_user(username, email, password, role=Role.ADMIN, **fields)

    def get_by_natural_key(self, username: str | None) -> "Member":
        return self.get(username__iexact=username)


MemberManager = BaseMemberManager.from_queryset(MemberQuerySet)


class Member(AbstractBaseUser):
    """Anyone in the club, whether or not they ever sign in. Names and emails need not be unique."""

    name = models.CharField(_("full name"), max_length=100)
    name_key = NameKey(db_index=True)
    surname_key = SurnameKey(db_index=True)
    number = models.CharField(
        _("member number"),
        max_length=20,
        blank=True,
        help_text=_("Optional. It tells two people of one name apart."),
    )
    username = models.CharField(
        _("sign-in name"),
        max_length=100,
        unique=True,
        validators=[RegexValidator(r"^[\w.@+-]+\Z", _("Use letters, digits and . @ + - _ only, with no spaces."))],
    )
    email = models.EmailField(_("email"), blank=True, help_text=_("Optional. A couple can share one."))
    role = models.CharField(
        _("role"),
        max_length=10,
        choices=Role,
        default=Role.MEMBER,
        help_text=_("The committee can post and correct anyone's rounds. Admins also manage members and courses."),
    )
    is_active = models.BooleanField(
        _("active"),
        default=True,
        help_text=_("Untick when someone leaves. They cannot sign in, and their history stays."),
    )
    gender = models.CharField(_("gender"), max_length=1, choices=Gender, blank=True)
    born = models.DateField(_("date of birth"), null=True, blank=True)
    starting_handicap = models.DecimalField(
        _("starting handicap"), max_digits=3, decimal_places=1, null=True, blank=True
    )
    phone = models.CharField(_("phone"), max_length=LONGEST_PHONE, blank=True, default="", db_default="")
    contact_shown_to = models.CharField(
        _("who sees the phone and email"),
        max_length=10,
        choices=ContactAudience,
        default=ContactAudience.OPPONENTS,
        db_default=ContactAudience.OPPONENTS.value,
    )
    category = models.CharField(
        _("category"),
        max_length=LONGEST_CATEGORY,
        blank=True,
        default="",
        db_default="",
        help_text=_("Optional. The club's own word for the membership, such as Full, Five-day or Junior."),
    )
    national_id = models.CharField(
        _("national ID"),
        max_length=20,
        blank=True,
        default="",
        db_default="",
        help_text=_("Optional. Their number with the national golf body, such as a GHIN number or a CDH ID."),
    )
    reset_asked_at = models.DateTimeField(null=True, editable=False)
    # How many password links an admin has made for them. Only the latest works.
    links_made = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    imported_in = imported_in_field()

    objects: ClassVar = MemberManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["email"]

    class Meta:
        ordering = ["id"]
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [
            models.UniqueConstraint(fields=["number"], condition=~Q(number=""), name="member_number_unique"),
            models.UniqueConstraint(
                fields=["national_id"], condition=~Q(national_id=""), name="member_national_id_unique"
            ),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="member_role_known"),
            models.CheckConstraint(
                condition=Q(starting_handicap__range=(LOWEST_HANDICAP, HIGHEST_HANDICAP)),
                name="member_starting_handicap_in_range",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("member", args=[self.pk])

    def get_short_name(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        """The name, and for two of one name what tells them apart. Needs `with_namesakes()` to know."""
        if getattr(self, "has_namesake", False):
            return f"{self.name} ({self.number or self.username})"
        return self.name

    @property
    def tag(self) -> str:
        """How a file or a link names exactly this member."""
        return f"{self.name} ({self.username})"

    @property
    def is_admin(self) -> bool:
        return self.is_active and self.role == Role.ADMIN

    @property
    def is_committee(self) -> bool:
        """Admins can do all that the committee can."""
        return self.is_active and self.role != Role.MEMBER

    def holds(self, role: str) -> bool:
        """That role or a higher one."""
        return {"member": True, "committee": self.is_committee, "admin": self.is_admin}[role]

    def may_act_for(self, member: "Member") -> bool:
        return self.is_committee or self.pk == member.pk

    def may_change_email_of(self, member: "Member") -> bool:
        """Whoever sets the address can have the password link sent to it."""
        return self.is_admin or member.role == Role.MEMBER

    def always_sees_contact_of(self, member: "Member") -> bool:
        """Their phone and email, whether or not the two have a game to play. `services/contacts.py` has the rest."""
        if self.is_admin or self.pk == member.pk:
            return True
        return self.is_committee and member.contact_shown_to != ContactAudience.ADMINS

    @property
    def shows_opponents(self) -> bool:
        """Whether they have a phone or an email that a current opponent may see."""
        return self.contact_shown_to == ContactAudience.OPPONENTS and bool(self.phone or self.email)

    # Django admin asks these. The role is the only permission there is.
    is_staff = is_superuser = is_admin

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_admin

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_admin
