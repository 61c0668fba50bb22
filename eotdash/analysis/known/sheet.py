"""A sheet of items for an expert to label without the dashboard."""

import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.aims import Aim, draw_items
from eotdash.analysis.labels.exhibits import shown_columns
from eotdash.errors import InputError

_OURS = ("item", "question", "label", "sample", "chance")


def blind_sheet(diagnosis: Diagnosis, count: int, aim: Aim = "random") -> pd.DataFrame:
    """The items with an empty `label`, and no vote.

    `sample` and `chance` tell the reader how they were drawn.
    """
    if count < 1:
        raise InputError(f"A sheet needs at least one item, not {count}.")
    votes, draw = diagnosis.votes, draw_items(diagnosis, aim, count)
    shown = votes.items.columns[shown_columns(votes)].iloc[draw.items].reset_index(drop=True)
    sheet = shown.rename(columns={name: f"item's {name}" for name in _OURS})
    if votes.question.name:
        sheet.insert(0, "question", votes.question.name)
    sheet.insert(0, "item", [votes.items.names[item] for item in draw.items])
    if aim == "random":
        return sheet.assign(label="", sample="random")
    if draw.chance is None:
        return sheet.assign(label="", sample="doubtful")
    return sheet.assign(label="", sample="aimed", chance=draw.chance.round(4))
