"""WRENCH's train.json, valid.json and test.json. The label.json beside them names the classes."""

from collections.abc import Iterator
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import tidy
from eotdash.readers.layout import Layout
from eotdash.readers.names import KEY
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table, as_list, as_record, cells_from_records, origin

CLASS_FILE = "label.json"
_SEQUENCES = (
    "This is one of WRENCH's sequence sets, with a tag for each word. Spans can't be read as votes: "
    "only answers that pick a class for a whole item."
)


def gather(tables: list[Table]) -> list[Table]:
    """One table names the classes of the others."""
    if any(table.has_key("weak_labels") for table in tables):
        for table in tables:
            if table.records and table.keys == [KEY, "label"]:
                named = {tidy(record[KEY]): tidy(record["label"]) for record in table.records}
                named = dict(sorted(named.items(), key=lambda pair: (len(pair[0]), pair[0])))
                return [replace(other, number_names=named) for other in tables if other is not table]
    return tables


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if not table.has_key("weak_labels"):
        return
    rows = []
    for position, record in enumerate(table.records):
        # "feature" holds an embedding, which nobody reads.
        data = {name: value for name, value in as_record(record.get("data")).items() if name != "feature"}
        votes = {str(rule): vote for rule, vote in enumerate(as_list(record.get("weak_labels")))}
        if isinstance(votes.get("0"), list):
            raise InputError(_SEQUENCES)
        about = {
            "item": record.get("item", record.get(KEY, position)),
            "label": record.get("label"),
            "data": data,
        }
        rows.append(about | votes | origin(record))
    cells = cells_from_records(rows)
    rules = [column for column in cells if column.isdecimal()]
    if not (sources := tuple(rule for rule in rules if rule in (options.sources or rules))):
        raise InputError("It has no weak labels of those rules.")
    info = names.with_prefix(cells, "data.")
    layout = Layout(
        "a WRENCH data set", cells, "item", sources=sources, gold="label", info=info, numbered=True
    )
    yield layout.corrected(options)
