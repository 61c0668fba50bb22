"""How firm the answer to a user's aim is, and whether more labels are worth their time."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.aims import Aim, chance_of_being_best, merit_draws
from eotdash.analysis.labels.doubtful import most_doubtful
from eotdash.analysis.totals.totals import Totals

FEWEST_BEFORE_STOPPING = 30
"""With fewer drawn labels, a narrow interval is the prior's word and not theirs."""
HEAD_START = 10
"""The votes alone pin a figure down about as well as so many labels do."""
ENOUGH: dict[Aim, float] = {"random": 0.05, "best-source": 0.005, "totals": 0.03, "labels": 0.2}
"""The `doubt` at which to stop."""


@dataclass(frozen=True)
class Firmness:
    aim: Aim
    drawn: int
    """The known labels so far that were drawn blind."""
    doubt: float
    """What is still open, from 0 to 1:

    | Aim | Doubt |
    |---|---|
    | random | Half the width of the interval of the labels' accuracy |
    | best-source | The accuracy that taking the leader is expected to lose against the true best |
    | totals | Half the widest interval of a class's share |
    | labels | The chance that the next item's label is wrong |
    """
    enough: bool
    more: int | None
    """About how many more labels would be enough, where that can be told."""


def firmness(diagnosis: Diagnosis, aim: Aim) -> Firmness:
    doubt, known = _DOUBTS[aim](diagnosis), diagnosis.votes.known
    tolerance, drawn = ENOUGH[aim], int(known.drawn.sum())
    if aim == "labels":
        return Firmness(aim, drawn, doubt, doubt <= tolerance, None)
    left = known.size - len(known)
    enough = not left or (drawn >= FEWEST_BEFORE_STOPPING and doubt <= tolerance)
    if enough or aim == "best-source":
        return Firmness(aim, drawn, doubt, enough, None)
    more = max(labels_to_narrow(drawn, doubt, tolerance), FEWEST_BEFORE_STOPPING - drawn)
    return Firmness(aim, drawn, doubt, False, min(more, left))


def labels_to_narrow(drawn: int, reach: float, wanted: float) -> int:
    """How many more labels would take an interval's half-width from `reach` to `wanted`, in round figures."""
    more = (drawn + HEAD_START) * ((reach / max(wanted, 1e-6)) ** 2 - 1)
    step = 10 if more < 200 else 50
    return max(step * math.ceil(more / step), 0)


def contenders(diagnosis: Diagnosis) -> pd.DataFrame:
    """Each `source` and its `chance` of being the best. The one that is expected to do best comes first."""
    table = pd.DataFrame({"source": diagnosis.votes.sources, "chance": chance_of_being_best(diagnosis)})
    return table.iloc[np.argsort(-merit_draws(diagnosis).mean(axis=1), kind="stable")]


def _of_the_accuracy(diagnosis: Diagnosis) -> float:
    right = diagnosis.measures.accuracy
    return (right.high - right.low) / 2 if right else 0.5


def _of_the_best(diagnosis: Diagnosis) -> float:
    merit = merit_draws(diagnosis)
    return float(merit.max(axis=0).mean() - merit.mean(axis=1).max())


def _of_the_totals(diagnosis: Diagnosis) -> float:
    shares = diagnosis.once(Totals.of).table().head(len(diagnosis.votes.classes))
    return float((shares["high"] - shares["low"]).max() / 2)


def _of_the_next_label(diagnosis: Diagnosis) -> float:
    answers = diagnosis.labelling.answers
    doubtful = most_doubtful(answers)
    return float(np.max(1 - answers.chance[doubtful[diagnosis.votes.voted[doubtful]]], initial=0))


_DOUBTS = {
    "random": _of_the_accuracy,
    "best-source": _of_the_best,
    "totals": _of_the_totals,
    "labels": _of_the_next_label,
}
