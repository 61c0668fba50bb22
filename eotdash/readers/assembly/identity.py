"""An item is its content. Ids that differ over one content are lined up, and ids that restart are not."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import count

import numpy as np

from eotdash.arrays import Mask, Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.apply.part import Part
from eotdash.readers.cells import fold
from eotdash.readers.column import Column, count_distinct, determines, first_rows, joint
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Role
from eotdash.readers.thresholds import PLENTY, SAME_TEXT, SOME, STRAY_VOTES

Unit = tuple[str, str]
"""An id, and the content that it stands for or ""."""
# Label Studio gives each upload a new folder and prefix. A signed address ends anew each time.
_PLACE = re.compile(r"^/data/upload/(\d+/)?([0-9a-f]{8}-)?|\?(X-Amz-|X-Goog-|AWSAccessKeyId|sv=|Expires=).*")


def plain_content(text: str) -> str:
    return fold(_PLACE.sub("", text))


@dataclass
class Register:
    """The items so far."""

    content_of: dict[str, str] = field(default_factory=dict)
    with_content: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    joined: int = 0
    parted: int = 0

    def add(self, name: str, content: str) -> str:
        if content and not self.content_of.get(name):
            self.with_content[content].append(name)
        self.content_of[name] = self.content_of.get(name) or content
        return name

    def restarted(self, units: Sequence[Unit]) -> set[Unit]:
        """Those whose id stands for something else. A few texts may have been touched up in one file."""
        first = {name: self.content_of.get(name) or content for name, content in reversed(units)}
        differing = [
            (name, content) for name, content in units if content and first[name] not in ("", content)
        ]
        compared = sum(name in self.content_of for name in first) or len(units)
        if len(differing) > max(SOME * compared, STRAY_VOTES):
            return set(differing)
        return {u for u in differing if u[1] in self.with_content or not _is_touched_up(first[u[0]], u[1])}

    def line_up(self, units: Sequence[Unit], minted: bool, fresh: Callable[[str], str]) -> list[str]:
        """A name for each unit of one file. `fresh` renames an id that is taken."""
        restarted = self.restarted(units)
        strange = [u for u in units if u in restarted or u[0] not in self.content_of]
        # A data set may hold a text twice. Unless a tool made the ids, one match is no sign of one item.
        by_content = minted or 2 * sum(content in self.with_content for _, content in strange) > len(strange)
        used = {name for name, _ in set(units) - set(strange)}
        matches = {
            content: iter([name for name in self.with_content.get(content, ()) if name not in used])
            for content in {content for _, content in strange if by_content}
        }
        names = {}
        for unit in strange:
            name = next(matches.get(unit[1], iter(())), None)
            self.joined += name is not None
            if name is None and unit in restarted:
                self.parted += 1
                spellings = (fresh(unit[0]) + (f" ({n})" if n > 1 else "") for n in count(1))
                name = next(name for name in spellings if name not in self.content_of)
            names[unit] = self.add(name or unit[0], unit[1])
        return [names.get(unit) or self.add(*unit) for unit in units]


def _is_touched_up(one: str, other: str) -> bool:
    """Whether one is the other cut short, with markup, or with a typo mended."""
    short, long = sorted((one.rstrip(".…"), other), key=len)
    same_numbers = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    is_close = same_numbers and SequenceMatcher(None, one[:300], other[:300], False).ratio() > SAME_TEXT
    return is_close or (len(short) >= PLENTY and short in long)


def lined_up(parts: Sequence[Part]) -> tuple[list[Part], list[Message]]:
    """The parts, each with a column that names its items."""
    ids = _kept_apart(parts)
    fields = [set(part.content) for part in parts if part.content]
    shared = set.intersection(*fields) if fields else set()
    register, found = Register(), []
    for part, column in zip(parts, ids, strict=True):
        shown = [part.about[name] for name in sorted(shared.intersection(part.content))]
        if shown and (len(parts) > 1 or not _is_in_line(part, column, shown)):
            content = Column.joined([each.recode(plain_content) for each in shown], "\n")
            column = _named(part, column, content, register)
        found.append(part if column is part.ids else part.with_cells({Role.ITEM: column}))
    kinds = {
        "Lined up {n:item} with the same content under another id.": register.joined,
        "Kept {n:item} apart that had the id of another, over different content.": register.parted,
    }
    return found, [Message(kind, n=n) for kind, n in kinds.items() if n]


def _is_in_line(part: Part, ids: Column, shown: Sequence[Column]) -> bool:
    """Most often each id has one content, and there is nothing to do."""
    content = joint(*(column.codes for column in shown))
    in_all_files = count_distinct(ids.codes, part.files.codes) == len(ids.texts) * part.files.distinct
    return in_all_files and not part.minted and determines(ids.codes, content)


def _named(part: Part, ids: Column, content: Column, register: Register) -> Column:
    unit = joint(part.files.codes, ids.codes, content.codes)
    first = first_rows(unit)
    units = list(zip(ids.at(first), content.at(first), strict=True))
    twin = _twins(part, unit, joint(part.files.codes, content.codes)[first], content.filled[first])
    register.joined += int((twin != np.arange(len(twin))).sum())
    by_file = defaultdict(list)
    for number, file in enumerate(part.files.at(first)):
        if units[number][0] and twin[number] == number:
            by_file[file].append(number)
    names = [""] * len(units)
    for file, numbers in by_file.items():
        prefix = f"{file}/" if register.content_of else ""
        own = register.line_up([units[number] for number in numbers], part.minted, prefix.__add__)
        for number, name in zip(numbers, own, strict=True):
            names[number] = name
    return Column.picked(twin[unit], names)


def _twins(part: Part, unit: Rows, content: Rows, has_content: Mask) -> Rows:
    """For each unit, the first in its file that is the same task, handed to other people under a new id."""
    own, rows = np.arange(len(content)), part.screened[0]
    if not part.minted or part.is_matrix:
        return own
    turns = first_rows(joint(unit[rows], part.voters.codes[rows]))
    tasks, voters = content[unit[rows][turns]], part.voters.codes[rows][turns]
    met_twice = np.zeros(len(own), bool)
    met_twice[np.delete(tasks, first_rows(joint(tasks, voters)))] = True
    return np.where(has_content & ~met_twice[content], first_rows(content)[content], own)


def _kept_apart(parts: Sequence[Part]) -> list[Column]:
    """Row 0 of train.json is not row 0 of test.json. Row 0 of ann.csv is row 0 of bob.csv."""
    numbered = [part for part in parts if part.numbered]
    sources = [
        name
        for part in numbered
        for name in (part.sources if part.layout.by_file else [*part.sources] * part.files.distinct)
    ]
    if len(set(sources)) < len(sources):
        return [
            Column.joined([p.files, p.ids], "/").only(p.ids.filled) if p.numbered else p.ids for p in parts
        ]
    blind = [part for part in numbered if not part.layout.having(Role.ITEM) and not part.content]
    if len({size for part in blind for size in part.table.cells[FILE].count().values()}) > 1:
        raise InputError(
            "The files have no item column and differ in length, so their rows can't be matched."
        )
    return [part.ids for part in parts]
