"""`eotdash convert`: any file of votes as plain CSV."""

import argparse
import sys

from eotdash.cli.reading import add_reading_arguments, read_arguments


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "convert",
        help="print the votes of any file as plain CSV",
        description="Print the votes as CSV: item,source,label, and confidence where there is any.",
    )
    add_reading_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.reports.tables import csv_bytes

    sys.stdout.buffer.write(csv_bytes(read_arguments(args).votes.to_frame()))
