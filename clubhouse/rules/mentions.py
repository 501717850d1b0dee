"""Finding where a text may name a person.

A *mention* is their whole name, in either order, or one word of it. Only a *plain* mention cannot be part of somebody
else's name: it is the whole name, first name first, and nothing beside it reads as more of a name.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from clubhouse.rules.names import PARTICLES, SUFFIXES, fold

WORD = re.compile(r"[\w\u0300-\u036f]+")
# What may stand between two words of one name.
WITHIN_A_NAME = re.compile(r"[\s,.'’‘–-]+")
HYPHENS = ("-", "–")

Words = tuple[str, ...]


class _Means(Enum):
    WHOLE_NAME = auto()
    TURNED_NAME = auto()
    ONE_WORD = auto()
    SOMEBODY_ELSE = auto()


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    plain: bool


def words_of(name: str) -> Words:
    """Without case, accents or punctuation."""
    return tuple(fold(word) for word in WORD.findall(name))


class NameFinder:
    """`names` are one person's. `others` are other people's, and a word inside one of those is no mention."""

    def __init__(self, names: Iterable[str], others: Iterable[str] = ()) -> None:
        names = list(names)
        # Where two meanings have the same words, the later one stands.
        self._meanings = {words_of(name): _Means.SOMEBODY_ELSE for name in others}
        for name in names:
            for word in re.findall(r"[^\s,]+", name):
                if len(word.rstrip(".")) > 1 and fold(word).rstrip(".") not in PARTICLES | SUFFIXES:
                    self._meanings[words_of(word)] = _Means.ONE_WORD
        for name in names:
            self._meanings.setdefault(words_of(" ".join(reversed(name.rsplit(" ", 1)))), _Means.TURNED_NAME)
        for name in names:
            self._meanings[words_of(name)] = _Means.WHOLE_NAME
        self._longest = max(map(len, self._meanings), default=0)
        self._own_words = {word for name in names for word in words_of(name)}

    def may_be_in(self, text: str) -> bool:
        """A quick test. Where it says no, `find` would find nothing."""
        folded = fold(text)
        return any(word in folded for word in self._own_words)

    def find(self, text: str, *, typed: bool, single_words: bool) -> Iterator[Span]:
        """Text that nobody `typed` is one of the site's own sentences, which hold only whole names."""
        if not self.may_be_in(text):
            return
        words, at = list(WORD.finditer(text)), 0
        while at < len(words):
            length, meaning = self._name_at(text, words, at)
            if meaning in (_Means.WHOLE_NAME, _Means.TURNED_NAME) or (meaning is _Means.ONE_WORD and single_words):
                plain = meaning is _Means.WHOLE_NAME and _stands_alone(text, words, at, at + length - 1, typed)
                yield Span(words[at].start(), words[at + length - 1].end(), plain)
            at += length

    def _name_at(self, text: str, words: Sequence[re.Match[str]], at: int) -> tuple[int, _Means | None]:
        """The longest name that begins at this word, and how many words it has."""
        found: tuple[int, _Means | None] = (1, None)
        so_far: Words = ()
        for place in range(at, min(at + self._longest, len(words))):
            if place > at and not WITHIN_A_NAME.fullmatch(_between(text, words, place)):
                break
            so_far += (fold(words[place][0]),)
            meaning = self._meanings.get(so_far)
            # "Ann, Smith & Jones" lists three people, whatever Ann Smith is called.
            is_a_list = meaning is _Means.SOMEBODY_ELSE and "," in text[words[at].start() : words[place].end()]
            if meaning and not is_a_list:
                found = (len(so_far), meaning)
        return found


def _between(text: str, words: Sequence[re.Match[str]], place: int) -> str:
    """What stands before this word, back to the one before."""
    return text[words[place - 1].end() : words[place].start()]


def _stands_alone(text: str, words: Sequence[re.Match[str]], first: int, last: int, typed: bool) -> bool:
    """Ann Lee does not in "Mary Ann Lee", "Ann Lee-Smith" or "Ann, Lee & Tom". Nor does a typed name of one word."""
    if "," in text[words[first].start() : words[last].end()] or (typed and first == last):
        return False
    neighbours = []
    # The site's sentences begin with a verb, whose capital says nothing.
    earliest_neighbour = 0 if typed else 1
    if first > earliest_neighbour:
        neighbours.append((words[first - 1][0], _between(text, words, first)))
    if last + 1 < len(words):
        neighbours.append((words[last + 1][0], _between(text, words, last + 1)))
    return not any(gap in HYPHENS or (gap.isspace() and word[0].isupper()) for word, gap in neighbours)


def replace_spans(text: str, spans: Iterable[Span], new: str) -> str:
    for span in sorted(spans, key=lambda each: each.start, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text
