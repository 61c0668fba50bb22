"""How big a fit will be, known before it starts and without JAX."""

import math

import numpy as np

from eotdash.errors import InputError
from eotdash.settings import Settings
from eotdash.transport.ranges import is_linear, is_tight
from eotdash.votes import Votes

MEMORY_LIMIT = 8 * 2**30
MAX_NUTS_PARAMETERS = 100_000
MAX_SAMPLED_RESPONSES = 500_000
_MOST_MIDPOINTS = 20
NUTS_CHAINS, NUTS_DRAWS = 2, 500


def vote_columns(votes: Votes, settings: Settings) -> int:
    """K: the classes, and under the paper preset one more where a source abstains."""
    cells = len(votes.items) * len(votes.sources)
    return len(votes.classes) + (settings.assumes.abstain_column and round(votes.weight.sum()) < cells)


def node_count(classes: int, settings: Settings) -> int:
    """G: the hard labels, and then points of Dirichlet(1), or midpoints."""
    soft = {
        "paper": classes * (8 if classes == 2 else max(2, min(16, 256 // classes))),
        "default": min(math.comb(classes, 2), 2 * classes, _MOST_MIDPOINTS),
    }
    return classes + soft[settings.preset]


def pad(values: np.ndarray, size: int, filler: float) -> np.ndarray:
    padded = np.full(size, filler, np.float32 if isinstance(filler, float) else np.int32)
    padded[: len(values)] = values
    return padded


def padded(size: int) -> int:
    """The next of 8, 12, 16, 24, 32, …, so that data of about the same size shares compiled code."""
    power = 2 ** max(3, (size - 1).bit_length())
    return power * 3 // 4 if 8 < power * 3 // 4 >= size else power


def padded_sources(sources: int) -> int:
    """Finer steps for big crowds, where each spare source costs a whole matrix."""
    return min(padded(sources), 256 * math.ceil(sources / 256))


def estimate_bytes(votes: Votes, settings: Settings) -> int:
    """The peak memory of the process that fits, on the high side."""
    classes, sources = len(votes.classes), padded_sources(len(votes.sources))
    nodes = node_count(classes, settings)
    cells = sources * classes * (classes + 1)
    per_node = 4 * (2 * padded(len(votes)) + 4 * padded(len(votes.items)) + 12 * sources * (classes + 1))
    chains = NUTS_CHAINS * NUTS_DRAWS * cells if settings.method == "nuts" else 0
    return 800 * 2**20 + 200 * len(votes) + nodes * per_node + 400 * cells + 16 * chains


def check_size(votes: Votes, settings: Settings) -> None:
    parameters = len(votes.sources) * len(votes.classes) ** 2
    if settings.method == "nuts" and parameters > MAX_NUTS_PARAMETERS:
        raise InputError(
            f"NUTS would have {parameters:,} costs to sample, and its limit is {MAX_NUTS_PARAMETERS:,}. "
            "Use the quick method."
        )
    needed = estimate_bytes(votes, settings)
    if needed > MEMORY_LIMIT:
        raise InputError(
            f"This fit would need about {needed / 2**30:.0f} GB of memory, and the limit is "
            f"{MEMORY_LIMIT // 2**30} GB. Merge rare classes, or fit a sample of the items or fewer sources."
        )
    columns = vote_columns(votes, settings)
    temperature, lam = settings.temperature_for(columns), settings.lam_for(columns)
    tight = is_tight(temperature, lam)
    nodes = len(votes.classes) if tight else node_count(len(votes.classes), settings)
    sampled = settings.psi > 0 or not (tight or is_linear(columns, temperature, 0, lam))
    if sampled and len(votes.sources) * nodes * columns > MAX_SAMPLED_RESPONSES:
        raise InputError(
            f"With {len(votes.sources):,} sources and {len(votes.classes)} classes, a fit at this ψ and λ "
            "would take hours. Set ψ to 0 and λ to auto."
        )
