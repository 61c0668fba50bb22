"""Sheets for more votes. None shows a vote or a label, so each answer is the source's own."""

import io
import zipfile
from collections.abc import Collection, Iterable

import pandas as pd

from eotdash.analysis.labels.exhibits import shown_columns
from eotdash.analysis.plans.more_votes import Purchase
from eotdash.arrays import Rows
from eotdash.reports.tables import csv_bytes
from eotdash.votes import Votes
from eotdash.wording import file_stem

FOR_AN_EXPERT = "for-an-expert.csv"
_OWN_COLUMNS = ("item", "question", "source", "label", "sample")
"""The sheet's own. An item's column with one of these names is renamed."""


def vote_sheet(purchase: Purchase) -> pd.DataFrame:
    """A row for each vote to be cast, with an empty `label`. Filled, it reads as a round of votes."""
    sheet = _item_table(purchase.diagnosis.votes, purchase.item)
    return sheet.assign(source=purchase.table()["source"], label="")


def expert_sheet(purchase: Purchase) -> pd.DataFrame:
    """A blank sheet of the hardest items.

    When it comes back, `sample` says that they are no random sample.
    """
    return _item_table(purchase.diagnosis.votes, purchase.for_an_expert).assign(label="", sample="doubtful")


def sheet_files(purchases: Collection[Purchase]) -> dict[str, bytes]:
    """By file name, a sheet for each source and one for an expert. There is a purchase for each question."""
    files = source_files(purchases)
    if len(for_an_expert := pd.concat(map(expert_sheet, purchases))):
        files[FOR_AN_EXPERT] = csv_bytes(for_an_expert)
    return files


def source_files(purchases: Collection[Purchase]) -> dict[str, bytes]:
    """The sources' sheets alone. No two of their names differ only by case."""
    files: dict[str, bytes] = {}
    taken = set[str]()
    for source, sheet in pd.concat(map(vote_sheet, purchases)).groupby("source"):
        stem = f"votes-{file_stem(str(source))}"
        unused, copy = stem, 1
        while unused.casefold() in taken:
            copy += 1
            unused = f"{stem}-{copy}"
        taken.add(unused.casefold())
        files[f"{unused}.csv"] = csv_bytes(sheet)
    return files


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return packed.getvalue()


def _item_table(votes: Votes, items: Rows) -> pd.DataFrame:
    """`item`, the question's name where there are several, and the columns that are the item itself."""
    sheet = votes.items.columns[shown_columns(votes)].iloc[items].reset_index(drop=True)
    sheet = sheet.rename(columns={name: f"item's {name}" for name in _OWN_COLUMNS})
    sheet.insert(0, "item", pd.Index(votes.items.names, dtype="str")[items])
    if votes.question.name:
        sheet.insert(1, "question", votes.question.name)
    return sheet
