"""`eotdash more DIR`"""

import argparse
import sys
from pathlib import Path

from eotdash.cli import Commands
from eotdash.cli.questions import add_folder, open_saved
from eotdash.message import Message


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "more",
        help="print the items that another vote would help most, and who should cast it",
        description="Print `item,source` as CSV. What the votes should buy goes to standard error.",
    )
    add_folder(parser)
    parser.add_argument("--count", type=int, default=100, metavar="N", help="default: 100 votes")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="SHEETS",
        help="also write a sheet for each source in this folder, and one for an expert",
    )
    parser.add_argument(
        "--question", metavar="NAME", help="where DIR holds several; default: N votes on each"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.analysis.plans.more_votes import purchase
    from eotdash.api.result import Result
    from eotdash.reports.plans import what_it_buys
    from eotdash.reports.tables import csv_bytes

    saved = open_saved(args.folder, args.question)
    for question, result in ({"": saved} if isinstance(saved, Result) else saved).items():
        said = what_it_buys(result.diagnosis.once(purchase, args.count), args.count)
        form = "{question}: {said}" if question else "{said}"
        print(Message(form, question=question, said=said), file=sys.stderr)
    if args.out:
        written = saved.save_sheets(args.out, args.count)
        print(
            Message("Wrote {sheets:sheet} in {out:s}", sheets=len(written), out=str(args.out)),
            file=sys.stderr,
        )
    sys.stdout.buffer.write(csv_bytes(saved.next_votes(args.count)))
