"""`eotdash.fit` and its result. JAX is loaded when a fit runs, and not before."""

import json
import platform
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib.metadata import version
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from eotdash import __version__
from eotdash.analysis.findings.review import flags
from eotdash.analysis.gold.scoring import gold_score
from eotdash.analysis.labels.answers import Answers, fitted_answers
from eotdash.analysis.labels.new_labels import Prediction, label_new_votes
from eotdash.analysis.sources.costs import cost_table
from eotdash.analysis.sources.ranking import source_table
from eotdash.analysis.verdict import judge
from eotdash.arrays import Floats
from eotdash.errors import InputError
from eotdash.posterior import Fit
from eotdash.progress import Progress, unwatched
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import read_table
from eotdash.reports.tables import csv_bytes, parquet_bytes
from eotdash.settings import DEFAULT_LAM, Method, Preset, Settings
from eotdash.workspace import fit_folder
from eotdash.workspace.fitting import fit_votes


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The tables that `eotdash fit` writes, and soft labels for a training script."""

    fit: Fit
    notes: tuple[str, ...] = ()
    """How the votes were read: what was merged, left out or taken to abstain."""

    @property
    def items(self) -> tuple[str, ...]:
        return self.fit.votes.items

    @property
    def classes(self) -> tuple[str, ...]:
        return self.fit.votes.classes

    @property
    def soft_labels(self) -> Floats:
        """(items, classes), in the order of the input."""
        return np.ascontiguousarray(self._answers.soft)

    @cached_property
    def labels(self) -> pd.DataFrame:
        return self._answers.table()

    @cached_property
    def sources(self) -> pd.DataFrame:
        return source_table(self.fit).assign(flags=flags(self.fit))

    @cached_property
    def costs(self) -> pd.DataFrame:
        return cost_table(self.fit)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What fit.json holds."""
        posterior = self.fit.posterior
        record = {
            "settings": posterior.settings.to_json() | {"temperature": posterior.temperature},
            "versions": {"eotdash": __version__, "python": platform.python_version()}
            | {name: version(name) for name in ("jax", "numpyro", "numpy")},
            "diagnostics": asdict(posterior.diagnostics),
            "warnings": posterior.warnings,
            "seconds": posterior.seconds,
            "verdict": judge(self.fit).headline,
            "ceiling": posterior.ceiling,
            "classes": self.classes,
            "notes": self.notes,
            "gold": self._gold_scores(),
        }
        # JSON has no NaN, which is what R-hat is for a chain that never moved.
        return dict(json.loads(json.dumps(record), parse_constant=lambda _: None))

    def predict(self, data: Any, **reading: Any) -> Prediction:
        """Label new votes with no refit. `reading` corrects how they are read, as in `fit`."""
        options = ReadOptions(**{"classes": self.classes, **reading})
        return label_new_votes(self.fit, read_table(data, options).votes)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write what `eotdash fit --out` writes. `eotdash.load` opens it again."""
        files = {f"{name}.csv": csv_bytes(getattr(self, name)) for name in ("labels", "sources", "costs")}
        files["fit.json"] = json.dumps(self.summary, indent=2).encode()
        files["labels.parquet"] = parquet_bytes(self.labels)
        fit_folder.save_fit(self.fit, Path(folder), files)

    def __repr__(self) -> str:
        sizes = (
            f"{len(self.items):,} items, {len(self.fit.votes.sources):,} sources, {len(self.classes)} classes"
        )
        return f"<eotdash.Result: {sizes}>"

    @cached_property
    def _answers(self) -> Answers:
        return fitted_answers(self.fit)

    def _gold_scores(self) -> dict[str, float] | None:
        if (score := gold_score(self._answers)) is None:
            return None
        return {"items": score.gain.items, "accuracy": score.model, "majority_accuracy": score.majority}


def fit(
    data: Any,
    *,
    items: Any = None,
    gold: Any = None,
    anchor: Any = None,
    preset: Preset = "default",
    method: Method = "quick",
    seed: int = 0,
    temperature: float | Literal["auto"] = "auto",
    psi: float = 0.0,
    lam: float = DEFAULT_LAM,
    class_balance: Sequence[float] | Mapping[Any, float] | None = None,
    exclude: Sequence[Any] | str = (),
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """Fit the label model to a long or wide DataFrame, or to a Snorkel matrix.

    `gold` only scores. `anchor` informs the fit, and is then left out of every score. `reading` takes the
    fields of `ReadOptions`, such as `classes=`, to correct how the table is read. Bad input raises
    `InputError`.
    """
    found = read_table(data, ReadOptions(**reading), items=items, gold=gold, anchor=anchor)
    settings = Settings(
        preset=preset,
        method=method,
        seed=int(seed) if isinstance(seed, Integral) else seed,
        temperature=None if temperature in ("auto", None) else _number("temperature", temperature),
        psi=_number("psi", psi),
        lam=_number("lam", lam),
        class_balance=_shares(class_balance, found.votes.classes),
        exclude=tuple(map(str, [exclude] if np.isscalar(exclude) else exclude)),
    )
    return Result(fit_votes(found.votes, settings, progress or unwatched), tuple(map(str, found.notes)))


def load(folder: str | PathLike[str]) -> Result:
    """Open what `Result.save` or `eotdash fit --out` wrote. This loads no JAX."""
    return Result(fit_folder.load_fit(Path(folder)), fit_folder.load_notes(Path(folder)))


def _number(name: str, value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, not {value!r}.") from None


def _shares(
    balance: Sequence[float] | Mapping[Any, float] | None, classes: tuple[str, ...]
) -> tuple[float, ...] | None:
    # A Series, as from value_counts, goes by its index like a mapping, and never by its order.
    if not isinstance(balance, Mapping | pd.Series):
        return None if balance is None else tuple(balance)
    by_name = {str(name): share for name, share in balance.items()}
    if set(by_name) != set(classes):
        raise InputError(
            f"The class balance must name exactly these classes: {', '.join(map(repr, classes))}."
        )
    return tuple(by_name[name] for name in classes)
