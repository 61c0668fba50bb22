"""A simulated team, the ways in which tools would save its votes, and a check of what is read from them."""

import io
import json
import zipfile
from dataclasses import dataclass

import numpy as np
import openpyxl
import pandas as pd
import pytest

from eotdash.readers.options import AmbiguousError, ReadOptions
from tests.reading import read_files

THINGS = ("kettle", "red bicycle", "desk lamp", "tent", "radio", "garden hose", "sofa", "drill")
EVENTS = ("arrived wet", "works as promised", "broke at once", "smells odd", "was the wrong size")


@dataclass
class Team:
    rng: np.random.Generator
    wide: pd.DataFrame
    truth: pd.Series

    @property
    def long(self):
        return self.wide.stack().dropna().rename_axis(["item", "source"]).reset_index(name="label")

    @property
    def text(self):
        rows = range(len(self.wide))
        texts = [f"My {THINGS[n % 8]} {EVENTS[n // 8 % 5]}{'!' * (n // 40)} last week." for n in rows]
        return pd.Series(texts, self.wide.index)

    @property
    def rows(self):
        """The votes with each item's text."""
        return self.long.assign(text=lambda rows: rows["item"].map(self.text))

    @property
    def majority(self):
        return self.wide.mode(axis=1)[0]

    def another(self, classes=None, **changes):
        """The same people on the same items, asked something else."""
        classes = classes or sorted(set(self.truth))
        return team(self.rng.integers(10**6), list(self.wide), classes, len(self.wide), **changes)

    def table(self, **columns):
        return self.wide.assign(**columns).rename_axis("id").reset_index()


def team(seed, sources=("mira", "otto", "pia"), classes=("defect", "praise", "size"), items=32, skill=0.72):
    rng = np.random.default_rng(seed)
    truth, shape = rng.integers(len(classes), size=items), (items, len(sources))
    votes = np.where(rng.random(shape) < skill, truth[:, None], rng.integers(len(classes), size=shape))
    ids, names = [f"r{700 + n}" for n in range(items)], np.array(list(classes), object)
    return Team(rng, pd.DataFrame(names[votes], ids, list(sources)), pd.Series(names[truth], ids))


def as_bytes(content):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    if isinstance(content, list | dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def lines(records):
    return "\n".join(map(json.dumps, records))


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def workbook(change=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in [list(rows), *rows.to_numpy().tolist()] if isinstance(rows, pd.DataFrame) else rows:
            sheet.append(row)
        change(sheet)
    book.save(data := io.BytesIO())
    return data.getvalue()


def studio(rows, first_id=1, user=None, data=lambda row: {"text": row.text}, **marks):
    """Label Studio's JSON. `user` is everyone's number, or else each source's name is their address."""
    tasks = []
    for number, (_, votes) in enumerate(rows.groupby("item", sort=False), first_id):
        annotations = [
            {
                "id": number * 10 + n,
                "completed_by": user or {"id": n, "email": vote.source},
                "result": [{"from_name": "kind", "value": {"choices": np.atleast_1d(vote.label).tolist()}}],
                "updated_at": f"2025-02-01T10:{number % 60:02d}:{sum(vote.source.encode()) % 60:02d}Z",
                **marks,
            }
            for n, vote in enumerate(votes.itertuples())
        ]
        tasks.append({"id": number, "data": data(next(votes.itertuples())), "annotations": annotations})
    return tasks


def read(files, **options):
    files = files if isinstance(files, dict) else {"votes.csv": files}
    return read_files([(name, as_bytes(data)) for name, data in files.items()], ReadOptions(**options))


def by_item(votes, any_ids):
    found = {
        item: sorted(map(tuple, rows.to_numpy().tolist()))
        for item, rows in votes.astype(str).groupby("item")[["source", "label"]]
    }
    return sorted(found.values()) if any_ids else found


def check(files, expected, *, any_ids=False, may_ask=False, **options):
    """The files give these votes. With `may_ask`, it will do if one of the choices that are offered does."""
    wanted = by_item(expected.long if isinstance(expected, Team) else expected, any_ids)
    try:
        reading = read(files, **options)
    except AmbiguousError as question:
        if not may_ask:
            raise
        readings = [read(files, **options | dict(choice.changes)) for choice in question.choices]
        reading = next((r for r in readings if by_item(r.votes.to_frame(), any_ids) == wanted), readings[0])
    assert by_item(reading.votes.to_frame(), any_ids) == wanted, reading.notes[0]
    return reading


def each(name, *values):
    """Parametrize, with the cases numbered."""
    return pytest.mark.parametrize(name, values, ids=map(str, range(len(values))))
