"""Reading a policy, which is a system and its options as text: "whs", "usga", or "classic h9 %100 g12 a2 s+"."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Refusal
from clubhouse.wording.lists import all_of, with_commas
from handicaps.rules.policy import NumberOption, SwitchOption
from handicaps.rules.system import System
from handicaps.systems import DEFINITIONS
from handicaps.systems.definition import SystemDefinition

_LONGEST_QUOTED = 30


def parse_policy(text: str) -> System:
    words = text.lower().split()
    key = words.pop(0) if words else ""
    if key not in DEFINITIONS:
        values = {"word": key[:_LONGEST_QUOTED], "systems": with_commas(DEFINITIONS)}
        raise Refusal(_("'%(word)s' is not a handicap system. The systems are: %(systems)s.") % values)
    definition = DEFINITIONS[key]
    chosen: dict[str, int] = {}
    for word in words:
        field, value = _read_option(definition, word)
        if field in chosen and chosen[field] != value:
            raise Refusal(_("'%(word)s' contradicts an option given before it.") % {"word": word})
        chosen[field] = value
    system = definition.rules(**chosen)
    if conflict := definition.conflict_in(system):
        _field, why = conflict
        raise Refusal(why)
    return system


def _read_option(definition: SystemDefinition, word: str) -> tuple[str, int]:
    """The system's field that the word sets, and its value."""
    quoted = word[:_LONGEST_QUOTED]
    if not definition.rules.options:
        raise Refusal(_takes_no_options(quoted))
    option = next((option for option in definition.rules.options if option.is_named_by(word)), None)
    if option is None:
        raise Refusal(_is_no_option(definition, quoted))
    value = option.read(word)
    if value is None:
        assert isinstance(option, NumberOption)
        out_of_range = _("'%(word)s' is out of range.") % {"word": quoted}
        raise Refusal(f"{out_of_range} {definition.range_message(option)}")
    return option.field, value


def _takes_no_options(word: str) -> str:
    keys = [key for key, definition in DEFINITIONS.items() if definition.rules.options]
    return ngettext(
        "'%(word)s' does not apply: only the %(systems)s system has options.",
        "'%(word)s' does not apply: only the %(systems)s systems have options.",
        len(keys),
    ) % {"word": word, "systems": all_of(keys)}


def _is_no_option(definition: SystemDefinition, word: str) -> str:
    usual = definition.rules()
    switches = [option for option in usual.options if isinstance(option, SwitchOption)]
    values = {
        "word": word,
        "system": usual.key,
        "usual": usual.policy.removeprefix(f"{usual.key} "),
        "other": " ".join(switch.write(not getattr(usual, switch.field)) for switch in switches),
    }
    if switches:
        words = _("'%(word)s' is not an option of the %(system)s system. They look like: %(usual)s (or %(other)s).")
    else:
        words = _("'%(word)s' is not an option of the %(system)s system. They look like: %(usual)s.")
    return words % values
