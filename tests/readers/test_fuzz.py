"""Any input ends in sound votes or a clear error."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eotdash.errors import InputError
from eotdash.readers.batches import add_batch
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import read_table
from eotdash.readers.recipe import SETTINGS, Named, Recipe, Role, Unpack
from eotdash.readers.tools.tool import every_tool
from tests.reading import read_files

SAMPLES = sorted(p for p in (Path(__file__).parent / "samples").rglob("*.*") if p.suffix not in ("", ".md"))
RECORDS = [
    [json.loads(line) for line in path.read_text("utf-8").splitlines()][:4]
    if path.suffix == ".jsonl"
    else [*(loaded.values() if isinstance(loaded := json.loads(path.read_bytes()), dict) else loaded)][:4]
    for path in SAMPLES
    if "json" in path.suffix and path.stem not in ("mapping", "label")
]
fuzz = settings(
    max_examples=int(os.environ.get("EOTDASH_FUZZ", "30")),
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
NAMES = """item id source annotator label gold text time batch status annotation_id lead_time a b 0 1 HITId
    WorkerId Answer.a Input.id INPUT:id OUTPUT:a ASSIGNMENT:worker_id SubmitTime link""".split()  # noqa: SIM905
VALUES = ["", "", "a", "b", "A", "0", "1", "-1", "1.0", "NA", "rejected", "Total", "01/02/2024", "1e99", "²"]
names = st.sampled_from([*NAMES, ""])
cells = st.sampled_from(VALUES) | st.text(max_size=4)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | cells,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)
grids = st.integers(1, 6).flatmap(
    lambda width: st.tuples(
        st.lists(names, min_size=width, max_size=width),
        st.lists(st.lists(cells, min_size=width, max_size=width), max_size=8),
    )
)
options = (
    st.just({})
    | st.fixed_dictionaries(
        {},
        optional={
            "layout": st.sampled_from(["long", "wide", "transposed"]),
            "header_row": st.integers(0, 3),
            "repeats": st.sampled_from(["all", "latest"]),
            "merge_spellings": st.booleans(),
        },
    )
    | st.dictionaries(
        st.sampled_from(
            ["item", "source", "label", "sources", "gold_column", "text_column", "time_column", "classes"]
        ),
        names,
        max_size=2,
    )
)


def layouts(columns):
    columns = [name for name in columns if name != "(file)"]
    column = st.sampled_from([*columns, "(file)"])
    role = st.sampled_from(["item", "source", "vote", "vote"]) | st.sampled_from(list(Role))
    return st.fixed_dictionaries(
        {"columns": st.fixed_dictionaries(dict.fromkeys(columns, role), optional={"(file)": role})},
        optional={
            "headers": st.lists(st.sampled_from(get_args(Named)), max_size=3),
            "unpack": st.dictionaries(column, st.sampled_from(get_args(Unpack)), max_size=2),
            "skip": st.dictionaries(column, st.lists(cells, max_size=2), max_size=1),
            "gold_sources": st.lists(cells, max_size=1),
            "listed": st.booleans(),
            "grows": st.booleans(),
            "tool": st.just("") | st.just("") | st.sampled_from(list(every_tool())),
        },
    )


def check(read):
    with suppress(InputError):
        votes = read().votes
        assert len(votes)
        for codes, names in (
            (votes.item, votes.items.names),
            (votes.source, votes.sources),
            (votes.label, votes.classes),
        ):
            assert len(set(names)) == len(names)
            assert all(isinstance(name, str) and name for name in names)
            assert codes.dtype == np.int32
            assert 0 <= codes.min() <= codes.max() < len(names)
        assert len(votes.known.gold.labels) == len(votes.items.columns) == len(votes.items)
        assert votes.items.columns.columns.is_unique
        assert votes.items.columns.map(lambda cell: isinstance(cell, str)).all(axis=None)
        assert len(add_batch(votes, votes, "again", repeats="all")) == 2 * len(votes)


def as_file(grid, name="votes.csv"):
    return name, pd.DataFrame(grid[1], columns=grid[0]).to_csv(index=False).encode()


@fuzz
@given(
    st.sampled_from([b"", b"PK\3\4", b"PAR1\25", b"\x93NUMPY", b"\x1f\x8b", b"[{", b"\xff\xfe"]), st.binary()
)
def test_any_bytes(start, rest):
    check(lambda: read_files([("votes", start + rest)]))


@fuzz
@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.integers(0, 200), st.binary(max_size=4))
def test_a_damaged_sample(path, where, cut, junk):
    data = path.read_bytes()
    at = int(where * len(data))
    check(lambda: read_files([(path.name, data[:at] + junk + data[at + cut :])]))


@fuzz
@given(grids, options)
def test_any_table(grid, chosen):
    check(lambda: read_files([as_file(grid)], ReadOptions(**chosen)))
    check(lambda: read_table(pd.DataFrame(grid[1], columns=grid[0]), ReadOptions(**chosen)))


@fuzz
@given(grids, st.data())
def test_any_recipe_for_any_table(grid, data):
    recipe = {"tables": [data.draw(layouts(grid[0]))]}
    check(lambda: read_files([as_file(grid)], ReadOptions(recipe=recipe)))


@fuzz
@given(st.sampled_from(SAMPLES), st.data())
def test_any_change_to_a_samples_recipe(path, data):
    files = [(path.name, path.read_bytes())]
    with suppress(InputError):
        (saved,) = read_files(files).recipe.to_json()["tables"]
        drawn = data.draw(layouts(data.draw(st.lists(st.sampled_from(list(saved["columns"])), max_size=3))))
        changed = saved | drawn | {"columns": saved["columns"] | drawn["columns"]}
        check(lambda: read_files(files, ReadOptions(recipe={"tables": [changed]})))


@fuzz
@given(st.sampled_from([*SETTINGS, "columns", "headers", "unpack", "skip", "tool", "tables"]), json_values)
def test_any_value_in_a_recipe(name, value):
    table = {"columns": {"item": "item", "source": "source", "label": "vote"}}
    votes = [("votes.csv", b"item,source,label\na,0,a\nb,1,b\n0,0,b\n")]
    for recipe in (
        {"tables": [table], "settings": {name: value}},
        {"tables": [table], "questions": {"": {name: value}}},
        {"tables": [table | {name: value}]},
        {name: value},
    ):
        check(lambda recipe=recipe: read_files(votes, ReadOptions(recipe=json.dumps(recipe).encode())))


@fuzz
@given(grids, options)
def test_a_reading_is_repeated_by_its_recipe(grid, chosen):
    try:
        first = read_files([as_file(grid)], ReadOptions(**chosen))
    except InputError:
        return
    recipe = Recipe.of(first.recipe.to_bytes())
    again = read_files([as_file(grid)], ReadOptions(recipe=recipe, question=first.question))
    assert again.votes.to_frame().equals(first.votes.to_frame())


@fuzz
@given(grids, st.sampled_from(["items", "gold", "more"]))
def test_any_second_file(grid, role):
    votes = ("first.csv", b"item,source,label\na,0,a\nb,1,b\n0,0,b\n")
    files, side = ([votes, as_file(grid)], {}) if role == "more" else ([votes], {role: as_file(grid)})
    check(lambda: read_files(files, **side))


@fuzz
@given(json_values)
def test_any_json(value):
    check(lambda: read_files([("votes.json", json.dumps(value).encode())]))


@fuzz
@given(st.sampled_from(RECORDS), json_values, st.data())
def test_an_export_with_any_field_changed(records, value, data):
    node = records = json.loads(json.dumps(records))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not isinstance(node[key], list | dict) or not node[key] or data.draw(st.integers(0, 5)) == 5:
            break
        node = node[key]
    node[key] = value
    check(lambda: read_files([("votes.json", json.dumps(records).encode())]))
