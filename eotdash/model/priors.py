"""Priors on the cost matrices. Every latent variable of the default preset is standard normal."""

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from jax import Array

from eotdash.costs import costs_for
from eotdash.model.problem import Problem

# Standard deviations, in log odds of a vote.
_LEVEL = 1.0
"""The team's skill, around the odds e : 1 of being right."""
_MUTUAL = 0.9
"""Two classes that the whole team confuses both ways."""
_DIRECTED = 0.3
"""The same, one way only. Much wider, and the pattern starts to redefine the classes."""
_SKILL, _TASTE, _QUIRK = 1.4, 0.4, 0.3
"""A source's own skill, its taste for each class, and its quirk in each cell."""
_SPREADS = 0.2
"""How far the logarithms of those last three are learned from the team."""


def latent_shapes(problem: Problem) -> dict[str, tuple[int, ...]]:
    """The shape of every latent variable, in the unconstrained space where both methods work."""
    sources, classes, columns = problem.sources, problem.classes, problem.columns
    if problem.preset == "paper":
        return {"cost": (sources, classes, columns - 1)}
    return {
        "level": (),
        "spreads": (3,),
        "mutual": (classes, classes),
        "directed": (classes, classes),
        "skill": (sources,),
        "taste": (sources, classes),
        "quirk": (sources, classes, classes),
        "eagerness": (sources,),
        "balance": (classes,),
        "ambiguity": (2,),
        "pair": (len(problem.pairs),),
    }


def standard(name: str, problem: Problem) -> Array:
    return jnp.asarray(numpyro.sample(name, dist.Normal(np.zeros(latent_shapes(problem)[name], np.float32))))


def paper_costs(problem: Problem) -> Array:
    """Dirichlet rows, with concentration 1 on the diagonal and 2 elsewhere."""
    concentration = np.tile(
        2 - np.eye(problem.classes, problem.columns, dtype=np.float32), (problem.sources, 1, 1)
    )
    return jnp.asarray(numpyro.sample("cost", dist.Dirichlet(concentration)))


def pooled_costs(problem: Problem) -> Array:
    """Costs that give each source the team's vote odds, moved by its own skill, taste and quirks."""
    classes = problem.classes
    right = np.eye(classes, dtype=np.float32)
    mutual = standard("mutual", problem) * (1 - right)
    mutual = (mutual + mutual.T) / np.sqrt(2)
    # Centred, so that it says which mistakes are made and leaves how many to the level.
    mutual -= (1 - right) * mutual.sum() / (classes * (classes - 1))
    level = 1 + np.log(classes - 1) + _LEVEL * standard("level", problem)
    team = level * right + _MUTUAL * mutual + _DIRECTED * standard("directed", problem)

    skill, taste, quirk = np.array([_SKILL, _TASTE, _QUIRK]) * jnp.exp(
        _SPREADS * standard("spreads", problem)
    )
    own = (
        skill * standard("skill", problem)[:, None, None] * right
        + taste * standard("taste", problem)[:, None, :]
        + quirk * standard("quirk", problem)
    )
    return costs_for(jax.nn.softmax(team + own), problem.knobs.temperature)
