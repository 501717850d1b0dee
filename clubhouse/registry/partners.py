"""How an app tells the person picker whom a member has played with lately, so that they are offered first."""

from collections.abc import Callable, Iterable

from clubhouse.models import Member

# By sport, such as "golf". Each gives members' ids, the latest first, from a bounded number of rows. Repeats do no
# harm. Any member may be shown the answer, so it must rest only on games that any member may see.
partner_finders: dict[str, Callable[[Member], Iterable[int]]] = {}
