"""Duels over several questions, in which an item counts once.

The published test takes each question on an item for another item. But an item's questions go well or badly
together, so that overstates the evidence: three copies of one question would be three times as much.

Here the options of a multi-label answer are one duel, which whoever is closer on all of them together wins.
So an option that nobody ticks adds nothing. An item's outcome is then the mean of its questions' duels.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from eotdash.analysis.groups.stand_ins.alt_test import TIE, added_up, leads
from eotdash.analysis.groups.stand_ins.panel import Panel
from eotdash.arrays import Mask

_DUELS_AT_ONCE = 2_000_000
"""Every member meets every candidate on each item. The items take turns, so that this bounds the memory."""


def duels_by_item(panels: Sequence[Panel], sources: int) -> pd.DataFrame:
    """A table like that of `duels`, for all these questions together. The form has so many `sources`."""
    meetings = sum(panel.members.voters[panel.contested.item].sum() for panel in panels)
    turns = max(math.ceil(meetings / _DUELS_AT_ONCE), 1)
    return added_up(_one_turn(panels, sources, turn, turns) for turn in range(turns))


def _one_turn(panels: Sequence[Panel], sources: int, turn: int, turns: int) -> pd.DataFrame:
    by_answer: dict[tuple[str, int | str], list[pd.Series]] = {}
    for place, panel in enumerate(panels):
        option = panel.votes.question.option
        answer = ("options of", option[0]) if option else ("question", place)
        by_answer.setdefault(answer, []).append(_leads(panel, panel.item_number % turns == turn, sources))
    lead = pd.concat(pd.concat(parts).groupby(level=0, sort=False).sum() for parts in by_answer.values())

    outcomes = pd.DataFrame({"won": lead > TIE, "lost": lead < -TIE})
    of_item = outcomes.groupby(level=0, sort=False).mean()
    of_item = of_item.assign(items=1.0, squares=(of_item["lost"] - of_item["won"]) ** 2)
    of_pair = of_item.groupby(of_item.index.to_numpy() % sources**2).sum()
    source, member = np.divmod(of_pair.index.to_numpy(), sources)
    return of_pair.assign(source=source, member=member)


def _leads(panel: Panel, items: Mask, sources: int) -> pd.Series:
    """Each candidate's lead over each member on these (N,) items. The index codes all three."""
    members = panel.members.votes
    candidates = panel.contested.select(items[panel.contested.item])
    met = pd.merge(
        pd.DataFrame({"item": candidates.item, "own": np.arange(len(candidates))}),
        pd.DataFrame({"item": members.item, "vote": np.arange(len(members))})[items[members.item]],
    )
    item, own, vote = (met[name].to_numpy() for name in ("item", "own", "vote"))
    lead = leads(panel, vote, candidates.label[own]) * candidates.weight[own] * members.weight[vote]
    source, member = panel.source_number[candidates.source[own]], panel.source_number[members.source[vote]]
    return pd.Series(lead, (panel.item_number[item] * sources + source) * sources + member)
