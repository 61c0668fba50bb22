"""What the tests of findings, feedback and reports share. A fit is made once, since each shape compiles."""

from functools import cache

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.examples import judges, team
from eotdash.examples.habits import draw_votes
from eotdash.settings import Settings
from eotdash.tally.overlap import overlap
from eotdash.tally.sources.profiles import profile
from eotdash.votes import UNKNOWN, Votes
from eotdash.workspace.fitting import fit_votes
from tests.changing import changed


@cache
def team_fit():
    """With no gold, so that the others judge each vote."""
    votes = team.load()
    return fit_votes(changed(votes, gold=np.full_like(votes.known.gold.labels, UNKNOWN)), Settings())


@cache
def judges_fit():
    return fit_votes(judges.load(), Settings())


def matrix_votes(table, classes=None):
    """From one row per item and one column per source. Anything below 0 is an abstention."""
    table = np.asarray(table)
    item, source = np.nonzero(table >= 0)
    frame = pd.DataFrame({"item": item, "source": source, "label": table[item, source]}).astype("str")
    items, sources = ([str(number) for number in range(size)] for size in table.shape)
    return Votes.from_frame(frame, items, sources, classes and [str(label) for label in range(classes)])


def voting(habits, items=400, seed=0, balance=None):
    """The true classes, and a column of votes for each habit."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(len(habits[0]), items, p=balance)
    return truth, np.column_stack([draw_votes(rng, habit[truth]) for habit in habits])


def checked_by_truth(votes, truth, sureness=1.0):
    """As if every vote were held to the true class, so that a test needs no fit."""
    ones = np.ones(len(votes), int)
    alone = np.arange(len(votes.sources), dtype=np.int32)
    assessable = overlap(votes, truth if len(alone) == 1 else votes.known.anchors.labels).assessable
    return Checks(
        votes,
        profile(votes, alone),
        assessable,
        league=0 * alone,
        cleared=alone < 0,
        breaks_ties=alone < 0,
        others=truth[votes.item],
        checked=assessable[votes.source],
        given=ones > 0,
        sureness=sureness * ones,
        support=3 * ones,
        voters=4 * ones,
        undisputed=ones > 0,
    )
