"""`eotdash agreement FILE`"""

import argparse
import sys

from eotdash.cli import Commands
from eotdash.cli.reading import add_reading_arguments, open_arguments
from eotdash.errors import InputError

_BREAKDOWNS = ("measures", "classes", "pairs", "sources", "groups", "camps")
_TEXTS = ("paragraph", "markdown", "latex", "report")
_STAND_INS = ("stand-ins", "margins", "for-people", "for-models")
_SHOWN = (*_BREAKDOWNS, *_TEXTS, *_STAND_INS)


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "agreement",
        help="print how well the sources agree, and whether a model can stand in; needs no fit",
        description="Print measure,value,low,high as CSV. The finding in words goes to standard error.",
    )
    add = parser.add_argument
    add("--show", choices=_SHOWN, default="measures", metavar="WHAT", help=f"one of {', '.join(_SHOWN)}")
    add("--by", metavar="COLUMN", help="alpha, or the stand-ins, for each value of an item column")
    add("--level", type=float, default=0.9, metavar="0.9", help="of the intervals; papers usually want 0.95")
    add("--target", type=float, metavar="SHARE", help="the agreement at which items are left to the models")
    add("--all-questions", action="store_true", help="read every question, and add a question column")
    add_reading_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.api.agreement import Agreement
    from eotdash.reports.tables import csv_bytes

    if args.by is not None and args.show not in ("measures", "stand-ins"):
        raise InputError("--by goes alone, or with --show stand-ins.")
    found = Agreement.read(open_arguments(args), args.all_questions, args.level, args.target)
    if args.by is not None:
        shown = found.slices(args.by) if args.show == "measures" else found.stand_ins_by(args.by)
    elif args.show in ("markdown", "latex"):
        shown = found.table(args.show)
    else:
        shown = getattr(found, args.show.replace("-", "_"))
    print(*found.notes, found.summary, sep="\n", file=sys.stderr)
    sys.stdout.buffer.write(f"{shown}\n".encode() if isinstance(shown, str) else csv_bytes(shown))
