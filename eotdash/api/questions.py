"""`eotdash.fit_questions`, its results, and `eotdash.load`, which opens either kind."""

import json
import warnings
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from eotdash import __version__
from eotdash.analysis.groups.stacking import by_question, stacked
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.analysis.known.aims import Aim
from eotdash.analysis.labels.new_answers import known_classes, label_new_answers
from eotdash.analysis.labels.new_labels import Prediction
from eotdash.analysis.plans.offers import TOLERANCE
from eotdash.analysis.questions import QuestionGrid, all_labels, label_sets, sets_as_text, standings
from eotdash.api.fitting import fit, names_of
from eotdash.api.result import ByItem, BySource, Result, Table
from eotdash.api.sheets import write_sheets
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.progress import Progress, unwatched
from eotdash.readers.forms import Form, menus, with_sides
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import Reading, as_tables, read_questions
from eotdash.readers.side_tables import as_side_table
from eotdash.reports.questions import together
from eotdash.reports.tables import csv_bytes
from eotdash.reports.team import Reports, ReportSet
from eotdash.workspace import fit_folder
from eotdash.workspace.fitting import fit_in_turn


class Results(Mapping[str, Result]):
    """Each question's `Result` by its name, and the tables that cover them all.

    Attributes:
        notes: Why a question has no result, for each that has none.
    """

    def __init__(self, results: Mapping[str, Result], notes: tuple[str, ...] = ()) -> None:
        self._results, self.notes = dict(results), notes

    def __getitem__(self, question: str) -> Result:
        return self._results[question]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        return f"<eotdash.Results: {', '.join(map(repr, self))}>"

    @property
    def votes(self) -> Form:
        return {name: each.diagnosis.votes for name, each in self.items()}

    @cached_property
    def overview(self) -> pd.DataFrame:
        """A row per question and source: `health` with its interval, `standing`, and the `alpha`."""
        return stacked({name: standings(each.diagnosis) for name, each in self.items()})

    @cached_property
    def labels(self) -> pd.DataFrame:
        """A row per question and item: `label`, `status`, `majority` and `probability`."""
        return all_labels({name: each.labels for name, each in self.items()})

    @cached_property
    def sets(self) -> pd.DataFrame:
        """A row per multi-label answer and item, with lists of options: its `labels`, and the `undecided`."""
        return label_sets({name: each.labels for name, each in self.items()}, self.votes)

    @cached_property
    def stand_ins(self) -> pd.DataFrame | None:
        """With a reference, the alternative annotator test over all the questions together."""
        return None if (found := self.form_stand_ins) is None else found.table

    @cached_property
    def form_stand_ins(self) -> StandIns | None:
        return StandIns.of_form(self.votes)

    def check(self, count: int = 100, aim: Aim = "random") -> pd.DataFrame:
        """`Result.check` for every question, with `count` rows each and an item's rows together."""
        sheet = pd.concat([each.check(count, aim) for each in self.values()]).sort_index(kind="stable")
        return sheet.reset_index(drop=True)

    def with_known(
        self,
        *,
        gold: pd.DataFrame | None = None,
        anchor: pd.DataFrame | None = None,
        random_sample: bool = False,
    ) -> "Results":
        """`Result.with_known` for tables with a `question` column, or a column for each question."""
        known = (as_side_table(table, "label", pd.Index([])) for table in (gold, anchor))
        bare = {name: votes.without_known() for name, votes in self.votes.items()}
        form, notes = with_sides(bare, next(iter(self)), None, *known)
        return Results(
            {name: each.with_votes(form[name], notes, random_sample) for name, each in self.items()},
            self.notes,
        )

    def totals(self, by: str | None = None, *, like_these: bool = False) -> pd.DataFrame:
        """`Result.totals` for every question."""
        return by_question({name: each.totals(by, like_these=like_these) for name, each in self.items()})

    def plans(self, prices: BySource | None = None, tolerance: float = TOLERANCE) -> pd.DataFrame:
        """`Result.plans` for every question. A row's index is its number for that question's result."""
        tables = {name: each.plans(prices, tolerance).reset_index(names="n") for name, each in self.items()}
        return by_question(tables).set_index("n").rename_axis(None)

    def next_votes(self, count: int = 100) -> pd.DataFrame:
        """`Result.next_votes` for every question, with up to `count` rows each."""
        return by_question({name: each.next_votes(count) for name, each in self.items()})

    def save_sheets(self, folder: str | PathLike[str], count: int = 100) -> list[Path]:
        """`Result.save_sheets`, with all of a source's questions on its sheet."""
        return write_sheets([each.diagnosis for each in self.values()], Path(folder), count)

    def predict(self, data: Table, **reading: Any) -> dict[str, Prediction]:
        """`Result.predict` for each question that the new votes answer."""
        options = ReadOptions(**{"menus": menus(self.votes), **reading})
        readings = read_questions(*as_tables(data, options), own=known_classes(self.votes))
        predictions, cautions = label_new_answers({n: r.diagnosis for n, r in self.items()}, readings)
        for caution in set(cautions).difference(*(each.cautions for each in predictions.values())):
            warnings.warn(str(caution), stacklevel=2)
        return predictions

    def save(self, folder: str | PathLike[str]) -> None:
        """Write what `eotdash fit --all-questions --out` writes. `eotdash.load` opens it again."""
        fit_folder.save(Path(folder), self[""].files().items() if "" in self else self._files())

    def _files(self) -> Iterator[tuple[str, bytes]]:
        places, alphas = fit_folder.folder_names(self), QuestionGrid(self.overview).alphas.dropna()
        listed = [
            {"question": name, "folder": places[name], "classes": each.classes, "alpha": alphas.get(name)}
            for name, each in self.items()
        ]
        summary = {"versions": {"eotdash": __version__}, "questions": listed, "notes": self.notes}
        yield "fit.json", json.dumps(summary, indent=2).encode()
        yield "overview.csv", csv_bytes(self.overview)
        yield "all_labels.csv", csv_bytes(self.labels)
        if self.stand_ins is not None:
            yield "stand_ins.csv", csv_bytes(self.stand_ins)
        if len(self.sets):
            yield "sets.csv", csv_bytes(sets_as_text(self.sets))
        for name, each in self.items():
            yield from ((f"{places[name]}/{path}", content) for path, content in each.files().items())

    def report(self, folder: str | PathLike[str]) -> None:
        """Write the team's report and one for each source, each of all the questions."""
        fit_folder.report_output(Path(folder)).write(self.reports().files())

    def reports(self) -> ReportSet:
        return together({name: Reports(each.diagnosis) for name, each in self.items()})


def fit_questions(
    data: Table,
    *,
    items: ByItem | None = None,
    gold: ByItem | None = None,
    anchor: ByItem | None = None,
    **keywords: Any,
) -> Results:
    """Fit every question of a form, each with its own classes.

    Args:
        data, items: As in `fit`. An answer that ticks several options is a yes-or-no question for each.
        gold, anchor: With a `question` column, or a column for each question.
        **keywords: Those of `fit`. They hold for every question.

    Returns:
        A `Result` by each question's name, which is "" where there is only one.
        A question that can't be fitted, as with one class, is left out with a warning.

    Example:
        >>> results = eotdash.fit_questions(pd.read_csv("ratings.csv"))
        >>> results.overview.pivot(index="source", columns="question", values="health")
        >>> results["fluency"].labels
    """
    options = ReadOptions(**{f.name: keywords.pop(f.name) for f in fields(ReadOptions) if f.name in keywords})
    readings = read_questions(*as_tables(data, options, items, gold, anchor))
    results = fit_readings(readings, text=options.text, **keywords)
    for note in results.notes:
        warnings.warn(note, stacklevel=2)
    return results


def fit_readings(
    readings: Mapping[str, Reading],
    exclude: Sequence[Hashable] | str = (),
    progress: Progress | None = None,
    **keywords: Any,
) -> Results:
    left_out = set(names_of(exclude))
    if unknown := left_out.difference(*(each.votes.sources for each in readings.values())):
        raise InputError(Message("There is no source called {name}.", name=min(unknown)))
    if len(readings) > 1 and keywords.get("class_balance") is not None:
        raise InputError(Message("A class balance is one question's. Fit that question alone{--question}."))

    def fit_one(name: str, progress: Progress) -> Result:
        own = sorted(left_out.intersection(readings[name].votes.sources))
        return fit(readings[name], exclude=own, progress=progress, **keywords)

    results, refusals = fit_in_turn(readings, fit_one, progress or unwatched)
    if not results:
        raise InputError(refusals[0])
    return Results(results, tuple(map(str, refusals)))


def load(folder: str | PathLike[str]) -> Result | Results:
    """Open what was saved. This loads no JAX.

    Args:
        folder: What `save` or `eotdash fit --out` wrote.

    Returns:
        `Results` for a folder of several questions, and else a `Result`.

    Example:
        >>> eotdash.load("results").predict(pd.read_csv("new_votes.csv")).labels
    """
    path = Path(folder)

    def result(within: str = "") -> Result:
        return Result(fit_folder.load_fit(path, within), fit_folder.load_notes(path, within))

    with fit_folder.at_rest(path):
        if not (places := fit_folder.question_folders(path)):
            return result()
        return Results({name: result(within) for name, within in places.items()}, fit_folder.load_notes(path))
