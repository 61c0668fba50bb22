"""`eotdash fit FILE --out DIR`"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from eotdash.cli.reading import add_reading_arguments, input_paths, read_arguments
from eotdash.progress import unwatched
from eotdash.settings import DEFAULT_LAM, Method, Preset, Settings
from eotdash.wording import listed

if TYPE_CHECKING:
    from eotdash.api import Result


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser("fit", help="fit the model, and write labels, sources and costs as CSV")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add_reading_arguments(parser)
    model = parser.add_argument_group("the model")
    model.add_argument("--preset", choices=get_args(Preset), default="default")
    model.add_argument("--method", choices=get_args(Method), default="quick")
    model.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed repeats a fit")
    model.add_argument("--temperature", type=temperature, metavar="auto|T", help="T, a floor on error")
    model.add_argument("--psi", type=float, default=0.0, metavar="X", help="psi, how much cost is forgiven")
    model.add_argument(
        "--lam", type=float, default=DEFAULT_LAM, metavar="X", help="lambda, the coupling's blur"
    )
    model.add_argument(
        "--class-balance", type=shares, metavar="0.9,0.1", help="in the order of --classes; default: learned"
    )
    model.add_argument(
        "--exclude", action="append", default=[], metavar="SOURCE", help="fit without this source; may repeat"
    )
    parser.set_defaults(run=run)


def temperature(text: str) -> float | None:
    return None if text.strip().lower() == "auto" else float(text)


def shares(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.split(",")))


def run(args: argparse.Namespace) -> None:
    from eotdash.api import Result
    from eotdash.model.size import estimate_bytes
    from eotdash.workspace.fit_folder import check_folder
    from eotdash.workspace.fitting import fit_votes

    settings = Settings(**{name: getattr(args, name) for name in Settings().to_json()})
    check_folder(args.out, input_paths(args))
    reading = read_arguments(args)
    votes = reading.votes

    def show_progress(share: float, step: str) -> None:
        if share < 1:
            memory = f"about {needed / 2**30:.1f} GB of memory"
            print(f"\x1b[K{step} {share:.0%} ({memory})", end="\r", file=sys.stderr, flush=True)
        else:
            print("\x1b[K", end="", file=sys.stderr, flush=True)

    needed = estimate_bytes(votes, settings)
    fit = fit_votes(votes, settings, show_progress if sys.stderr.isatty() else unwatched)
    result = Result(fit, tuple(map(str, reading.notes)))
    result.save(args.out)
    print(*_summary(result), f"Wrote labels.csv, sources.csv, costs.csv and fit.json in {args.out}", sep="\n")


def _summary(result: "Result") -> list[str]:
    votes, summary = result.fit.votes, result.summary
    lines = [
        f"Fitted {len(votes):,} votes on {len(votes.items):,} items from {len(votes.sources):,} sources.",
        summary["verdict"],
        *(f"- {warning}" for warning in summary["warnings"]),
        f"At this T, no source can be right more than {summary['ceiling']:.1%} of the time.",
    ]
    if left_out := summary["settings"]["exclude"]:
        lines.append(f"Left out: {listed(left_out)}.")
    if balance := summary["settings"]["class_balance"]:
        pairs = zip(result.classes, balance, strict=True)
        lines.append("Class balance: " + ", ".join(f"{name!r} {share:g}" for name, share in pairs))
    if gold := summary["gold"]:
        lines.append(
            f"Accuracy on {gold['items']:,} gold items: {gold['accuracy']:.1%} "
            f"(majority vote: {gold['majority_accuracy']:.1%})."
        )
    return lines
