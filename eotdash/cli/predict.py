"""`eotdash predict DIR FILE`"""

import argparse
import sys
from typing import TYPE_CHECKING

from eotdash.cli import Commands
from eotdash.cli.questions import add_folder, open_saved, read_all
from eotdash.cli.reading import add_reading_arguments, open_arguments, told
from eotdash.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from eotdash.api.questions import Results
    from eotdash.api.result import Result


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser("predict", help="label new votes from a saved fit, and print them as CSV")
    add_folder(parser)
    parser.add_argument("--sets", action="store_true", help="print multi-label answers as sets of options")
    add_reading_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.api.questions import Results
    from eotdash.reports.tables import csv_bytes

    saved = open_saved(args.folder, args.question)
    if args.sets and not (
        isinstance(saved, Results) and any(v.question.option for v in saved.votes.values())
    ):
        raise InputError("Sets need all the options of a multi-label answer, as `fit --all-questions` saves.")
    labels = _of_all(saved, args) if isinstance(saved, Results) else _of_one(saved, args)
    sys.stdout.buffer.write(csv_bytes(labels))


def _of_one(saved: "Result", args: argparse.Namespace) -> "pd.DataFrame":
    from eotdash.analysis.labels.new_labels import label_new_votes
    from eotdash.readers.forms import read_for

    fit = saved.diagnosis
    # A small batch may lack a class, or hold too few values to tell a class from an abstention.
    args.classes = args.classes or fit.posterior.classes
    if args.question == fit.votes.question.name:  # It chose the fit. The file may hold that question alone.
        args.question = None
    prediction = label_new_votes(fit, told(read_for(fit.votes, *open_arguments(args))).votes)
    for warning in prediction.warnings:
        print(warning, file=sys.stderr)
    return prediction.labels


def _of_all(saved: "Results", args: argparse.Namespace) -> "pd.DataFrame":
    from eotdash.analysis.labels.new_answers import known_classes, label_new_answers
    from eotdash.analysis.questions import all_labels, label_sets, sets_as_text
    from eotdash.readers.forms import menus

    args.menus, fits = menus(saved.votes), {name: each.diagnosis for name, each in saved.items()}
    predictions, cautions = label_new_answers(fits, read_all(args, known_classes(saved.votes)))
    for caution in cautions:
        print(caution, file=sys.stderr)
    labels = {name: each.labels for name, each in predictions.items()}
    return sets_as_text(label_sets(labels, saved.votes)) if args.sets else all_labels(labels)
