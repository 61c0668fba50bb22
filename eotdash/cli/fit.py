"""`eotdash fit FILE --out DIR`"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from eotdash.cli import Commands, questions
from eotdash.cli.reading import add_reading_arguments, input_paths, read_arguments
from eotdash.message import Message
from eotdash.progress import unwatched
from eotdash.settings import Method, Preset, Settings

if TYPE_CHECKING:
    from eotdash.analysis.diagnosis import Diagnosis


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
    from eotdash.workspace.fit_folder import check_folder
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
    Result(diagnosis, tuple(map(str, reading.notes))).save(args.out)
    print(*filter(None, map(str, _summary(diagnosis, args.out))), sep="\n")


def _summary(diagnosis: "Diagnosis", out: Path) -> Iterator[object]:
    from eotdash.analysis.verdict import judge
    from eotdash.reports import headlines
    from eotdash.reports.agreement import stand_ins
    from eotdash.reports.yardstick import Yardstick

    votes, settings, verdict = diagnosis.votes, diagnosis.settings, diagnosis.once(judge)
    stick, ranking = Yardstick(votes), headlines.ranking_headline(diagnosis, settings.assumes.rank_by)
    yield from verdict.alerts
    yield from ranking * diagnosis.divided
    yield f"Fitted {len(votes):,} votes on {len(votes.items):,} items from {len(votes.sources):,} sources."
    if settings.exclude:
        yield Message("Left out: {sources}.", sources=settings.exclude)
    if settings.class_balance:
        pairs = zip(votes.classes, settings.class_balance, strict=True)
        yield "Class balance: " + ", ".join(f"{name!r} {share:g}" for name, share in pairs)
    if settings.temperature:
        yield f"At this T, no source can be right more than {diagnosis.posterior.ceiling:.1%} of the time."
    if not (diagnosis.measures.contradiction or verdict.sound):
        yield verdict.headline
    yield from (f"- {caution}" for caution in verdict.cautions)
    yield from ranking * (not diagnosis.divided)
    yield headlines.groups(diagnosis) or ""
    if faulty := list(dict.fromkeys(finding.source for finding in diagnosis.review.faults)):
        yield Message("Something stands out in {sources}: see the flags in sources.csv.", sources=faulty)
    if diagnosis.profiles.mostly_rules and diagnosis.truth.told.any():
        yield from headlines.rules(diagnosis)
    elif diagnosis.suggestion.sources or (faulty and not diagnosis.divided):
        yield headlines.pruning(diagnosis)
        yield headlines.saving(diagnosis)
    if accuracy := headlines.label_accuracy(diagnosis):
        yield accuracy
    if score := diagnosis.measures.against_majority:
        how = ", cross-validated" * score.cross_validated
        model, majority = stick.level(score.model_closeness), stick.level(score.majority_closeness)
        yield (
            f"{stick.name.capitalize()} on {score.gain.items:,} gold items{how}: "
            f"{model} ({stick.baseline}: {majority})."
        )
        yield headlines.gain(score.gain, stick, "the model", stick.baseline)
    yield headlines.basis(diagnosis)
    if not diagnosis.truth.told.any():
        yield f"`eotdash check {out}` prints a sheet of random items, and --anchor takes it back."
    yield from stand_ins.sentences(diagnosis.stand_ins)
    more = ", rules.csv" * diagnosis.profiles.mostly_rules
    more += ", stand_ins.csv, for_people.csv" * bool(diagnosis.stand_ins)
    yield f"Wrote labels.csv, sources.csv, costs.csv{more} and fit.json in {out}"
