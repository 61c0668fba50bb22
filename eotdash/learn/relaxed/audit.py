"""Learning P(true class | vote) from an audit that gives only each batch's class totals."""

from typing import Literal

import numpy as np
from scipy.optimize import minimize

from eotdash.arrays import Floats
from eotdash.learn.relaxed.learn import learn
from eotdash.learn.relaxed.tasks import Ints, count_symbols, counting_task, draw_symbols

Mix = Literal["steady", "varying", "identical"]

BATCH_SIZE = 20
SHARES = np.array([0.4, 0.35, 0.25])
VOTE_GIVEN_TRUE = np.array([[0.9, 0.05, 0.05], [0.05, 0.65, 0.3], [0.05, 0.05, 0.9]])
CLASSES = len(SHARES)


def true_given_vote(vote_given_true: Floats, class_totals: Floats | Ints) -> Floats:
    """Bayes' rule. The small constant gives a vote that was never cast an even row."""
    joint = vote_given_true.T * class_totals + 1e-12
    return joint / joint.sum(1, keepdims=True)


def simulate_batches(batches: int, mix: Mix, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The votes and the true classes, each (batches, BATCH_SIZE)."""
    truth: Ints
    if mix == "identical":
        truth = np.tile(np.arange(CLASSES).repeat(np.rint(SHARES * BATCH_SIZE).astype(int)), (batches, 1))
    else:
        shares = rng.dirichlet(3 * SHARES, batches) if mix == "varying" else np.tile(SHARES, (batches, 1))
        truth = draw_symbols(shares, np.arange(batches)[:, None].repeat(BATCH_SIZE, 1), rng)
    return draw_symbols(VOTE_GIVEN_TRUE, truth, rng), truth


def least_squares(vote_counts: Ints, totals: Ints) -> Floats:
    """Regress the vote counts on the totals, then invert. The reverse is biased by the votes' noise."""
    shape = (totals.shape[1], vote_counts.shape[1])

    def mean_squared_error(flat: Floats) -> tuple[float, Floats]:
        residual = (totals @ flat.reshape(shape) - vote_counts) / totals.sum(1, keepdims=True)
        slope = 2 * (totals / totals.sum(1, keepdims=True)).T @ residual
        return float((residual**2).sum()) / len(totals), slope.ravel() / len(totals)

    found = minimize(
        mean_squared_error,
        np.full(shape, 1 / shape[1]).ravel(),
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * (shape[0] * shape[1]),
        constraints={"type": "eq", "fun": lambda flat: flat.reshape(shape).sum(1) - 1},
        options={"ftol": 1e-12, "maxiter": 500},
    )
    return true_given_vote(found.x.reshape(shape), totals.sum(0))


def audit(batches: int, mix: Mix, seed: int) -> dict[str, Floats]:
    """P(true | vote), a row for each vote: the truth, then each way to estimate it."""
    rng = np.random.default_rng(seed)
    votes, truth = simulate_batches(batches, mix, rng)
    task = counting_task(votes, truth, np.arange(CLASSES), CLASSES)
    return {
        "Truth": true_given_vote(VOTE_GIVEN_TRUE, SHARES),
        "ADAPT": learn(task, rng)[0],
        "Least squares": least_squares(count_symbols(votes, CLASSES), task.seen),
        "Votes at face value": np.eye(CLASSES),
    }


def mean_errors(tables: dict[str, Floats]) -> dict[str, float]:
    """Each estimate's mean absolute error per cell."""
    truth = tables["Truth"]
    return {name: float(np.abs(table - truth).mean()) for name, table in tables.items() if name != "Truth"}
