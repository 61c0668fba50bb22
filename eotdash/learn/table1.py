"""The paper's Table 1, for a fit that was not shown the true classes."""

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.scoring import credit
from eotdash.arrays import Codes, Floats
from eotdash.posterior import INTERVAL
from eotdash.tally.majority import vote_counts
from eotdash.votes import Votes

MODEL, DRAWS, MAJORITY, PRUNED = "EOT", "EOT, single draws of y", "Majority vote", "Majority vote, two pruned"
PAPER = pd.DataFrame(
    {
        "Paper's accuracy": ["0.94 ± 0.03", "", "0.75", "0.81"],
        "Paper's Brier": ["0.12 ± 0.08", "", "0.25", "0.19"],
    },
    index=[MODEL, DRAWS, MAJORITY, PRUNED],
)
_DRAWS_OF_Y = 400


def table1(fit: Diagnosis, gold: Codes) -> pd.DataFrame:
    """`accuracy` and `brier` by method, with `_low` and `_high` for the credible interval over draws of y.

    The Brier score is the paper's: half the sum over the classes, so a hard label's is its error rate.
    """
    votes = fit.votes.with_known(fit.votes.known.plus(np.arange(len(gold)), gold, teaches=False))
    answers = fit.labelling.answers
    model = {"accuracy": credit(answers.shares, gold).mean(), "brier": _brier(answers.soft, votes).mean()}
    pruned = votes.without_sources(fit.ranking.worst_first[:2])
    rows = {
        MODEL: model,
        DRAWS: _single_draws(fit, votes),
        MAJORITY: _majority(votes),
        PRUNED: _majority(pruned),
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Method")


def majority_accuracy(votes: Votes) -> float:
    """Majority vote's accuracy on the gold. A fair coin breaks a tie."""
    return float(credit(votes.question.majority(vote_counts(votes)), votes.known.gold.labels).mean())


def _majority(votes: Votes) -> dict[str, float]:
    accuracy = majority_accuracy(votes)
    return {"accuracy": accuracy, "brier": 1 - accuracy}


def _brier(soft: Floats, votes: Votes) -> Floats:
    return ((soft - np.eye(len(votes.classes))[votes.known.gold.labels]) ** 2).sum(axis=-1) / 2


def _single_draws(fit: Diagnosis, votes: Votes) -> dict[str, float]:
    """Score whole sets of labels, each drawn item by item from the posterior of y."""
    nodes, patterns = fit.posterior.nodes, fit.profiles.patterns
    rng = np.random.default_rng(fit.posterior.settings.seed)
    chances = fit.consensus.node_probabilities(patterns)[patterns.of_item].astype(float)
    chances /= chances.sum(axis=1, keepdims=True)
    leads = nodes == nodes.max(axis=1, keepdims=True)
    shares = leads / leads.sum(axis=1, keepdims=True)
    drawn = np.array([rng.choice(len(nodes), _DRAWS_OF_Y, p=chance) for chance in chances]).T
    scores = {
        "accuracy": shares[drawn, votes.known.gold.labels].mean(axis=1),
        "brier": _brier(nodes[drawn], votes).mean(axis=1),
    }
    row: dict[str, float] = {}
    for name, draws in scores.items():
        low, high = np.quantile(draws, INTERVAL)
        row |= {name: draws.mean(), f"{name}_low": low, f"{name}_high": high}
    return row


def as_text(table: pd.DataFrame, beside_paper: bool) -> pd.DataFrame:
    def column(score: str) -> list[str]:
        rows = table[[score, f"{score}_low", f"{score}_high"]].to_numpy()
        return [
            f"{x:.3f}" + ("" if np.isnan(low) else f" ({low:.3f} to {high:.3f})") for x, low, high in rows
        ]

    text = pd.DataFrame({"Accuracy": column("accuracy"), "Brier score": column("brier")}, table.index)
    return text.join(PAPER) if beside_paper else text
