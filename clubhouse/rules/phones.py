"""Phone numbers, which are kept as people write them, in any country's style."""

import re

# The shortest and longest that can be dialled. The longest is that of the international plan, E.164.
_FEWEST_DIGITS, _MOST_DIGITS = 5, 15
_RUN_OF_DIGITS = re.compile(r"\+?\(?\+?\d[\d ().\-–]*\d", re.ASCII)
# In "01234/567890" a slash follows the area code, whereas in "01234 567890 / 07700 900123" it parts two numbers.
_SLASH_AFTER_AREA_CODE = re.compile(r"(?<![\d)])(?<![\d)][ \-])((?:\+\d{1,3} ?)?\d{2,5}) ?/ ?(?=\d)", re.ASCII)


def first_number_in(text: str) -> str:
    """As it is written, without a note such as "(work)" or a second number. Blank if there is none."""
    for run in _RUN_OF_DIGITS.findall(_SLASH_AFTER_AREA_CODE.sub(r"\1 ", text)):
        if _FEWEST_DIGITS <= len(_to_dial(run).lstrip("+")) <= _MOST_DIGITS:
            return str(run)
    return ""


def number_to_dial(text: str) -> str:
    """Only digits, after any plus sign. Blank if there is no number."""
    return _to_dial(first_number_in(text))


def _to_dial(number: str) -> str:
    if "+" not in number:
        return re.sub(r"\D", "", number)
    # The nought in "+44 (0)20" is dialled only without the country's code.
    return "+" + re.sub(r"\(0\)|\D", "", number)
