"""The defaults on public crowd sets, which are not part of the project."""

from pathlib import Path

import pandas as pd
import pytest

from eotdash.cli.main import main

DATASETS = Path(__file__).parents[3] / "shared/datasets"
pytestmark = pytest.mark.skipif(not DATASETS.exists(), reason="the public sets are not beside the checkout")


@pytest.mark.parametrize(("name", "floor"), [("rte", 0.92), ("dog", 0.82), ("web", 0.81), ("ms", 0.77)])
def test_accuracy_without_gold(name, floor, tmp_path):
    assert main(["fit", str(DATASETS / name / "labels.csv"), "--out", str(tmp_path)]) == 0
    gold, found = (
        pd.read_csv(path, dtype=str).set_index("item")["label"]
        for path in (DATASETS / name / "gold.csv", tmp_path / "labels.csv")
    )
    assert (found.reindex(gold.index) == gold).mean() >= floor
