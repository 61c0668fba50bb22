"""What a person sees things called, in a meeting and in their report. No name gives a colleague away.

Whatever may come from a file's name is never shown, since files are often named after people. So a batch goes
by its number, and an item loses all that stands before its last slash, where a reader puts the file's name.

What is left was typed by the user, and the person needs it: an id to look the item up, and a question to know
what was asked. It is shown unless it has a word of a colleague's name, and then a number takes its place.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import regex

from eotdash.votes import Source, Votes

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+")
"""Also parts AnnaSmith12 into three."""
_TELLING_ALONE, _TELLING_ANYWHERE = 2, 4
"""A word of so many letters may give its owner away: as a word, and even inside a longer one."""


class NameIndex:
    """Whose name each word is part of. Former names and ids count too."""

    def __init__(self, everyone: Iterable[Source | str]) -> None:
        """`everyone` has all the project's sources, also those of other questions and those left out."""
        self._whole_names = defaultdict[str, set[str]](set)
        self._words = defaultdict[str, set[str]](set)
        for each in everyone:
            source = Source(each, each) if isinstance(each, str) else each
            for words in map(_words, (source.name, source.id, *source.former_names)):
                self._whole_names["".join(words)].add(source.name)
                for word in words:
                    self._words[word].add(source.name)
        self._longest = max(map(len, self._whole_names), default=0)

    def gives_away(self, text: str, person: str) -> bool:
        """Whether the text has a colleague's name, or a word of it that the person's own name lacks."""
        for piece in self._pieces(text):
            owners = self._words.get(piece, set())
            if self._whole_names.get(piece, set()) - {person} or (owners and person not in owners):
                return True
        return False

    def _pieces(self, text: str) -> Iterator[str]:
        """What may be a name: any run of whole words, and any longer run of letters."""
        words = _words(text)
        joined = "".join(words)
        edges = set(accumulate(map(len, words), initial=0))
        for start in range(len(joined)):
            for end in range(start + _TELLING_ALONE, min(start + self._longest, len(joined)) + 1):
                piece = joined[start:end]
                if start in edges and end in edges:
                    if not piece.isnumeric():  # A source called 12 gives nobody away.
                        yield piece
                elif len(piece) >= _TELLING_ANYWHERE and piece.isalpha():
                    yield piece


@dataclass(frozen=True)
class Discretion:
    """The names that one person is shown."""

    person: str
    names: NameIndex

    def batch(self, votes: Votes, name: str) -> str:
        return f"Batch {votes.batches.index(name) + 1}"

    def items(self, votes: Votes, codes: Sequence[int]) -> list[str]:
        """What each of these items is called. Two that would read the same get their numbers too."""
        ends = [votes.items.names[code].rpartition("/")[2] for code in codes]
        times = Counter(dict(zip(codes, ends, strict=True)).values())
        called = []
        for code, end in zip(codes, ends, strict=True):
            if not end or self._gives_away(end):
                called.append(f"Item {code + 1}")
            else:
                called.append(end if times[end] == 1 else f"{end} (item {code + 1})")
        return called

    def questions(self, names: Sequence[str]) -> dict[str, str]:
        """What each of a form's questions is called."""
        numbered = enumerate(names, 1)
        return {name: f"Question {place}" if self._gives_away(name) else name for place, name in numbered}

    def _gives_away(self, text: str) -> bool:
        return self.names.gives_away(text, self.person)


def _words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name)]
