"""Everything that the model reads, as arrays of a few fixed sizes.

Only the shapes and the static fields affect compilation. T, ψ, λ, the class balance and the
excluded sources are all values.
"""

from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np
from numpy.typing import NDArray

from eotdash.arrays import Codes, Mask
from eotdash.model import nodes as node_sets
from eotdash.model.patterns import Patterns
from eotdash.model.size import padded, padded_sources, soft_node_count
from eotdash.settings import Preset, Settings
from eotdash.transport.density import Knobs
from eotdash.transport.ranges import is_linear
from eotdash.votes import UNKNOWN

_RULE_ITEMS = 100
"""However many items rules vote on, they are worth this many as evidence: rules are far from independent."""


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Problem:
    preset: Preset = field(metadata={"static": True})
    columns: int = field(metadata={"static": True})
    linear: bool = field(metadata={"static": True})
    """Whether the response has a closed form at these knobs."""
    knobs: Knobs

    nodes: Any
    """(G, d)"""
    pairs: Any
    """The two classes of each midpoint. Empty under the paper preset."""
    given_balance: Any
    """(d,) The class balance that the user gave, or zeros."""
    majority_balance: Any
    rule_set: Any
    """From 0 for a crowd to 1 for a set of one-sided rules."""
    unchecked: Any
    """The same, fading to 0 as anchors show how good the rules are."""
    trust: Any
    """What an item is worth as evidence about the sources."""

    # One entry per pattern. Padding has a count of 0.
    count: Any
    anchor: Any

    # One entry per vote. Padding has a voice of 0.
    pattern: Any
    cell: Any
    """source × d + class"""
    voice: Any
    weight: Any
    table: Any
    """(patterns, L × d) The same voices, where they fill enough of it for a matrix product to be quicker."""

    # One entry per source. Padding has a presence of 0.
    presence: Any
    """1, shared out among copies."""
    side: Any
    """The class of a one-sided source, or UNKNOWN."""
    coverage: Any

    @property
    def sources(self) -> int:
        return len(self.presence)

    @property
    def classes(self) -> int:
        return int(self.nodes.shape[1])

    @property
    def hedge(self) -> Any:
        """Rules can all be wrong together, in ways that votes never show, so none of their labels is sure."""
        return 0.2 * self.rule_set


def pose_problem(
    patterns: Patterns, whole: Patterns, family: Codes, side: Codes, settings: Settings, columns: int
) -> Problem:
    """`whole` has the excluded sources too, and sets the sizes, so that pruning compiles nothing."""
    classes = len(patterns.class_position)
    by_source, by_class = np.argsort(patterns.source_position), np.argsort(patterns.class_position)
    side = np.where(side == UNKNOWN, UNKNOWN, patterns.class_position[side])[by_source]
    presence = 1 / np.bincount(family)[family][by_source]
    cast = np.bincount(patterns.source, patterns.weight * patterns.count[patterns.pattern], len(side))
    coverage = (cast + 0.5) / (np.maximum(cast, patterns.count.sum()) + 1)
    given_balance = np.array(settings.class_balance or [0.0] * classes)[by_class]
    rule_set = _rule_set(side != UNKNOWN, cast)
    voted_items = patterns.count[np.unique(patterns.pattern)].sum()
    anchored_items = patterns.count[patterns.anchor != UNKNOWN].sum()
    nodes, pairs = node_sets.choose_nodes(patterns, soft_node_count(classes, settings), settings.preset)
    knobs = Knobs(*np.array([settings.temperature_for(columns), settings.psi, settings.lam], np.float32))

    rows, votes = padded(len(whole.count)), padded(len(whole.pattern))
    sources = padded_sources(len(whole.source_position))

    def pad(values: NDArray[Any], size: int, filler: float) -> NDArray[Any]:
        values = values.astype(np.float32 if isinstance(filler, float) else np.int32)
        return np.pad(values, (0, size - len(values)), constant_values=filler)

    cell, table = patterns.source * classes + patterns.label, None
    if rows * sources * classes <= 8 * votes:
        table = np.zeros((rows, sources * classes), np.float32)
        np.add.at(table, (patterns.pattern, cell), patterns.voice)

    problem = Problem(
        preset=settings.preset,
        columns=columns,
        linear=bool(is_linear(columns, *knobs)),
        knobs=knobs,
        nodes=nodes,
        pairs=pairs,
        given_balance=np.float32(given_balance / (given_balance.sum() or 1)),
        majority_balance=_majority_balance(patterns, (1.01 - coverage) ** rule_set),
        rule_set=np.float32(rule_set),
        unchecked=np.float32(rule_set / (1 + anchored_items / _RULE_ITEMS)),
        trust=np.float32((1 + voted_items / _RULE_ITEMS) ** -rule_set),
        count=pad(patterns.count, rows, 0.0),
        anchor=pad(patterns.anchor, rows, UNKNOWN),
        pattern=pad(patterns.pattern, votes, rows - 1),
        cell=pad(cell, votes, 0),
        voice=pad(patterns.voice, votes, 0.0),
        weight=pad(patterns.weight, votes, 0.0),
        table=table,
        presence=pad(presence, sources, 0.0),
        side=pad(side, sources, UNKNOWN),
        coverage=pad(coverage, sources, 0.5),
    )
    return jax.device_put(problem)


def _rule_set(one_sided: Mask, cast: NDArray[Any]) -> float:
    """It takes many one-sided sources and many votes from them: one lazy worker leaves a crowd a crowd."""
    share = min(one_sided[cast > 0].mean(), 2 * cast[one_sided].sum() / cast.sum())
    return float(np.interp(share, [0.25, 0.6], [0, 1]))


def _majority_balance(patterns: Patterns, choosiness: NDArray[Any]) -> NDArray[np.float32]:
    """A tie is split by how choosy its voters are, so that a blanket rule does not draw with a narrow one."""
    tally = patterns.tally()
    winners = (tally >= tally.max(axis=1, keepdims=True) - 1e-4) * patterns.tally(choosiness[patterns.source])
    won = patterns.count / np.maximum(winners.sum(axis=1), 1e-9) @ winners + 1
    return (won / won.sum()).astype(np.float32)
