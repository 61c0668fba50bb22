"""`eotdash check DIR`"""

import argparse
import sys

from eotdash.cli import Commands
from eotdash.cli.questions import add_folder, open_saved


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "check",
        help="print a blind sheet of items, for an expert to label",
        description="Fill in `label` for as many rows as you like, from the top. "
        "Then give the sheet to `eotdash fit --anchor`.",
    )
    add_folder(parser)
    parser.add_argument("--count", type=int, default=100, metavar="N", help="default: 100 items")
    parser.add_argument(
        "--aim",
        choices=("random", "best-source", "totals", "labels"),
        default="random",
        help="what the labels should tell most about; default: a plain random sample",
    )
    parser.add_argument("--question", metavar="NAME", help="where DIR holds several; default: a row for each")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.analysis.known.firmness import firmness
    from eotdash.api.result import Result
    from eotdash.reports.checking import when_to_stop
    from eotdash.reports.tables import csv_bytes

    saved = open_saved(args.folder, args.question)
    sheet = saved.check(args.count, aim=args.aim)
    if isinstance(saved, Result) and len(saved.diagnosis.votes.known):
        print(when_to_stop(firmness(saved.diagnosis, args.aim)), file=sys.stderr)
    sys.stdout.buffer.write(csv_bytes(sheet))
