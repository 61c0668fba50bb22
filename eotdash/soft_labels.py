"""From the posterior of an item's y to the chance of each class. Runs on NumPy and JAX arrays alike."""

from typing import Any

from eotdash.settings import Preset

_LEAN = {"default": 0.1, "paper": 0.0}
"""What votes on an ambiguous item are still worth, as a share of their log odds on a clear one."""


def class_chances(log_joint: Any, log_weights: Any, shares: Any, hedge: Any, preset: Preset) -> Any:
    """(items, d) from the (G, items) log probability of each item's votes together with each node.

    A node's probability goes to the classes by its row of `shares`, leaning to those that the votes favour:
    one midpoint stands for a whole range of ambiguous items. The first d nodes are the hard labels.
    """
    xp, classes = log_joint.__array_namespace__(), shares.shape[1]
    nodes = xp.exp(log_joint - log_joint.max(axis=0))
    favour = _LEAN[preset] * shares[:classes].T @ (log_joint[:classes] - log_weights[:classes, None])
    lean = xp.exp(xp.maximum(favour - favour.max(axis=0), -30))
    chances = lean * (shares.T @ (nodes / (shares @ lean)))
    return ((1 - hedge) / chances.sum(axis=0) * chances + hedge / classes).T
