"""How an app tells the person picker whom a member has played with lately, so that they are offered first."""

from collections.abc import Callable, Iterable

from clubhouse.models import Member

# By sport, such as "golf". Each gives members' ids, the latest first, from a bounded number of rows. Repeats do no
# harm. Only that member is shown the answer.
partner_finders: dict[str, Callable[[Member], Iterable[int]]] = {}
