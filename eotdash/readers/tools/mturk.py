"""Mechanical Turk's batch results: Input. and Answer. columns. A HIT may hold several items."""

from collections.abc import Iterator
from dataclasses import replace

from eotdash.readers import names
from eotdash.readers.cells import answer, parsed
from eotdash.readers.column import taken
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Record, Table, as_list, as_record, cells_from_records, flatten
from eotdash.readers.tools import buttons, form
from eotdash.readers.tools.tool import Tool


def _recognises(table: Table) -> bool:
    has_ids = {"hitid", "workerid"} <= set(map(names.key, table.columns))
    return has_ids and bool(names.with_prefix(table.columns, "answer."))


def _flattened(table: Table) -> Table:
    """A column per question, however the form was built."""
    given = names.with_prefix(table.columns, "answer.")
    answers = {name: table.columns[column] for column, name in given.items()}
    packed = answers.pop(names.find(answers, ("taskanswers",)) or "", None)
    # An empty field is written {}, and the ticks of a plain form are joined by bars.
    answers = {
        name: c.recode(lambda t: "" if t == "{}" else answer(t.split("|"))) for name, c in answers.items()
    }
    if packed:
        answers |= taken(cells_from_records(list(map(_fields, packed.texts))), packed.codes)
    rest = {name: column for name, column in table.columns.items() if name not in given}
    return table.with_cells(rest | {f"Answer.{name}": c for name, c in buttons.joined(answers).items()})


def _fields(text: str) -> Record:
    fields = flatten(as_record(next(iter(as_list(parsed(text))), None)))
    return {name: answer(value) for name, value in fields.items()}


def _layouts(table: Table) -> Iterator[Layout]:
    cells, column = table.cells, {names.key(name): name for name in table.cells}
    answers, inputs = (list(names.with_prefix(cells, start)) for start in ("answer.", "input."))
    more = {"time": "submittime", "record": "assignmentid", "status": "assignmentstatus"}
    roles = {role: column.get(key) for role, key in more.items()}
    (plain,) = form.of_form(cells, column["hitid"], column["workerid"], answers, inputs, **roles)
    size = max(map(len, names.blocks(plain.votes).values()))
    repeated = {stem: each for stem, each in names.blocks(inputs).items() if len(each) == size > 1}
    if repeated:
        first = next(
            (each for stem, each in repeated.items() if names.is_id(stem)), next(iter(repeated.values()))
        )
        votes = [name for each in names.blocks(plain.votes).values() if len(each) == size for name in each]
        gold = [
            name for stem, each in repeated.items() if names.mentions(stem, names.GOLD_WORDS) for name in each
        ]
        each_item = plain.giving(Role.IGNORED, *plain.having(Role.ITEM), *plain.votes).giving(
            Role.ABOUT, *inputs
        )
        each_item = each_item.giving(Role.ITEM, *first).giving(Role.VOTE, *votes).giving(Role.KNOWN, *gold)
        yield replace(each_item, headers=("block",))
    if not repeated or size == 2:  # Two texts and two answers may as well be two questions about a pair.
        yield plain


TOOL = Tool(
    "a Mechanical Turk batch",
    _recognises,
    _layouts,
    _flattened,
    trimmed=r"^(answer|input)\.|\.labels?$",
    minted=("hitid",),
)
