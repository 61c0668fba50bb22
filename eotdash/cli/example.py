"""`eotdash example NAME --out DIR`"""

import argparse
import importlib
from pathlib import Path
from typing import TYPE_CHECKING

from eotdash.cli import Commands

if TYPE_CHECKING:
    import pandas as pd

    from eotdash.votes import Votes

NAMES = ("team", "judges", "experts", "rules", "paper")
"""Each is a module of `eotdash.examples`."""


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "example",
        help="write one of the dashboard's simulated examples as CSV files",
        description="Write votes.csv and, where the example has them, items.csv, gold.csv and groups.csv.",
    )
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.reports.tables import csv_bytes
    from eotdash.workspace.disk.output import FileSet

    votes = importlib.import_module(f"eotdash.examples.{args.name}").load()
    tables = {"votes.csv": _votes_table(votes), **_side_tables(votes)}
    output = FileSet(args.out, "example", {"*.csv": None})
    output.write((name, csv_bytes(table)) for name, table in tables.items())
    print(f"Wrote {', '.join(tables)} in {args.out}. They are simulated.")


def _votes_table(votes: "Votes") -> "pd.DataFrame":
    import numpy as np

    table = votes.to_frame()
    if len(votes.batches) > 1:
        table["round"] = np.array(votes.batches)[votes.batch]
    if not np.isnat(votes.time).all():
        table["time"] = votes.time
    prices = {source.name: source.price for source in votes.roster.members if source.price is not None}
    if prices:
        table["price"] = table["source"].map(prices)
    return table


def _side_tables(votes: "Votes") -> dict[str, "pd.DataFrame"]:
    """By file name, what `--items`, `--gold` and `--groups` take."""
    import numpy as np
    import pandas as pd

    tables = {}
    items = pd.DataFrame({"item": votes.items.names})
    if not votes.items.columns.empty:
        tables["items.csv"] = items.join(votes.items.columns)
    if len(votes.known):
        known = votes.known.has_label
        tables["gold.csv"] = items[known].assign(label=np.array(votes.classes)[votes.known.labels[known]])
    if votes.roster.groups:
        rows = [(source.name, source.group, source.kind) for source in votes.roster.members]
        tables["groups.csv"] = pd.DataFrame(rows, columns=["source", "group", "kind"])
    return tables
