"""The costs under which a source votes with given odds. Runs on NumPy and JAX arrays alike."""

from typing import Any

from eotdash.settings import auto_temperature


def costs_for(odds: Any, temperature: Any) -> Any:
    """Rows that sum to 1 and whose response is close to `odds`, as far as T allows."""
    xp = odds.__array_namespace__()
    # The floor stops one very rare vote from using up the whole row.
    gaps = temperature / (odds + xp.minimum(temperature, auto_temperature(odds.shape[-1])) / 4)
    gaps -= gaps.min(axis=-1, keepdims=True)
    # What the gaps leave of the row is shared out evenly. Gaps that do not fit are scaled down smoothly.
    used = gaps.sum(axis=-1, keepdims=True)
    total = xp.sqrt(1 + used**2)
    return (gaps + 1 / ((total + used) * odds.shape[-1])) / total
