"""How often chance alone would give a count."""

from scipy.special import bdtrc


def luck(count: float, trials: float, rate: float) -> float:
    """The chance of `count` or more in so many trials."""
    return float(bdtrc(count - 1, int(trials), min(rate, 1)))
