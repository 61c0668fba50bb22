"""How files are read, as a small value. Guesses, tools' readers, flags and the mapper all end in one."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, get_args

from eotdash.errors import InputError
from eotdash.message import Message

FILE = "(file)"
"""The column that says which file or sheet a row is from."""


class Role(StrEnum):
    ITEM = "item"  # Several columns make one name, here and for a source or a question.
    PAIR = "pair"  # One of two things that are compared, which may be shown in either order.
    SOURCE = "source"
    VOTE = "vote"
    PROBABILITY = "probability"  # A vote with its confidence: of yes, or of each class.
    CONFIDENCE = "confidence"
    KNOWN = "known"
    QUESTION = "question"
    TEXT = "text"  # Or picture: what the item is, whatever its id.
    ABOUT = "about"
    TIME = "time"
    ROUND = "round"
    GROUP = "group"
    PRICE = "price"
    STATUS = "status"  # Rows that it calls rejected, a draft or the like are left out.
    RECORD = "record"  # An id that tells a row exported twice from a second vote.
    IGNORED = "ignored"


Named = Literal["source", "question", "item", "class", "block"]
"""What a header of votes may name. Blocks are columns that repeat: text1, label1, text2, label2."""
Unpack = Literal["rows", "columns", "down", "headings"]
"""A row or a column for each entry of a list or an object, a cell filled down into the empty ones, or cells
that stand alone in their rows as the headings of the rows below."""

SETTINGS: dict[str, type] = {
    **dict.fromkeys(("encoding", "separator", "default_class", "repeats"), str),
    **dict.fromkeys(("header_row", "header_rows", "grades"), int),
    **dict.fromkeys(("day_first", "merge_spellings", "ordered"), bool),
    **dict.fromkeys(("sheets", "abstain", "classes", "keep"), list),
    "merge": dict,
}
"""The fields of `ReadOptions` that a recipe keeps, with their types in JSON."""
_FORMAT = 1


@dataclass(frozen=True)
class Layout:
    """What each column of one kind of table is."""

    columns: Mapping[str, Role] = field(default_factory=dict)
    headers: tuple[Named, ...] = ()
    """What the headers of the votes name: one thing, or two in this order. `named` has the default."""
    unpack: Mapping[str, Unpack] = field(default_factory=dict)
    """By column, or by path in nested records. `columns` is about the table that comes of it."""
    skip: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By column, the values whose rows hold no votes."""
    gold_sources: tuple[str, ...] = ()
    """The sources whose answers are known labels."""
    listed: bool = False
    """Whether a source says yes to the items that it lists, and no to all others."""
    grows: bool = False
    """Whether a column that it doesn't list, and that has the votes' values, is a new source or item."""
    tool: str = ""
    """The module in `tools` that first makes a flat table of an export."""

    def having(self, *roles: Role) -> list[str]:
        return [name for name, role in self.columns.items() if role in roles]

    def first(self, role: Role) -> str | None:
        return next(iter(self.having(role)), None)

    def giving(self, role: Role, *names: str) -> Self:
        """With this role for these columns."""
        return replace(self, columns={**self.columns, **dict.fromkeys(names, role)})

    @cached_property
    def by_file(self) -> bool:
        """Whether each file or sheet is one source."""
        return self.having(Role.SOURCE) == [FILE]

    @cached_property
    def votes(self) -> list[str]:
        return self.having(Role.VOTE, Role.PROBABILITY)

    @cached_property
    def named(self) -> tuple[Named, ...]:
        """By default, the headers of the votes name whatever no column does."""
        if self.headers or self.listed:
            return self.headers
        if not self.having(Role.SOURCE):
            return ("source",)
        if len(self.votes) < 2:
            return ()
        return ("question",) if self.having(Role.ITEM, Role.PAIR) else ("item",)

    @property
    def shape(self) -> Literal["long", "wide", "transposed", "lists"]:
        if self.listed:
            return "lists"
        return "transposed" if "item" in self.named else "wide" if "source" in self.named else "long"

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Self:
        layout = cls(**record)
        layout = cls(
            {name: Role(role) for name, role in layout.columns.items()},
            tuple(_one_of(Named, each) for each in layout.headers),
            {name: _one_of(Unpack, how) for name, how in layout.unpack.items()},
            {name: as_texts(values) for name, values in layout.skip.items()},
            as_texts(layout.gold_sources),
            bool(layout.listed),
            bool(layout.grows),
            str(layout.tool),
        )
        if not all(isinstance(name, str) for name in (*layout.columns, *layout.unpack, *layout.skip)):
            raise ValueError("a column's name must be text")
        return layout


@dataclass(frozen=True)
class Recipe:
    tables: tuple[Layout, ...] = ()
    """Files with the same columns share one."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """How the files are opened and their values taken, where that is not left to the guess."""
    questions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The settings of single questions."""

    def to_json(self) -> dict[str, Any]:
        tables = [{name: value for name, value in asdict(each).items() if value} for each in self.tables]
        record = {"format": _FORMAT, "tables": tables, "settings": self.settings, "questions": self.questions}
        return dict(json.loads(json.dumps({name: value for name, value in record.items() if value})))

    def to_bytes(self) -> bytes:
        return (json.dumps(self.to_json(), indent=2, ensure_ascii=False) + "\n").encode()

    @classmethod
    def of(cls, given: object) -> "Recipe":
        """From a recipe, its JSON as a mapping or as bytes, or the path of its file."""
        if isinstance(given, Recipe):
            return given
        try:
            content = Path(given).read_bytes() if isinstance(given, str | PathLike) else given
            record = json.loads(content) if isinstance(content, bytes) else dict(content)  # type: ignore[call-overload]
            if record.get("format", _FORMAT) != _FORMAT:
                raise ValueError("it is from a newer version of eotdash")
            if unknown := record.keys() - {"format", "tables", "settings", "questions"}:
                raise ValueError(f"it has no part called {min(unknown)!r}")
            return cls(
                tuple(map(Layout.from_json, record.get("tables", ()))),
                _checked(record.get("settings", {})),
                {name: _checked(own) for name, own in record.get("questions", {}).items()},
            )
        except OSError:
            raise InputError(Message("The recipe {name} can't be opened.", name=str(given))) from None
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            said = "That is no recipe ({why}). Save one on the Data page, or with convert{--save-recipe}."
            raise InputError(Message(said, why=str(error))) from None


def _one_of(choices: object, value: Any) -> Any:
    if value not in get_args(choices):
        raise ValueError(f"{value!r} is none of {', '.join(get_args(choices))}")
    return value


def as_texts(values: object) -> tuple[str, ...]:
    return tuple(map(str, values if isinstance(values, list | tuple) else [values]))


def _checked(settings: Mapping[str, Any]) -> dict[str, Any]:
    for name, value in settings.items():
        if name not in SETTINGS or not isinstance(value, SETTINGS[name] | None):
            raise ValueError(f"{name!r} can't be set to {value!r}")
    return {name: value for name, value in settings.items() if value is not None}
