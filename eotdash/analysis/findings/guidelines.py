"""Pairs of classes that the whole team confuses, which is a fault of the guidelines and of no one source."""

from dataclasses import dataclass

import numpy as np

from eotdash.arrays import Floats, Mask
from eotdash.message import Message
from eotdash.tally.agreement.pairing import Pairing
from eotdash.tally.binomial import p_value
from eotdash.votes import Votes

TIMES_THE_REST = 1.6
SMALLEST_SHARE = 0.15
FEWEST_ITEMS = 5
MOST_SOURCES = 2 / 3


@dataclass(frozen=True)
class TeamConfusion:
    classes: tuple[str, str]
    evidence: Message
    next_step = "Add a rule and examples to the guidelines that set the two apart, or make them one class."

    @property
    def headline(self) -> Message:
        return Message("The team as a whole confuses {classes}.", classes=self.classes)


def shared_confusions(votes: Votes, counted: Mask) -> list[TeamConfusion]:
    """From the votes alone, since such items are the very ones on which the others do not settle.

    It takes three classes: with two, there is no other pair to compare with.
    """
    votes = votes.select(counted[votes.source])
    pairing = Pairing(votes)
    pairs, items = pairing.coincidences(), int(pairing.shared.sum())
    if len(votes.classes) < 3 or not items:
        return []
    # In items, which are independent, where the pairs of votes on one item are not.
    pairs *= items / pairs.sum()
    given = pairs.sum(axis=0)
    by_chance = np.outer(given, given) / items
    apart = np.triu(np.ones(pairs.shape, bool), 1)
    common = apart & (pairs >= SMALLEST_SHARE * np.minimum.outer(given, given)) & (2 * pairs >= FEWEST_ITEMS)
    found = []
    for first, second in sorted(np.argwhere(common).tolist(), key=lambda cell: -pairs[*cell]):
        split, chance = pairs[first, second], by_chance[first, second]
        usual = (pairs[apart].sum() - split) / max(by_chance[apart].sum() - chance, 1e-9) * chance
        by_luck = p_value(2 * split, items, 2 * usual / items)
        if split < TIMES_THE_REST * usual or by_luck > 0.05 / apart.sum():
            continue
        either = pairs[first, first] + pairs[second, second] + 2 * split
        own_rates = _split_rates(votes, first, second)
        affected = int((own_rates >= split / either).sum())
        if len(own_rates) >= 2 and affected >= MOST_SOURCES * len(own_rates):
            evidence = Message(
                "Two sources that both choose one of these differ {rate:.0%} of the time. "
                "It shows in {affected} of the {compared} sources that could be compared.",
                rate=2 * split / either,
                affected=affected,
                compared=len(own_rates),
            )
            found.append(TeamConfusion((votes.classes[first], votes.classes[second]), evidence))
    return found


def _split_rates(votes: Votes, first: int, second: int) -> Floats:
    """For each source with enough of them, how often its votes for one class meet votes for the other."""
    votes = votes.select(np.isin(votes.label, (first, second)))
    is_first = votes.label == first
    total, firsts = np.bincount(votes.item)[votes.item], np.bincount(votes.item, is_first)[votes.item]
    opposed = np.where(is_first, total - firsts, firsts) / np.maximum(total - 1, 1)
    met, differed = np.bincount(votes.source, total > 1), np.bincount(votes.source, opposed)
    return differed[met >= FEWEST_ITEMS] / met[met >= FEWEST_ITEMS]
