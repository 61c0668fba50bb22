"""What `eotdash.fit` and `eotdash.load` give."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.comparison import group_table
from eotdash.analysis.known.aims import Aim
from eotdash.analysis.known.sheet import blind_sheet
from eotdash.analysis.labels.new_labels import Prediction, label_new_votes
from eotdash.analysis.plans.more_votes import purchase
from eotdash.analysis.plans.offers import TOLERANCE, Offers, offers_at
from eotdash.analysis.sources.rules import rule_table
from eotdash.analysis.sweep import Knob
from eotdash.analysis.totals.totals import Totals
from eotdash.analysis.totals.win_rates import win_rates
from eotdash.api.sheets import write_sheets
from eotdash.arrays import Floats
from eotdash.errors import InputError
from eotdash.message import PROSE, Message
from eotdash.progress import Progress, unwatched
from eotdash.readers.forms import read_for, with_sides
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import as_tables
from eotdash.readers.side_tables import as_side_table
from eotdash.reports.agreement.files import stand_in_files
from eotdash.reports.plan_words import plan_rule
from eotdash.reports.plans import plan_table
from eotdash.reports.summary import summary
from eotdash.reports.tables import csv_bytes, parquet_bytes
from eotdash.reports.team import Reports
from eotdash.votes import Votes
from eotdash.workspace import fit_folder
from eotdash.workspace.sweeping import sweep_votes

Table: TypeAlias = pd.DataFrame | np.ndarray | Sequence[object] | Mapping[str, object]
ByItem: TypeAlias = pd.DataFrame | pd.Series | np.ndarray | Mapping[Any, Any] | Sequence[object]
BySource: TypeAlias = pd.DataFrame | pd.Series | Mapping[Any, Any] | str | PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The tables that `eotdash fit` writes, and soft labels for a training script.

    Attributes:
        notes: How the votes were read: what was merged, left out or taken to abstain.
    """

    diagnosis: Diagnosis
    notes: tuple[str, ...] = ()
    _listed: list[Offers] = field(default_factory=list, init=False)
    """The plans that `plans` last listed, if it has, since their numbers depend on the prices."""

    @property
    def items(self) -> tuple[str, ...]:
        """The names of the rows of `soft_labels`."""
        return self.diagnosis.votes.items.names

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the columns of `soft_labels`."""
        return self.diagnosis.votes.classes

    @property
    def soft_labels(self) -> Floats:
        """(items, classes) Calibrated probabilities, in the order of the input."""
        return np.array(self.diagnosis.labelling.answers.soft, order="C")

    @cached_property
    def labels(self) -> pd.DataFrame:
        """A row per item: `label`, `status`, `majority` and `p_<class>`. A scale adds `score`."""
        return self.diagnosis.labels.copy()

    @cached_property
    def groups(self) -> pd.DataFrame:
        """A row per group of sources: `health` and `accuracy`, with 90% intervals."""
        return self.diagnosis.once(group_table).drop(columns="without", errors="ignore")

    @cached_property
    def sources(self) -> pd.DataFrame:
        """A row per source: `health`, `accuracy` and `rank` with 90% intervals, `flags`, and more."""
        return self.diagnosis.sources.copy()

    @cached_property
    def costs(self) -> pd.DataFrame:
        """A row per source, true class and vote: `cost` and `share`, with 90% intervals."""
        return self.diagnosis.confusions.table()

    @cached_property
    def rules(self) -> pd.DataFrame:
        """A row per source outside any reference: its conflicts, and `advice` to drop, rewrite or keep it."""
        return self.diagnosis.once(rule_table).reset_index(drop=True)

    @cached_property
    def findings(self) -> pd.DataFrame:
        """A row for each thing that stands out in a source, with its evidence and a next step."""
        return self.diagnosis.review.table(PROSE)

    @cached_property
    def stand_ins(self) -> pd.DataFrame | None:
        """With a reference, a row per source outside it: `winning_rate`, `advantage`, `passes`, and more."""
        return None if (found := self.diagnosis.stand_ins) is None else found.table.copy()

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What fit.json holds."""
        return summary(self.diagnosis, self.notes)

    def check(self, count: int = 100, aim: Aim = "random") -> pd.DataFrame:
        """Draw a blind sheet of items, for an expert to label.

        Args:
            count: How many items.
            aim: What the labels should tell most about: "best-source", "totals" or "labels".

        Returns:
            `item`, the item's text, an empty `label`, and `sample`. Give it back, filled, as `anchor`.

        Example:
            >>> sheet = result.check(100)
            >>> sheet["label"] = expert_labels
            >>> result.with_known(anchor=sheet).summary["label_accuracy"]
        """
        return blind_sheet(self.diagnosis, count, aim)

    def with_known(
        self, *, gold: ByItem | None = None, anchor: ByItem | None = None, random_sample: bool = False
    ) -> "Result":
        """Take in more known labels, with no refit.

        Args:
            gold, anchor: As in `fit`.
            random_sample: Whether their items were drawn at random. A sheet from `check` says so itself.

        Returns:
            A new result. This one is unchanged.
        """
        votes, rows = self.diagnosis.votes, pd.RangeIndex(len(self.items))
        known = as_side_table(gold, "label", rows), as_side_table(anchor, "label", rows)
        form, notes = with_sides(
            {votes.question.name: votes.without_known()}, votes.question.name, None, *known
        )
        return self.with_votes(form[votes.question.name], notes, random_sample)

    def with_votes(self, more: Votes, notes: Sequence[Message], random_sample: bool) -> "Result":
        """For the same votes, whose known labels are added to this result's."""
        votes = self.diagnosis.votes
        if (more.items.names, more.classes) != (votes.items.names, votes.classes):
            raise InputError("The anchors have items or classes that this fit lacks. Give them to a new fit.")
        added = more.known.as_random_sample() if random_sample else more.known
        votes = votes.with_known(votes.known.followed_by(added))
        return Result(replace(self.diagnosis, votes=votes), (*self.notes, *map(str, notes)))

    def totals(self, by: str | None = None, *, like_these: bool = False) -> pd.DataFrame:
        """Each class's true share, and on a scale the true mean `score`.

        Args:
            by: An item column. Each of its values is a `slice`, after "" for all the items.
            like_these: Whether the intervals are about more items like these, and not about these alone.

        Returns:
            A row per `slice` and `class`: the `value` from `low` to `high`, and what the `raw` votes say.

        Example:
            >>> result.with_known(anchor=sheet).totals(by="system")
        """
        return self.diagnosis.once(Totals.of, by, like_these).table()

    def compare(self, by: str, *, like_these: bool = False) -> pd.DataFrame:
        """A row per `slice`, `other` and `class`: the `difference` of their totals, from `low` to `high`."""
        return self.diagnosis.once(Totals.of, by, like_these).comparisons()

    def win_rates(self, *, like_these: bool = False) -> pd.DataFrame:
        """Where each item compares two systems, a row per `system`: its `win_rate` from `low` to `high`."""
        return self.diagnosis.once(win_rates, like_these).copy()

    def plans(self, prices: BySource | None = None, tolerance: float = TOLERANCE) -> pd.DataFrame:
        """Compare ways to label more items: whom to ask, at what price, and how well.

        Args:
            prices: Of one vote: a mapping by source, or a table or file with `source` and `price`.
                By default the votes' own, or else 1 for each.
            tolerance: The accuracy that the suggestion may give up for a lower price. On a scale, in grades.

        Returns:
            A row per `plan`, cheapest first: its `price` per item, its `accuracy` with a 90% interval, and
            which is `suggested`.

        Example:
            >>> plans = result.plans({"small": 0.0002, "medium": 0.001, "large": 0.01})
            >>> result.labels_under(plans["suggested"].idxmax())
        """
        offers = offers_at(self.diagnosis, prices)
        table = plan_table(offers, tolerance)
        self._listed[:] = [offers]
        return table

    def labels_under(self, n: int) -> pd.Series:
        """The labels that plan number `n` of the latest `plans` gives on these votes, by item."""
        return self._offers().labels(n)

    def rule_of(self, n: int) -> str:
        """How to follow plan number `n` of the latest `plans`, in words."""
        offers = self._offers()
        return plan_rule(offers.plan(n), offers.trial).say(PROSE)

    def _offers(self) -> Offers:
        return self._listed[0] if self._listed else offers_at(self.diagnosis)

    def next_votes(self, count: int = 100) -> pd.DataFrame:
        """The items that another vote would help most, in that order, and who should cast it.

        Args:
            count: How many votes to buy. There are fewer rows where fewer items would gain.

        Returns:
            `item` and `source`.
        """
        return self.diagnosis.once(purchase, count).table()

    def save_sheets(self, folder: str | PathLike[str], count: int = 100) -> list[Path]:
        """Write `next_votes` as a sheet for each source, and one of the items that need an expert."""
        return write_sheets([self.diagnosis], Path(folder), count)

    def sweep(self, knob: Knob, progress: Progress | None = None) -> pd.DataFrame:
        """Fit at several values of one knob, each time without the same fifth of the votes.

        Args:
            knob: "temperature", "psi" or "lam".
            progress: As in `fit`.

        Returns:
            A row per `value`: how well the held-out votes are `predicted`, the labels `changed`, the
            `rank_correlation`, the score `on_known` labels, and which is `in_use` and `best`.
        """
        settings = replace(self.diagnosis.settings, exclude=())
        return sweep_votes(self.diagnosis.votes, settings, knob, progress or unwatched).table

    def predict(self, data: Table, **reading: Any) -> Prediction:
        """Label new votes with no refit.

        Args:
            data: Votes from the same sources, as in `fit`. Sources and classes are matched by name.
            **reading: Corrections of how they are read, as in `fit`.

        Returns:
            Their `labels`, `soft_labels` and `warnings`.
        """
        options = ReadOptions(**{"classes": self.classes, **reading})
        found = read_for(self.diagnosis.votes, *as_tables(data, options))
        return label_new_votes(self.diagnosis, found.votes)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write what `eotdash fit --out` writes. `eotdash.load` opens it again."""
        fit_folder.save(Path(folder), self.files().items())

    def files(self) -> dict[str, bytes]:
        """What `save` writes, by path."""
        files = {f"{name}.csv": csv_bytes(getattr(self, name)) for name in ("labels", "sources", "costs")}
        if self.diagnosis.profiles.mostly_rules:
            files["rules.csv"] = csv_bytes(self.rules)
        if len(self.groups):
            files["by_group.csv"] = csv_bytes(self.groups)
        files["fit.json"] = json.dumps(self.summary, indent=2).encode()
        files["labels.parquet"] = parquet_bytes(self.labels)
        files |= stand_in_files(self.diagnosis.stand_ins)
        return files | fit_folder.saved_files(self.diagnosis)

    def report(self, folder: str | PathLike[str]) -> None:
        """Write what `eotdash report --out` writes: the team's report, and one for each source."""
        fit_folder.report_output(Path(folder)).write(Reports(self.diagnosis).files())

    def __repr__(self) -> str:
        sources = len(self.diagnosis.votes.sources)
        return (
            f"<eotdash.Result: {len(self.items):,} items, {sources:,} sources, {len(self.classes)} classes>"
        )
