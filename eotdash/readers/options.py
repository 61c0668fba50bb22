"""How a user corrects what reading guessed, and how reading asks where it cannot guess."""

import csv
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.recipe import SETTINGS, Layout, Named, Recipe, Role, as_texts

Shape = Literal["long", "wide", "transposed", "lists"]
Repeats = Literal["auto", "all", "latest", "last"]
_CHOICES = {"layout": get_args(Shape), "repeats": get_args(Repeats), "kind": ("person", "model", "rule")}
_CHOICES |= {"headers": get_args(Named), "role": tuple(map(str, Role))}


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the guess. For a column, "" says that there is none."""

    recipe: Recipe | None = None
    """Also as a path or as its JSON. The other options hold over it."""

    encoding: str | None = None
    separator: str | None = None
    sheets: tuple[str, ...] | None = None
    header_row: int | None = None
    """Counted from 1. 0 says that there is no header."""
    header_rows: int | None = None
    """How many rows the header has."""

    layout: Shape | None = None
    """A row per vote, a row per item, a row per source, or each source's list of items."""
    item: str | None = None
    """The column of item ids, or several as "query+document"."""
    source: str | None = None
    label: str | None = None
    """The column, or a tool's question, that holds the votes."""
    sources: tuple[str, ...] | None = None
    """The columns of a wide table that are sources."""
    headers: tuple[Named, ...] | None = None
    """What the headers of the columns of votes name."""
    role: Mapping[str, Role] = field(default_factory=dict)
    """Any column's role."""
    skip: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By column, the values whose rows hold no votes."""
    gold_column: str | None = None
    text_column: str | None = None
    time_column: str | None = None
    batch_column: str | None = None
    confidence_column: str | None = None
    day_first: bool | None = None
    text: bool = True
    """Whether the model may use the items' text. It is shown either way."""

    abstain: tuple[str, ...] | None = None
    """The values that are no vote. An empty cell never is one."""
    classes: tuple[str, ...] | None = None
    """Every class, in order. They also name votes that are coded 0, 1, 2, ..."""
    default_class: str | None = None
    merge_spellings: bool = True
    merge: Mapping[str, str] = field(default_factory=dict)
    """Values to count as another, such as a typo."""
    keep: tuple[str, ...] = ()
    """Statuses, such as "rejected", whose answers count all the same."""
    repeats: Repeats = "auto"

    ordered: bool | None = None
    """Whether the classes are the grades of a scale."""
    grades: int | None = None
    """Scores are rounded to at most so many grades."""

    groups: object = field(default=None, compare=False)
    """A table of `source` and `group`, which may have `kind` and `name`, or a mapping by source."""
    group_column: str | None = None
    kind: Literal["person", "model", "rule"] | None = None
    """What all the sources are, where the groups don't say."""
    random_sample: bool = False
    """Whether the items of the gold and the anchors were drawn at random."""
    reference: tuple[str, ...] = ()
    """The sources or groups whose consensus is the standard."""
    margin: float = 0.15

    question: str | None = None
    """Which to read, where the files hold several."""
    question_column: str | None = None
    menus: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What a form is known to ask, with a multi-label answer's options. A small batch may not show it."""

    def __post_init__(self) -> None:
        for name, value in self._normalised():
            object.__setattr__(self, name, value)
        chosen = [(name, getattr(self, name)) for name in ("layout", "repeats", "kind")]
        chosen += [("headers", each) for each in self.headers or ()]
        for name, value in chosen + [("role", each) for each in self.role.values()]:
            if value not in (None, *_CHOICES[name]):
                kind = "The {name:s} must be one of {choices:20}, not {given}."
                raise InputError(Message(kind, name=name, choices=_CHOICES[name], given=str(value)))
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            kind = "The separator must be one character, such as a semicolon, not {given}."
            raise InputError(Message(kind, given=self.separator))
        if not (isinstance(self.margin, int | float) and 0 <= self.margin < 1):
            raise InputError(f"The margin must be at least 0 and below 1, such as 0.15, not {self.margin!r}.")
        if self.grades is not None and self.grades not in range(3, 102):
            raise InputError(f"Scores can be rounded to between 3 and 101 grades, not {self.grades!r}.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row is counted from 1, and 0 says that there is none.")
        if self.header_rows is not None and self.header_rows < 1:
            raise InputError("A header has at least one row.")

    def _normalised(self) -> Iterator[tuple[str, Any]]:
        """Each field as reading needs it. Python callers pass lists, single values and numbers."""
        yield "merge", {str(value): str(into) for value, into in dict(self.merge).items()}
        if self.recipe is not None:
            yield "recipe", (recipe := Recipe.of(self.recipe))
            yield "merge", {**recipe.settings.get("merge", {}), **self.merge}
            unset = [name for name in recipe.settings if getattr(self, name) == getattr(GUESS, name)]
            yield from ((name, recipe.settings[name]) for name in unset)
        for name in ("sheets", "sources", "abstain", "classes", "keep", "reference", "headers"):
            if (given := getattr(self, name)) is not None:
                values = [given] if isinstance(given, str | int | float) else given
                yield name, tuple(str(value).strip() for value in values)
        for name in ("item", "source", "label", "gold_column", "default_class", "question"):
            if (given := getattr(self, name)) is not None:
                yield name, str(given).strip()
        yield "role", {str(name): role for name, role in dict(self.role).items()}
        skip = defaultdict[str, tuple[str, ...]](tuple)
        for name, values in self.skip.items() if isinstance(self.skip, Mapping) else self.skip:
            skip[str(name)] += as_texts(values)
        yield "skip", dict(skip)

    @property
    def settings(self) -> dict[str, Any]:
        """Those that a recipe keeps, and that are not left to the guess."""
        given = {
            name: getattr(self, name) for name in SETTINGS if getattr(self, name) != getattr(GUESS, name)
        }
        return {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}


GUESS = ReadOptions()


Changes = dict[str, Any]
"""Values for fields of ReadOptions."""


@dataclass(frozen=True)
class Choice:
    """One way to read a file, and the options that ask for it."""

    changes: Changes
    gist: Message
    """What sets it apart, in a few words."""
    account: Message
    outcome: Message | None = None
    """How many votes, sources and items come of it."""
    first_votes: Sequence[tuple[str, str, str]] = ()
    layout: Layout | None = None

    @property
    def flags(self) -> str:
        flags = []
        for name, value in self.changes.items():
            if name == "role":
                flags += [f"--role={shlex.quote(f'{column}={role}')}" for column, role in value.items()]
                continue
            if name == "skip":
                flags += [
                    f"--skip={shlex.quote(f'{column}={each}')}" for column in value for each in value[column]
                ]
                continue
            if name == "day_first":
                flags.append("--day-first" if value else "--month-first")
                continue
            if isinstance(value, tuple):
                value = ",".join('"{}"'.format(v.replace('"', '""')) if "," in v else v for v in value)
            flags.append(f"--{name.replace('_', '-')}{'=' if value[:1] == '-' else ' '}{shlex.quote(value)}")
        return " ".join(flags)


class AmbiguousError(InputError):
    """A question about the files. As text, it gives the flags for each answer."""

    def __init__(self, question: Message, choices: Sequence[Choice]) -> None:
        super().__init__(question, tuple(choices))

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.args[1]

    def __str__(self) -> str:
        said = [str(self.message)]
        for number, choice in enumerate(self.choices, 1):
            account = " ".join(map(str, filter(None, (choice.account, choice.outcome))))
            said.append(f"({number}) {choice.gist}. {account} Add: {choice.flags}")
        return "  ".join(said)


def split_names(text: str) -> tuple[str, ...]:
    """Names as typed, "a, b". One with a comma in it goes in double quotes, as in CSV."""
    return tuple(next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), ()))
