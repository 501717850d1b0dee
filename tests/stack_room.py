"""A way round a slow spot in CPython's calls.

It keeps the calls that are under way in blocks of 16 KB. It asks the system for another block at the call that does not
fit, and gives it back as that call returns. A loop that happens to lie at the end of a block pays for both on every
turn, and a page that is drawn beneath pytest's own calls is deep enough that some loop always does.
"""


def with_stack_room(work):
    """Call `work`, with one block that is large enough for all the calls that it makes."""
    return work()


# A block doubles in size until the call fits. This one needs just over 1 MB, which it never touches, so nearly 1 MB is
# left for the calls beneath it.
with_stack_room.__code__ = with_stack_room.__code__.replace(co_stacksize=2**17)
