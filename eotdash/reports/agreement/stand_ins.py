"""The verdicts on stand-ins, in sentences."""

import numpy as np
import pandas as pd

from eotdash.analysis.groups.stand_ins.alt_test import FEWEST_ITEMS
from eotdash.analysis.groups.stand_ins.handover import Handover
from eotdash.analysis.groups.stand_ins.joint_vote import ALL, BEST
from eotdash.analysis.groups.stand_ins.verdicts import MARGINS, NO, NOT_YET, TOO_FEW, YES, StandIns
from eotdash.message import Message, Share

MOST_CANDIDATES = 15
"""So many get a sentence or a row in a chart: those with the highest advantage."""
METHOD = (
    "This is the alternative annotator test of Calderon, Reichart and Dror (ACL 2025). "
    "Each member of the reference "
    "is left out in turn. "
    "A candidate matches that member if it is as close to the other members, to within the "
    "margin, by a one-sided t-test with the Benjamini–Yekutieli correction at 0.05. "
    "It passes if it matches half "
    "of the members. Its advantage is the share of items on which it is at least as close. "
    "Members who agree poorly with each other are easy to match."
)
_WIDEST_USUAL_MARGIN = 0.2
_SAID = {
    YES: "{source} can stand in: it matches {matched} of {members:member}.",
    NO: "{source} can't stand in: it matches {matched} of {members:member}.",
    NOT_YET: "{source} can't stand in on this evidence: it matches {matched} of {members:member}. "
    "It might after about {more_items:more item} like these.",
    TOO_FEW: "{source} can't be tested yet. It needs {more_items:more item} that one member, "
    "and any other, have also labelled.",
}


def headline(found: StandIns) -> Message:
    table = found.table
    single = table[~table["source"].isin([ALL, BEST])]
    if len(found.reference) < 2:
        return Message("Testing a stand-in takes a reference of two or more: each is left out in turn.")
    if table.empty:
        return Message("Every source is in the reference, so there is no stand-in to test.")
    if (table["verdict"] == TOO_FEW).all():
        kind = "There is too little overlap to test a stand-in: it takes {more:more item}, to make {fewest}."
        return Message(kind, more=table["more_items"].min(), fewest=FEWEST_ITEMS)
    if passing := list(single.loc[single["verdict"] == YES, "source"]):
        kind = "Yes: {passing:3} can stand in for a member of the reference"
    elif (table["verdict"] == YES).any():
        kind = "No single source is shown to stand in for a member of the reference, but a joint vote is"
    else:
        kind = "No: no candidate is shown to stand in for a member of the reference"
    return Message(kind + ", at a margin of {margin:g}.", passing=passing, margin=found.margin)


def verdicts(found: StandIns) -> list[Message]:
    if len(found.reference) < 2:
        return []
    failed: dict[str, list[str]] = {}
    if len(found.questions) > 1:
        failed = _names(found.by_question[found.by_question["verdict"] == NO], "question")
    said = []
    for row in found.table.head(MOST_CANDIDATES).to_dict("records"):
        kind, questions = _SAID[row["verdict"]], failed.get(row["source"], [])
        if row["verdict"] == YES and questions:
            kind += " But it fails on {questions:4}."
        matched = round(np.nan_to_num(row["winning_rate"]) * row["members"])
        said.append(
            Message(kind, matched=matched, questions=questions, **{str(key): row[key] for key in row})
        )
    if (rest := len(found.table) - len(said)) > 0:
        said.append(Message("stand_ins.csv has {rest:more candidate}.", rest=rest))
    return said


def notes(found: StandIns) -> list[Message]:
    """What the joint votes are, and who could not be counted."""
    said, table = [], found.table
    if (table["source"] == BEST).any():
        vote = next(iter(found.joint.values()))
        who = "the models" if vote.marked else "the sources outside the reference"
        kind = (
            "The joint votes are those of {who:s}. The best are chosen on other items than they are scored on"
        )
        kind += (
            ", question by question." if len(found.joint) > 1 else ". On all the items, the choice is {best}."
        )
        said.append(Message(kind, who=who, best=vote.choices[-1].best))
    if 0 < (tested := max(table["members"], default=0)) < len(found.reference):
        kind = (
            "At most {tested} of the {all} members count: "
            "the others lack {fewest} items with a candidate and another member."
        )
        said.append(Message(kind, tested=tested, all=len(found.reference), fewest=FEWEST_ITEMS))
    if found.margin > _WIDEST_USUAL_MARGIN:
        said.append(
            Message(
                f"This margin is more lenient than the {_WIDEST_USUAL_MARGIN} that is usual against experts."
            )
        )
    return said


def handover(split: Handover) -> Message:
    if not split.left:
        kind = (
            "At {target:.0%} agreement with the reference, no items are shown to be safe to leave to the "
            "candidates."
        )
        return Message(kind, target=split.target)
    kind = (
        "Aiming at {target:.0%} agreement with the reference, the items that could be left to the "
        "candidates are {left}"
    )
    if split.left == split.items:
        kind += "."
    elif len(split.bars) == 1:
        kind += ": those where {bar:.0f} or more of them back the vote of the best."
    else:
        kind += ", by a bar for each question."
    kind += (
        " Tried on {tried:item} that had no say in that rule, a member agreed with their label "
        "{value:.0%} of "
        "the time (90% interval {low:.0%} to {high:.0%})"
    )
    kind += ", which is short of the aim." if round(split.agreement.value, 2) < split.target else "."
    if not np.isnan(members := split.trial["members"].mean()):
        kind += " There, members agree with each other {members:.0%} of the time."
    values = {"target": split.target, "left": Share(split.left, split.items), "bar": min(split.bars.values())}
    return Message(kind, tried=len(split.trial), members=members, **values, **split.agreement._asdict())


def sentences(found: StandIns | None, target: float | None = None) -> list[Message]:
    """Everything, in the order of a printed summary."""
    if found is None:
        return []
    split = [handover(found.handover(target))] if len(found.table) else []
    return [
        headline(found),
        *(Message("- {said}", said=said) for said in verdicts(found)),
        *notes(found),
        *split,
    ]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """The table of stand-ins as text, under the titles that people see."""
    tested = table["members"] > 0
    matched = (table["winning_rate"].fillna(0) * table["members"]).round().astype(int)
    passes_from = (
        table["passes_from"]
        .map("{:.2f}".format)
        .where(table["passes_from"].notna(), f"over {MARGINS[-1]:.2f}")
    )
    return pd.DataFrame(
        {
            "Candidate": table["source"],
            "Passes": table["verdict"],
            "Members matched": (matched.astype("str") + " of " + table["members"].astype("str")).where(
                tested, ""
            ),
            "Advantage": table["advantage"].map("{:.2f}".format).where(tested, ""),
            "Margin needed": passes_from.where(tested, ""),
            "Items": table["items"].map("{:,}".format),
            "More needed": [("" if pd.isna(more) else f"{more:,}") for more in table["more_items"]],
        }
    )


def _names(table: pd.DataFrame, column: str) -> dict[str, list[str]]:
    return {str(source): list(names) for source, names in table.groupby("source")[column]}
