"""What moved between two fits."""

from dataclasses import dataclass

import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.votes import Roster


@dataclass(frozen=True, eq=False)
class FitComparison:
    shared_items: int
    labels: pd.DataFrame
    """The shared items whose label differs: `item`, `before`, `after`. A tie and no votes count as labels."""
    sources: pd.DataFrame
    """Largest move first: `source`, `change`, and `accuracy` and `rank`, each with `_before` and `_after`."""


def compare_fits(before: Diagnosis, after: Diagnosis, today: Roster) -> FitComparison:
    """Sources and items are matched by their ids. A source goes by its name `today`, if it is still there."""
    labels = _labels(before).add_suffix("_before").join(_labels(after), how="inner")
    changed = labels[labels["label_before"] != labels["label"]]
    changed = changed[["item", "label_before", "label"]].set_axis(["item", "before", "after"], axis=1)

    sources = _figures(before).add_suffix("_before").join(_figures(after).add_suffix("_after"), how="outer")
    rosters = before.votes.roster, after.votes.roster, today
    name_of = {source.id: source.name for roster in rosters for source in roster.members}
    sources.insert(0, "source", sources.index.map(name_of))
    sources["change"] = sources["accuracy_after"] - sources["accuracy_before"]
    return FitComparison(
        shared_items=len(labels),
        labels=changed.reset_index(drop=True),
        sources=sources.sort_values("change", key=abs, ascending=False, ignore_index=True),
    )


def _labels(diagnosis: Diagnosis) -> pd.DataFrame:
    """Each `item` and its `label`, by the item's id."""
    table = diagnosis.labelling.answers.table().set_axis(pd.Index(diagnosis.votes.items.ids, dtype="str"))
    without_one = "(" + table["status"].str.replace("_", " ") + ")"
    return table[["item"]].assign(label=table["label"].fillna(without_one))


def _figures(diagnosis: Diagnosis) -> pd.DataFrame:
    """Each source's `rank` and `accuracy`, by its id."""
    roster = diagnosis.votes.roster
    table = diagnosis.sources.set_index("source").loc[list(roster.names), ["rank", "accuracy"]]
    return table.set_axis(pd.Index(roster.ids, dtype="str"))
