"""The two kinds of block that the calibration's regression is a list of.

A block has a name, and makes its columns from a `Sight` of some items. It gives None where it has nothing to
say. Its prior is found under its name in `prior.json`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from scipy import sparse

from eotdash.arrays import Floats
from eotdash.calibration.sight import Sight


@dataclass(frozen=True)
class Guide:
    """Evidence that points to the true class.

    It has one weight, which is positive: how far it is believed.
    """

    name: str
    scores: Callable[[Sight], Floats | None]
    """(patterns, d) Higher for a likelier class."""
    from_votes: bool = True
    """Whether it rests on the votes, and so is believed less when they turn out to be poor."""


@dataclass(frozen=True)
class Correction:
    """A way in which the guides may be wrong.

    Its weights are centred on 0, and only known labels move them.
    """

    name: str
    columns: Callable[[Sight], sparse.csr_array | None]
    """(patterns × d, weights), with a row for each class of each pattern."""
    per_class: bool = False
    """The columns are (patterns, features) instead, and each feature has a weight for every class."""


Block = Guide | Correction
