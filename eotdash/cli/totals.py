"""`eotdash totals DIR`"""

import argparse
import sys

from eotdash.cli import Commands
from eotdash.cli.questions import add_folder, open_one_question
from eotdash.errors import InputError


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "totals",
        help="print each class's true share, or a scale's true mean, with its interval",
        description="Print slice,class,value,low,high as CSV. The finding in words goes to standard error.",
    )
    add = parser.add_argument
    add_folder(parser)
    add("--by", metavar="COLUMN", help="also for each value of an item column, such as the system")
    add("--compare", action="store_true", help="with --by: the difference between each two slices")
    add("--pairs", action="store_true", help="each system's win rate, where an item compares two")
    add(
        "--like-these",
        action="store_true",
        help="intervals about more items like these; default: these alone",
    )
    add("--question", metavar="NAME", help="which, if the folder holds several")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.analysis.totals.totals import Totals
    from eotdash.reports import totals as said
    from eotdash.reports.tables import csv_bytes

    if args.compare and not args.by:
        raise InputError("--compare needs --by, with the column whose values are compared.")
    if args.pairs and args.by:
        raise InputError("--pairs goes without --by.")
    saved = open_one_question(args.folder, args.question)

    if args.pairs:
        table = saved.win_rates(like_these=args.like_these)
        print(said.best_system(table), file=sys.stderr)
    else:
        totals = saved.diagnosis.once(Totals.of, args.by, args.like_these)
        table, figure = totals.comparisons() if args.compare else totals.table(), said.main_figure(totals)
        print(said.overall(totals, figure), file=sys.stderr)
        if len(totals.slices) > 2:
            print(said.first_two(saved.diagnosis, totals, figure), file=sys.stderr)
    print(said.basis(saved.diagnosis, args.like_these), file=sys.stderr)
    sys.stdout.buffer.write(csv_bytes(table))
