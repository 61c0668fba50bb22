"""Fits made by hand, so that each expected value can be worked out on paper and no test waits for JAX."""

import numpy as np
import pandas as pd
import pytest

from eotdash.posterior import Diagnostics, Fit, Posterior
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
    def make(votes, accuracy=0.8, spread=0.01, lead_error=0.0):
        """The exact posterior for sources with these accuracies and even errors. Health is accuracy."""
        d, sources = len(votes.classes), len(votes.sources)
        right = np.broadcast_to(accuracy, sources).astype(float)[:, None, None]
        response = np.where(np.eye(d, dtype=bool), right, (1 - right) / (d - 1))
        soft = np.ones((len(votes.items), d))
        np.multiply.at(soft, votes.item, response[votes.source, :, votes.label])
        draws = right.T[0] + spread * np.random.default_rng(0).standard_normal((2000, sources))
        ends = np.array([0, -0.01, 0.01])[:, None, None, None]
        posterior = Posterior(
            settings=Settings(preset="paper"),
            temperature=0.01,
            ceiling=0.99,
            diagnostics=Diagnostics(True, 2000, 0),
            warnings=(),
            seconds=0,
            nodes=np.eye(d),
            log_weights=np.zeros(d),
            silence=np.zeros((sources, d)),
            evidence=np.log(response).swapaxes(1, 2),
            family=np.arange(sources),
            side=np.full(sources, -1),
            hedge=0,
            sources=votes.sources,
            classes=votes.classes,
            soft_labels=soft / soft.sum(axis=1, keepdims=True),
            lead_error=np.full(len(soft), lead_error),
            response=response + ends,
            cost=(1 - response) / (d - 1) + ends,
            health_draws=draws,
            health_paper_draws=draws / 2,
            accuracy_draws=draws,
        )
        return Fit(votes, posterior)

    return make
