"""`eotdash fit FILE --out DIR`"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

from eotdash.cli import Commands, questions
from eotdash.cli.reading import add_reading_arguments, input_paths, read_arguments
from eotdash.progress import unwatched
from eotdash.settings import Method, Preset, Settings


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser("fit", help="fit the model, and write labels, sources and costs as CSV")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    questions.add_flag(parser, "fit every question, each into a folder of its own, beside an overview")
    add_reading_arguments(parser)
    model = parser.add_argument_group("the model")
    model.add_argument("--preset", choices=get_args(Preset), default="default")
    model.add_argument("--method", choices=get_args(Method), default="quick")
    model.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed repeats a fit")
    model.add_argument("--temperature", type=number, metavar="auto|T", help="T, a floor on error")
    model.add_argument("--psi", type=float, default=0.0, metavar="X", help="psi, how much cost is forgiven")
    model.add_argument("--lam", type=number, metavar="auto|X", help="lambda, the coupling's blur")
    model.add_argument(
        "--class-balance", type=shares, metavar="0.9,0.1", help="in the order of --classes; default: learned"
    )
    model.add_argument(
        "--exclude", action="append", default=[], metavar="SOURCE", help="fit without this source; may repeat"
    )
    parser.set_defaults(run=run)


def number(text: str) -> float | None:
    return None if text.strip().lower() == "auto" else float(text)


def shares(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.split(",")))


def run(args: argparse.Namespace) -> None:
    from eotdash.api.result import Result
    from eotdash.model.size import estimate_bytes
    from eotdash.reports.terminal import fit_summary
    from eotdash.workspace.fit_folder import check_folder, save
    from eotdash.workspace.fitting import fit_votes

    settings = Settings(**{name: getattr(args, name) for name in Settings().to_json()})
    readings = questions.read_all(args) if args.all_questions else {}
    check_folder(args.out, input_paths(args), readings)
    if len(readings) > 1:
        questions.fit_all(readings, settings, args.out)
        return
    reading = next(iter(readings.values()), None) or read_arguments(args)
    votes = reading.votes
    settings = replace(settings, class_balance=reading.by_class(settings.class_balance))

    def show_progress(share: float, step: str) -> None:
        if share < 1:
            memory = f"about {needed / 2**30:.1f} GB of memory"
            print(f"\x1b[K{step} {share:.0%} ({memory})", end="\r", file=sys.stderr, flush=True)
        else:
            print("\x1b[K", end="", file=sys.stderr, flush=True)

    needed = estimate_bytes(votes, settings)
    diagnosis = fit_votes(votes, settings, show_progress if sys.stderr.isatty() else unwatched)
    written = Result(diagnosis, tuple(map(str, reading.notes))).files()
    save(args.out, written.items())
    print(*fit_summary(diagnosis), sep="\n")
    if not (diagnosis.votes.known.drawn.any() or diagnosis.reference):
        print(f"`eotdash check {args.out}` prints a sheet of random items, and --anchor takes it back.")
    print(f"Wrote {', '.join(name for name in written if name.endswith('.csv'))} and fit.json in {args.out}")
