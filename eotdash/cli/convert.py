"""`eotdash convert`: any file of votes as plain CSV."""

import argparse
import sys
from pathlib import Path

from eotdash.cli.reading import add_reading_arguments, read_arguments
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.recipe import Recipe


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "convert",
        help="print the votes of any file as plain CSV",
        description="Print the votes as CSV: item,source,label, and confidence where there is any.",
    )
    add_reading_arguments(parser)
    parser.add_argument("--save-recipe", type=Path, metavar="FILE", help="save how it was read, for --recipe")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.reports.tables import csv_bytes

    target = args.save_recipe
    if target and target.exists() and target != args.recipe:
        try:
            Recipe.of(target)
        except InputError:
            raise InputError(
                Message("{name} holds something else than a recipe, and was not replaced.", name=target.name)
            ) from None
    reading = read_arguments(args)
    if target:
        target.write_bytes(reading.recipe.to_bytes())
    sys.stdout.buffer.write(csv_bytes(reading.votes.to_frame()))
