"""`eotdash sweep DIR KNOB`"""

import argparse
import sys
from dataclasses import replace

from eotdash.cli import Commands
from eotdash.cli.questions import add_folder, open_one_question


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "sweep",
        help="print what T, psi or lambda does on a fit's votes",
        description="Print a row per value as CSV. The finding in words goes to standard error.",
    )
    add_folder(parser)
    parser.add_argument("knob", choices=("temperature", "psi", "lam"))
    parser.add_argument("--question", metavar="NAME", help="which, if the folder holds several")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.reports.sweep import sweep_headline
    from eotdash.reports.tables import csv_bytes
    from eotdash.workspace.sweeping import sweep_votes

    saved = open_one_question(args.folder, args.question)
    sweep = sweep_votes(saved.diagnosis.votes, replace(saved.diagnosis.settings, exclude=()), args.knob)
    print(sweep_headline(sweep), file=sys.stderr)
    sys.stdout.buffer.write(csv_bytes(sweep.table))
