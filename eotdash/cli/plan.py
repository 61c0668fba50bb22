"""`eotdash plan DIR`"""

import argparse
import sys
from pathlib import Path

from eotdash.cli import Commands
from eotdash.cli.questions import add_folder, open_one_question
from eotdash.message import Message


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "plan",
        help="print whom to ask next time, with each plan's price and accuracy",
        description="Print a row per plan as CSV, cheapest first. "
        "The suggestion in words, and the rule to follow, go to standard error.",
    )
    add_folder(parser)
    parser.add_argument(
        "--prices",
        type=Path,
        metavar="FILE",
        help="`source,price`, per vote; default: the votes' own prices, or else 1 for each",
    )
    parser.add_argument(
        "--tolerance",
        type=float,
        metavar="SHARE",
        help="the accuracy that the suggestion may give up for a lower price; default: 0.01, one point",
    )
    parser.add_argument(
        "--labels",
        type=int,
        metavar="N",
        help="print the labels of plan number N, from 0, instead; give the same --prices",
    )
    parser.add_argument("--question", metavar="NAME", help="which, if the folder holds several")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.analysis.plans.offers import TOLERANCE, offers_at
    from eotdash.reports import plans
    from eotdash.reports.plan_words import plan_name, plan_rule
    from eotdash.reports.tables import csv_bytes

    saved = open_one_question(args.folder, args.question)
    offers = offers_at(saved.diagnosis, args.prices)
    if args.labels is None:
        tolerance = TOLERANCE if args.tolerance is None else args.tolerance
        row, table = offers.suggested(tolerance), plans.plan_table(offers, tolerance)
        said = plans.finding(offers, tolerance)
    else:
        row, table = args.labels, offers.labels(args.labels).reset_index()
        said = [Message("{plan}.", plan=plan_name(offers.plan(row), offers.trial))]
    rule = Message("Plan {row}: {rule}", row=row, rule=plan_rule(offers.plan(row), offers.trial))
    print(*said, rule, sep="\n", file=sys.stderr)
    sys.stdout.buffer.write(csv_bytes(table))
