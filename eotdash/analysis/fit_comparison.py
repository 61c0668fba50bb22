"""What moved between two fits."""

from dataclasses import dataclass

import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis


@dataclass(frozen=True, eq=False)
class FitComparison:
    shared_items: int
    labels: pd.DataFrame
    """The shared items whose label differs: `item`, `before`, `after`. A tie and no votes count as labels."""
    sources: pd.DataFrame
    """Largest move first: `source`, `change`, and `accuracy` and `rank`, each with `_before` and `_after`."""


def compare_fits(before: Diagnosis, after: Diagnosis) -> FitComparison:
    labels = pd.concat({"before": _labels(before), "after": _labels(after)}, axis=1, join="inner")
    columns = ["source", "rank", "accuracy"]
    sources = before.sources[columns].merge(
        after.sources[columns], on="source", how="outer", suffixes=("_before", "_after")
    )
    sources["change"] = sources["accuracy_after"] - sources["accuracy_before"]
    return FitComparison(
        shared_items=len(labels),
        labels=labels[labels["before"] != labels["after"]].reset_index(),
        sources=sources.sort_values("change", key=abs, ascending=False, ignore_index=True),
    )


def _labels(diagnosis: Diagnosis) -> pd.Series:
    table = diagnosis.labelling.answers.table().set_index("item")
    return table["label"].fillna("(" + table["status"].str.replace("_", " ") + ")")
