"""`eotdash check DIR`"""

import argparse
import sys
from pathlib import Path

from eotdash.cli import Commands


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "check",
        help="print a blind sheet of random items, for an expert to label",
        description="Fill in `label` for as many rows as you like, from the top. "
        "Then give the sheet to `eotdash fit --anchor`.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder that `eotdash fit --out` wrote")
    parser.add_argument("--count", type=int, default=100, metavar="N", help="default: 100 items")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.api import load
    from eotdash.reports.tables import csv_bytes

    sys.stdout.buffer.write(csv_bytes(load(args.folder).check(args.count)))
