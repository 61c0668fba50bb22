"""`eotdash predict DIR FILE`"""

import argparse
import sys
from pathlib import Path

from eotdash.cli import Commands
from eotdash.cli.reading import add_reading_arguments, read_arguments


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser("predict", help="label new votes from a saved fit, and print them as CSV")
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder that `eotdash fit --out` wrote")
    add_reading_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.analysis.labels.new_labels import label_new_votes
    from eotdash.reports.tables import csv_bytes
    from eotdash.workspace.fit_folder import load_fit

    fit = load_fit(args.folder)
    # A small batch may lack a class, or hold too few values to tell a class from an abstention.
    args.classes = args.classes or fit.posterior.classes
    prediction = label_new_votes(fit, read_arguments(args).votes)
    for warning in prediction.warnings:
        print(warning, file=sys.stderr)
    sys.stdout.buffer.write(csv_bytes(prediction.labels))
