"""What is known about the sources: their groups, kinds and names, and which are the reference."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.apply.part import Part
from eotdash.readers.cells import fold
from eotdash.readers.column import Column, determines, first_rows, joint
from eotdash.readers.recipe import Role
from eotdash.readers.table import Table
from eotdash.votes import Roster, SourceKind, Votes

_KIND = ("kind", "type", *(f"{whose}type" for whose in names.VOTER))
_KIND_WORDS: dict[SourceKind, tuple[str, ...]] = {
    "model": ("model", "models", "llm", "llms", "ai", "machine"),
    "rule": ("rule", "rules", "lf", "lfs", "heuristic", "heuristics"),
    "person": ("person", "people", "human", "humans"),
}


_ANY_KIND = (*names.PERSON, "reviewer", "expert", "group", "team", "panel", "based")
_IN_TRADE_NAMES = ("ai", "machine", "people", "human")


def as_roster(given: object) -> Table:
    """From a table, a DataFrame, or a mapping of each source to its group or of each group to its sources."""
    if isinstance(given, Mapping | pd.Series):
        rows = []
        for key, value in given.items():
            rows += [(each, key) for each in value] if pd.api.types.is_list_like(value) else [(key, value)]
        given = pd.DataFrame(rows, columns=["source", "group"], dtype=object)
    if not isinstance(given, Table | pd.DataFrame):
        raise InputError("The groups must be a DataFrame with `source` and `group`, or a mapping by source.")
    return given if isinstance(given, Table) else Table.from_frame(given)


def is_roster(table: Table, sources: Iterable[str]) -> bool:
    column = source_column(table)
    return bool(names.find(table.cells, (*names.GROUP, *_KIND))) and bool(matched(column.texts, sources))


def with_absent(votes: Votes, everyone: Iterable[str]) -> Votes:
    """Sources with no vote come last, and `first_sources` takes them out again."""
    others = dict.fromkeys(everyone)
    present = matched(others, votes.sources)
    absent = {fold(name): name for name in others if name and name not in present}
    return votes.with_roster(votes.roster.with_new(Roster.named(absent.values()).members))


def first_sources(votes: Votes, count: int) -> Votes:
    return votes.with_roster(votes.roster.only(np.arange(len(votes.sources)) < count))


def with_roster(votes: Votes, table: Table) -> tuple[Votes, list[Message]]:
    """`source`, and any of `group`, `kind` and `name`."""
    cells, column = table.cells, source_column(table)
    group, kind, name = (names.find(cells, wanted) for wanted in (names.GROUP, _KIND, ("name", "newname")))
    rows = {each: cells[each].at(first_rows(column.codes)) for each in (group, kind, name) if each}
    listed = column.at(first_rows(column.codes))
    if not rows and len(cells) == 2:
        # With no header, the first row has been taken for one.
        first, group = cells
        head = [first] * bool(matched([first], votes.sources))
        listed, rows = head + listed, {group: [group] * len(head) + cells[group].at(first_rows(column.codes))}
    known = matched(listed, votes.sources, votes.roster.former)
    if not rows or not known:
        said = "The groups need the columns source and group, with sources such as {sources:3}."
        raise InputError(Message(said, sources=votes.sources))
    if group and not determines(column.codes, cells[group].codes):
        raise InputError("A source is listed twice, with different groups.")

    def by_source(header: str | None) -> dict[str, str]:
        pairs = zip(listed, rows[header], strict=True) if header else ()
        return {
            known[source]: value for source, value in pairs if value and known.get(source) in votes.sources
        }

    votes = with_groups(votes, by_source(group))
    kinds = {source: found for source, word in by_source(kind).items() if (found := _kind(word))}
    votes = renamed(votes.with_roster(votes.roster.with_kinds(kinds)), by_source(name))
    strangers = [source for source in listed if source and source not in known]
    note = Message("The groups list {sources}, who cast no vote.", sources=strangers)
    return votes, [note] if strangers else []


def with_group_column(votes: Votes, parts: Sequence[Part]) -> Votes:
    """A column of the votes that is the same on all of a source's rows."""
    for part in (part for part in parts if Role.GROUP in part.cells):
        voters, groups = part.voters, part.cells[Role.GROUP]
        if not determines(voters.codes, groups.codes):
            said = "{name} holds no groups: it must be the same on all of a source's rows."
            raise InputError(Message(said, name=part.layout.having(Role.GROUP)[0]))
        rows, known = first_rows(joint(voters.codes)), matched(voters.texts, votes.sources)
        pairs = zip(voters.at(rows), groups.at(rows), strict=True)
        votes = with_groups(
            votes, {known[source]: group for source, group in pairs if group and source in known}
        )
    return votes


def with_groups(votes: Votes, groups: Mapping[str, str]) -> Votes:
    """Spellings of a group are merged. One called `llms` or `people` also says what kind its sources are."""
    spelled = {fold(group): group for group in reversed([*votes.roster.groups.values(), *groups.values()])}
    kinds = {source: found for source, group in groups.items() if (found := _kind(group))}
    merged = {source: spelled[fold(group)] for source, group in groups.items()}
    return votes.with_roster(votes.roster.with_groups(merged).with_kinds(kinds | votes.roster.kinds))


def with_reference(votes: Votes, wanted: Collection[str], everyone: Iterable[str] = ()) -> Votes:
    """Each of the `wanted` is a source or a group. `everyone` has the sources of other questions too."""
    sources = matched(wanted, (*votes.sources, *everyone), votes.roster.former)
    groups = matched([name for name in wanted if name not in sources], votes.roster.groups.values())
    if unknown := [name for name in wanted if name not in sources | groups]:
        said = "The reference {names} is no source and no group. The sources are {sources}."
        said += " The groups are {groups}." if votes.roster.groups else " Groups come from a file{--groups}."
        raise InputError(
            Message(
                said, names=unknown, sources=votes.sources, groups=sorted({*votes.roster.groups.values()})
            )
        )
    members = [
        name
        for name in votes.sources
        if name in sources.values() or votes.roster.groups.get(name) in groups.values()
    ]
    if len(members) == len(votes.sources) and len({*everyone}) <= len(members):
        raise InputError(
            "The reference holds every source. Leave outside it those that are to be compared with it."
        )
    return votes.with_roster(votes.roster.with_reference(members))


def renamed(votes: Votes, new: Mapping[str, str]) -> Votes:
    """The old names are remembered, so that later files still find their sources."""
    return votes.with_roster(votes.roster.renamed(new))


def source_column(table: Table) -> Column:
    return table.cells[names.find(table.cells, names.SOURCE) or next(iter(table.cells))].as_ids


def matched(
    given: Iterable[str], known: Iterable[str], former: Mapping[str, str] | None = None
) -> dict[str, str]:
    """For each of the `given` that is known, in any spelling or under a former name, its name now."""
    known = list(known)
    name_of = {
        **(former or {}),
        **{fold(name): name for name in reversed(known)},
        **{name: name for name in known},
    }
    return {each: found for each in given if (found := name_of.get(each) or name_of.get(fold(each)))}


def _kind(name: str) -> SourceKind | None:
    """What "LLM judges" or "open models" are. A vendor such as "Scale AI" is no kind."""
    said = re.findall(r"[^\W\d_]+", fold(name))
    nouns = [word for word in said if word.removesuffix("s") not in _ANY_KIND] or said
    for kind, wanted in _KIND_WORDS.items():
        if nouns and nouns[-1] in wanted and (len(nouns) == 1 or nouns[-1] not in _IN_TRADE_NAMES):
            return kind
    return None
