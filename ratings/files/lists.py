"""Which rating list a file is for, and what else the chess imports share."""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.errors import Problem, Refusal
from clubhouse.files.directory import Directory
from clubhouse.models import Member
from clubhouse.rules.names import fold
from clubhouse.tables.cells import shown
from clubhouse.tables.kinds import FileOption
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.table import Table
from clubhouse.wording.lists import all_of, one_of
from ratings.models import RatingList
from ratings.services.catching_up import bring_up_to_date
from ratings.systems.registry import SYSTEMS

# This name is stored, and a later import finds the list by it, so it is not translated.
FIRST_LIST = "Standard"
LONGEST_NAME = 60

LIST = FileOption(
    "list",
    gettext_lazy("Rating list"),
    gettext_lazy("The chess rating list. It can be left out where the club has only one."),
    suggest=lambda: RatingList.objects.values_list("name", flat=True),
)
SYSTEM = FileOption(
    "system",
    gettext_lazy("System for a new list"),
    gettext_lazy("Creates the list, on this rating system."),
    choices={key: system.name for key, system in SYSTEMS.items()},
)

_ON_ANOTHER_SYSTEM = MessageWording(
    "list-on-another-system",
    gettext_lazy("%(list)s is already on %(system)s. Leave --system out, or change it in the list's settings."),
    gettext_lazy(
        "%(list)s is already on %(system)s. Leave “System for a new list” blank, or change it in the list's settings."
    ),
    options=("system",),
)
_NO_SUCH_LIST = MessageWording(
    "no-such-list",
    # Translators: %(no_such_list)s is one or two whole sentences, which say that the list is not known.
    gettext_lazy("%(no_such_list)s To create it, give --system as %(systems)s."),
    gettext_lazy("%(no_such_list)s To create it, choose a “System for a new list”."),
    options=("list", "system"),
)
_NAME_TOO_LONG = MessageWording(
    "list-name-too-long",
    gettext_lazy("--list: a list's name can have at most %(most)s characters."),
    gettext_lazy("A rating list's name can have at most %(most)s characters."),
    options=("list",),
)
_WHICH_LIST = MessageWording(
    "which-list",
    gettext_lazy("Say which rating list with --list. The club has %(lists)s."),
    gettext_lazy("Say which rating list. The club has %(lists)s."),
    options=("list",),
)


def list_to_export(flags: Mapping[str, str]) -> RatingList | None:
    """None where the club has no list, and so nothing to export."""
    found = _named(flags)
    if not found and flags.get("list"):
        raise Refusal(Problem(_no_such_list(flags["list"]), "list"))
    return found


def list_to_import(flags: Mapping[str, str], table: Table) -> RatingList:
    """The list that the options name. If they begin a new one, it is not saved yet."""
    found, system, name = _named(flags), flags.get("system"), flags.get("list") or FIRST_LIST
    if found and system and system != found.system:
        raise Refusal(Problem(_ON_ANOTHER_SYSTEM.of(list=found.name, system=found.definition.name), "system"))
    if found:
        # Who is on the list decides whose starting rating is taken from the file.
        bring_up_to_date(found)
        return found
    if not system:
        message = _NO_SUCH_LIST.of(no_such_list=_no_such_list(name), systems=one_of(SYSTEMS))
        raise Refusal(Problem(message, "list"))
    if len(name) > LONGEST_NAME:
        raise Refusal(Problem(_NAME_TOO_LONG.of(most=LONGEST_NAME), "list"))
    table.notes.append(_("%(name)s is a new list, on %(system)s.") % {"name": name, "system": SYSTEMS[system].name})
    return RatingList(name=name, system=system)


def namesakes_added(directory: Directory) -> bool:
    """Whether someone whom the file would add has become a member since it was read, as when it is imported twice."""
    latest = max((member.pk for member in directory.members), default=0)
    return Member.objects.filter(pk__gt=latest, name_key__in=[fold(member.name) for member in directory.new]).exists()


def _named(flags: Mapping[str, str]) -> RatingList | None:
    if name := flags.get("list"):
        return RatingList.objects.filter(name_key=fold(name)).first()
    if RatingList.objects.count() > 1:
        raise Refusal(Problem(_WHICH_LIST.of(lists=all_of(_names_of_lists())), "list"))
    return RatingList.objects.first()


def _no_such_list(name: str) -> str:
    if names := _names_of_lists():
        message = _("No rating list is called %(name)s. The club has %(lists)s.")
        return message % {"name": shown(name), "lists": all_of(names)}
    return _("No rating list is called %(name)s.") % {"name": shown(name)}


def _names_of_lists() -> list[str]:
    return list(RatingList.objects.values_list("name", flat=True))
