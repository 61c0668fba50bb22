"""How the probability of many gold labels together depends on the prior's numbers.

By Fisher's identity, its gradient is the posterior mean of that of the likelihood. The product's own sampler
gives the posterior.
"""

import numpy as np

from benchmarks.prior.examples import Example
from eotdash.calibration.prior import SHARED, Numbers, WeightPrior
from eotdash.calibration.regression import Regression
from eotdash.calibration.sampler import sample

LABELS, CHAINS, ROUNDS = 128, 8, 4


def marginal_gradient(example: Example, numbers: Numbers, rng: np.random.Generator) -> dict[str, float]:
    """For each label, with respect to the log of each number that bears on this team."""
    rows = rng.permutation(len(example.gold))[:LABELS]
    design, gold = example.design.rows(rows).touched()[0], example.gold[rows]
    prior = WeightPrior.of(numbers, design.block)
    regression = Regression(design, prior, gold[:, :, None].astype(np.float32), np.zeros(gold.shape, bool))
    z = np.hstack(sample(regression, prior.draw(CHAINS, rng), ROUNDS, rng))

    by_variable = regression.gradient(z) / LABELS
    weights, slopes = prior.weights(z)
    by_log_weight = (by_variable[SHARED:] * weights / slopes).mean(axis=1)
    by_log_spread = (by_variable * z).mean(axis=1)
    gradient = {str(name): by_log_weight[design.block == name].sum() for name in set(design.block)}
    spreads = ["trust", "oddity", *(f"{name} spread" for name in design.guide_names)]
    gradient |= dict(zip(spreads, by_log_spread, strict=False))
    return {name: float(np.nan_to_num(value).clip(-0.2, 0.2)) for name, value in gradient.items()}
