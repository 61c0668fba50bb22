"""A difference on gold, in words that claim no more than its interval does."""

from eotdash.analysis.gold.scoring import Comparison
from eotdash.wording import count, points


def gain_in_words(gain: Comparison, first: str, second: str) -> str:
    verdict = f"there is **no clear difference** between {first} and {second}"
    if gain.clear:
        verdict = f"{first} is **clearly {'more' if gain.difference > 0 else 'less'} accurate** than {second}"
    return (
        f"On {count(gain.items, 'gold item')}, {verdict}: {points(gain.difference, 1)} points "
        f"(90% interval {points(gain.low, 1)} to {points(gain.high, 1)})."
    )
