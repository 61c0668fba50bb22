"""Fits made by hand, so that each expected value can be worked out on paper and no test waits for JAX."""

import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.costs import costs_for
from eotdash.posterior import Diagnostics, Posterior
from eotdash.settings import Settings
from eotdash.votes import Votes


@pytest.fixture(scope="session")
def votes_of():
    def make(rows, classes="ab"):
        """One string an item and one letter a source, with `.` for no vote."""
        cast = [(f"i{i}", f"s{s}", v) for i, row in enumerate(rows) for s, v in enumerate(row) if v != "."]
        return Votes.from_frame(
            pd.DataFrame(cast, columns=["item", "source", "label"]),
            items=[f"i{i}" for i in range(len(rows))],
            sources=[f"s{s}" for s in range(len(rows[0]))],
            classes=list(classes),
        )

    return make


@pytest.fixture(scope="session")
def fit_of():
    def make(votes, accuracy=0.8, preset="paper"):
        """The exact posterior for sources with these accuracies and even errors.

        Under the paper preset nothing is calibrated, so that the probabilities are those of Bayes' rule.
        """
        d, sources = len(votes.classes), len(votes.sources)
        right = np.broadcast_to(accuracy, sources).astype(float)[:, None, None]
        response = np.where(np.eye(d, dtype=bool), right, (1 - right) / (d - 1))
        posterior = Posterior(
            settings=Settings(preset=preset),
            temperature=0.01,
            ceiling=0.99,
            sources=votes.sources,
            classes=votes.classes,
            diagnostics=Diagnostics(True, 2, 0),
            seconds=0,
            cost=costs_for(response, 0.01) + np.array([0, -0.01, 0.01])[:, None, None, None],
            health_paper_draws=np.zeros((2, sources)),
            nodes=np.eye(d),
            log_weights=np.log(np.full(d, 1 / d)),
            silence=np.zeros((sources, d)),
            evidence=np.log(response).swapaxes(1, 2),
            family=np.arange(sources, dtype=np.int32),
        )
        return Diagnosis.of(votes, posterior)

    return make
