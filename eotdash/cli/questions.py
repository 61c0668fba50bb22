"""What the commands share where a form has several questions."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from eotdash.cli.reading import open_arguments
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.settings import Settings

if TYPE_CHECKING:
    from eotdash.api.questions import Results
    from eotdash.api.result import Result
    from eotdash.readers.read import Reading


def add_flag(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--all-questions", action="store_true", help=help)


def read_all(
    args: argparse.Namespace, own: Mapping[str, Mapping[str, object]] | None = None
) -> "dict[str, Reading]":
    """The notes go to standard error, each once."""
    from eotdash.readers.forms import where_known
    from eotdash.readers.read import read_questions

    readings = read_questions(*open_arguments(args), own=own)
    _tell({name: reading.notes for name, reading in readings.items()})
    if len(readings) > 1 and (args.gold or args.anchor):
        known = [name for name, reading in readings.items() if (reading.votes.known.labels >= 0).any()]
        print(where_known(known), file=sys.stderr)
    return readings


def _tell(notes: Mapping[str, tuple[Message, ...]]) -> None:
    about = defaultdict[Message, list[str]](list)
    for question, own in notes.items():
        for note in own:
            about[note].append(question)
    for note, names in about.items():
        said = note if len(names) == len(notes) else Message("{names}: {note}", names=names, note=note)
        print(said, file=sys.stderr)


def fit_each(readings: "Mapping[str, Reading]", settings: Settings) -> "Results":
    from eotdash.analysis.verdict import judge
    from eotdash.api.questions import fit_readings

    def show_progress(share: float, step: str) -> None:
        print(f"\x1b[K{step} {share:.0%}", end="\r", file=sys.stderr, flush=True)

    watched = sys.stderr.isatty()
    results = fit_readings(readings, progress=show_progress if watched else None, **settings.to_json())
    print("\x1b[K" * watched, *(f"{note}\n" for note in results.notes), sep="", end="", file=sys.stderr)
    verdicts = {name: each.diagnosis.once(judge) for name, each in results.items()}
    _tell({name: (*verdict.alerts, *verdict.cautions) for name, verdict in verdicts.items()})
    return results


def fit_all(readings: "Mapping[str, Reading]", settings: Settings, out: Path) -> None:
    from eotdash.analysis.questions import QuestionGrid
    from eotdash.reports.agreement import stand_ins
    from eotdash.reports.questions import overview_headline
    from eotdash.wording import count

    results = fit_each(readings, settings)
    results.save(out)
    print(
        f"Fitted {count(sum(map(len, results.votes.values())), 'vote')} on {count(len(results), 'question')}."
    )
    print(*overview_headline(QuestionGrid(results.overview)), sep="\n")
    for sentence in stand_ins.sentences(results.form_stand_ins):
        print(sentence)
    sets = ", sets.csv" * any(votes.question.option for votes in results.votes.values())
    print(f"Wrote overview.csv, all_labels.csv{sets} and a folder for each question in {out}")


def add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder that `eotdash fit --out` wrote")


def open_saved(folder: Path, question: str | None) -> "Result | Results":
    """One question of a folder that holds several, if one is named."""
    from eotdash.api.questions import Results, load

    saved = load(folder)
    if not question or not isinstance(saved, Results):
        return saved
    if question not in saved:
        said = "There is no fit of a question called {name}. The questions are {names:12}."
        raise InputError(Message(said, name=question, names=list(saved)))
    return saved[question]


def open_one_question(folder: Path, question: str | None) -> "Result":
    """The same, for a command that can't answer for several questions at once."""
    from eotdash.api.result import Result

    saved = open_saved(folder, question)
    if not isinstance(saved, Result):
        raise InputError(Message("Choose one question{--question}: {names:12}.", names=list(saved)))
    return saved
