"""The one piece of code that applies a layout to a table."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from eotdash.arrays import Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.apply.headers import Slot, dealt, namesakes, own_parts, slots_of
from eotdash.readers.apply.part import Part
from eotdash.readers.apply.unpack import entries_of, row_numbers, separator, unpacked
from eotdash.readers.cells import answer, fold, tidy
from eotdash.readers.column import Cells, Column, first_rows, height, joint, taken
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Table
from eotdash.readers.tools.tool import tool_called


def prepared(layout: Layout, table: Table) -> Table:
    """The flat table whose columns the layout names."""
    if tool := tool_called(layout.tool):
        if not tool.recognises(table):
            raise InputError(Message("It is not {title:s}, as the recipe has it.", title=tool.title))
        table = tool.flattened(table)
    table = unpacked(table, layout.unpack)
    if len(table.cells) < 2 or not height(table.cells):
        raise InputError("There are no rows in it.")
    return table


def apply(layout: Layout, table: Table, keep: Collection[str] = ()) -> Part:
    """`table` is `prepared`. `keep` has the statuses, such as "rejected", that count all the same."""
    tool = tool_called(layout.tool)
    called = tool.called if tool else names.inner_name
    cells, working = table.cells, layout
    why = _why_left_out(layout, cells, keep)
    if layout.listed:
        cells, working, why = *_as_yes_or_no(layout, cells, why), None
    elif layout.headers == ("class",) and not layout.votes:
        cells, working = _as_votes_for_classes(layout, cells)
    if not working.votes:
        raise InputError(Message("No column holds the votes. Choose one{--label}, or several{--sources}."))
    melt = _Melt(working, cells, slots_of(working, cells, called), keeps_empty="empty" in keep)

    found: Cells = {Role.VOTE: melt.each([slot.vote for slot in melt.slots]), FILE: melt.shared(cells[FILE])}
    found[Role.SOURCE] = melt.name(Role.SOURCE, "/") or melt.shared(row_numbers(cells))
    optional = {role: melt.name(role, "/") for role in (Role.ITEM, Role.ROUND, Role.GROUP)}
    optional |= {role: melt.beside(role) for role in (Role.CONFIDENCE, Role.KNOWN, Role.PRICE, Role.TIME)}
    optional |= {Role.QUESTION: melt.name(Role.QUESTION, ": "), Role.RECORD: melt.name(Role.RECORD, "/")}
    optional[Role.STATUS] = why and melt.shared(why)
    found |= {role: column for role, column in optional.items() if column}
    if pair := working.having(Role.PAIR):
        found |= _in_one_order(found, [melt.shared(cells[name]) for name in pair])
    if Role.ITEM not in found:
        found[Role.ITEM] = melt.shared(row_numbers(cells))
    if working.by_file and "source" not in working.named:
        found |= _people_and_rounds(found)
    if layout.skip and why:
        # Unlike rejected work, a skipped row is about no item, unless it has a known label.
        is_kept = melt.shared(why).look_up(lambda reason: not reason or reason in names.NOT_COUNTED, bool)
        if Role.KNOWN in found:
            is_kept |= found[Role.KNOWN].filled
        found[Role.ITEM] = found[Role.ITEM].only(is_kept)
    if layout.gold_sources:
        found |= _with_gold_sources(found, layout.gold_sources)

    about, content = melt.about(called, table.captions)
    classes = next((table.orders[name] for name in working.votes if name in table.orders), ())
    from_menu = bool(tool and tool.from_menu) or layout.listed
    return Part(layout, table, tool, melt.row, found, about, content, classes, from_menu)


class _Melt:
    """Picks the cells that hold an answer, row by row, and lines every other column up with them."""

    def __init__(self, layout: Layout, cells: Cells, slots: list[Slot], keeps_empty: bool) -> None:
        self.layout, self.cells, self.slots = layout, cells, slots
        self.by_column = "item" in layout.named
        seen, self.rows = set[object](), list[Rows]()
        for slot in slots:
            # A question's first column stands for every item, and the first row for every header.
            kind = slot.says.get("question"), slot.says.get("block")
            is_kept = slot.vote.filled | keeps_empty | (kind not in seen and not self.by_column)
            is_kept[:1] = True
            seen.add(kind)
            self.rows.append(np.flatnonzero(is_kept))
        sizes, count = list(map(len, self.rows)), np.arange(len(slots), dtype=np.int32)
        limits.check_table(sum(sizes), 1)
        self.is_full = len(slots) > 1 and not self.by_column and min(sizes) == height(cells)
        if self.is_full:  # As Snorkel's matrix is. This needs no sorting.
            self.row: NDArray[np.integer] = np.repeat(np.arange(height(cells), dtype=np.int32), len(slots))
            self.slot = np.tile(count, height(cells))
        else:
            row = np.concatenate(self.rows)
            self.order = slice(None) if self.by_column or len(slots) == 1 else np.argsort(row, kind="stable")
            self.row, self.slot = row[self.order], np.repeat(count, sizes)[self.order]

    def shared(self, column: Column) -> Column:
        if self.by_column:
            return column.take(self.row)
        if len(self.slots) == 1:
            return column
        codes = column.codes.astype(np.int32)
        return Column(np.repeat(codes, len(self.slots)) if self.is_full else codes[self.row], column.texts)

    def each(self, columns: Sequence[Column]) -> Column:
        """From a column for each slot."""
        if all(column is columns[0] for column in columns):
            return self.shared(columns[0])
        if self.is_full:
            code_of: dict[str, int] = defaultdict(lambda: len(code_of))
            codes = np.stack([column.look_up(code_of.__getitem__) for column in columns])
            return Column.picked(codes.T.ravel(), list(code_of))
        kept = zip(columns, self.rows, strict=True)
        whole = Column.stacked([Column(column.codes[rows], column.texts) for column, rows in kept])
        return Column.picked(whole.codes[self.order], whole.texts)

    def name(self, role: Role, between: str) -> Column | None:
        """What the columns of this role say, joined with what the headers do."""
        by_slot = dealt(self.layout.having(role), self.slots)
        parts = [self.each([self.cells[name].as_ids for name in same]) for same in zip(*by_slot, strict=True)]
        said = [slot.says.get(role, "") for slot in self.slots]
        is_one_source = self.layout.having(Role.SOURCE) and not self._differ(Role.SOURCE)
        if role == Role.ITEM and is_one_source and not self._differ(Role.ITEM):
            said = [slot.says.get("block", name) for slot, name in zip(self.slots, said, strict=True)]
        if any(said):
            parts.append(Column.merged(self.slot, said))
        return Column.joined(parts, between) if parts else None

    def beside(self, role: Role) -> Column | None:
        """A role that has one column for each vote, as a confidence does."""
        own = [slot.confidence if role == Role.CONFIDENCE else None for slot in self.slots]
        if not (columns := self.layout.having(role)) and not any(own):
            return None
        chosen = namesakes(columns, self.slots)
        if role == Role.KNOWN:
            chosen = self._for_one_question(chosen)
        empty = Column.constant("", height(self.cells))
        return self.each(
            [given or self.cells.get(name or "", empty) for given, name in zip(own, chosen, strict=True)]
        )

    def about(
        self, called: Callable[[str], str], captions: Mapping[str, str]
    ) -> tuple[Cells, tuple[str, ...]]:
        """The columns about the items, by the names that users know them by, and those that are content."""
        if self.by_column:  # Its other columns are about the sources.
            texts = [captions.get(slot.header, "") for slot in self.slots]
            return {"text": Column.picked(self.slot, texts)}, ()
        item = self.layout.having(Role.ITEM, Role.PAIR)
        shown = [
            name
            for name in item
            if name != FILE and (len(item) > 1 or names.key(name) in names.IMAGE + names.LINK)
        ]
        shown = [] if self._differ(Role.ITEM) else [name for name in shown if not names.is_unnamed(name)]
        found, content = Cells(), list[str]()
        for role, columns in ((Role.TEXT, []), (Role.ABOUT, shown)):
            for same in zip(*dealt(columns + self.layout.having(role), self.slots), strict=True):
                name = called(same[0] if len(set(same)) == 1 else next(iter(names.blocks(same))))
                name = names.made_distinct([*found, name])[-1]
                found[name] = self.each([self.cells[column] for column in same])
                content += [name] if role == Role.TEXT else []
        return found, tuple(content)

    def _differ(self, role: Role) -> bool:
        by_slot = dealt(self.layout.having(role), self.slots)
        return by_slot[0] != by_slot[-1]

    def _for_one_question(self, chosen: list[str | None]) -> list[str | None]:
        """Known labels that name no question are for the first that has their classes."""
        asked = [slot.says.get("question") for slot in self.slots]
        for name in filter(None, set(chosen)):
            own = [n for n, each in enumerate(chosen) if each == name]
            fitting = (n for n in own if self.slots[n].vote.votes.keys() & self.cells[name].votes.keys())
            first = next(fitting, own[0])
            chosen = [
                None if n in own and asked[n] != asked[first] else each for n, each in enumerate(chosen)
            ]
        return chosen


def _why_left_out(layout: Layout, cells: Cells, keep: Collection[str]) -> Column | None:
    """For each row, the status or skipped value that leaves it out, or ""."""
    unwanted = dict.fromkeys(layout.having(Role.STATUS), names.NOT_COUNTED)
    unwanted |= {name: frozenset(map(fold, values)) for name, values in layout.skip.items()}
    why = None
    for name, values in unwanted.items():
        reasons = {value: value for value in values - set(map(fold, keep))}
        own = Column.merged(cells[name].codes, [reasons.get(fold(text), "") for text in cells[name].texts])
        why = own if why is None else why.otherwise(own)
    return why if why and why.distinct else None


def _as_yes_or_no(layout: Layout, cells: Cells, why: Column | None) -> tuple[Cells, Layout]:
    """A row for each item that anyone lists, and a column for each source."""
    item, source = ([cells[name].as_ids for name in layout.having(role)] for role in (Role.ITEM, Role.SOURCE))
    if not item or not source:
        raise InputError(
            Message("Lists need a column for the item{--item} and one for the source{--source}.")
        )
    ids, voters = Column.joined(item, "/"), Column.joined(source, "/")
    voters = voters.only(~why.filled) if why else voters
    limits.check_table(len(ids.texts), len(voters.texts))
    lists = np.zeros((len(voters.texts), len(ids.texts)), int)
    lists[voters.codes, ids.codes] = 1
    kept = {
        name: layout.columns[name] for name in layout.having(Role.ITEM, Role.TEXT, Role.ABOUT, Role.KNOWN)
    }
    header = names.made_distinct([*kept, FILE, *voters.texts])[len(kept) + 1 :]
    votes = {name: Column.picked(row, ["no", "yes"]) for name, row in zip(header, lists, strict=True) if name}
    first = taken({name: cells[name] for name in kept}, first_rows(ids.codes))
    first[FILE] = Column.constant("1", len(ids.texts))
    return first | votes, Layout(kept, ("source",)).giving(Role.VOTE, *votes)


def _as_votes_for_classes(layout: Layout, cells: Cells) -> tuple[Cells, Layout]:
    """A column for each source, from a column for each class that lists the sources who chose it."""
    classes, picks = layout.having(Role.SOURCE), dict[str, list[list[str]]]()
    between = separator([cells[name] for name in classes])
    for name, label in zip(classes, own_parts(classes, are_classes=True), strict=True):
        entries, _ = entries_of(cells[name], between)
        for row, code in enumerate(cells[name].codes):
            for who in filter(None, (tidy(entry) for _, entry in entries[code])):
                if who not in picks:
                    limits.check_table(height(cells), len(picks) + 1)
                    picks[who] = [[] for _ in range(height(cells))]
                picks[who][row].append(label)
    header = names.made_distinct([*cells, *picks])[len(cells) :]
    votes = {
        name: Column.of(answer(each or None) for each in rows)
        for name, rows in zip(header, picks.values(), strict=True)
    }
    return cells | votes, replace(
        layout.giving(Role.IGNORED, *classes).giving(Role.VOTE, *votes), headers=("source",)
    )


def _in_one_order(found: Cells, pair: list[Column]) -> Cells:
    """Each pair stands as in its first row. Where a row shows it the other way round, its vote is turned."""
    if len(pair) != 2:
        raise InputError("A pair takes exactly two columns.")
    both = Column.stacked(pair)
    left, right = np.split(both.codes, 2)
    rest = [found[Role.ITEM]] if Role.ITEM in found else []
    unit = joint(np.minimum(left, right), np.maximum(left, right), *(column.codes for column in rest))
    first = first_rows(unit)[unit]
    is_turned = left != left[first]
    changed: Cells = {Role.ITEM: Column.joined([*rest, pair[0].take(first), pair[1].take(first)], "/")}
    for role in {Role.VOTE, Role.KNOWN} & found.keys():
        # A vote that names the winner itself holds in either order.
        other_side = names.other_sides([text for text in found[role].texts if text not in both.texts])
        turned = Column.merged(found[role].codes, [other_side.get(text, text) for text in found[role].texts])
        changed[role] = turned.only(is_turned).otherwise(found[role])
    return changed


def _people_and_rounds(found: Cells) -> Cells:
    """coder_b_r2.csv beside coder_b.csv is the same person's second round."""
    files = found[FILE]
    people = files.recode(lambda name: names.without_round(name)[0])
    if not 1 < people.distinct < files.distinct:
        return {}
    rounds = files.recode(lambda name: names.without_round(name)[1] or "1")
    return {Role.SOURCE: people, Role.ROUND: found.get(Role.ROUND, rounds)}


def _with_gold_sources(found: Cells, sources: Collection[str]) -> Cells:
    is_gold = found[Role.SOURCE].look_up(set(sources).__contains__, bool)
    known, why = found[Role.VOTE].only(is_gold), Column.constant("gold", len(is_gold)).only(is_gold)
    return {
        Role.KNOWN: known.otherwise(found.get(Role.KNOWN)),
        Role.STATUS: why.otherwise(found.get(Role.STATUS)),
    }
