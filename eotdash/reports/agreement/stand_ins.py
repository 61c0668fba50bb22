"""The verdicts on stand-ins, in sentences."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from eotdash.analysis.groups.stand_ins.alt_test import FEWEST_ITEMS
from eotdash.analysis.groups.stand_ins.audition import BEHIND, NO, NOT_YET, TENTATIVE, TOO_FEW, YES
from eotdash.analysis.groups.stand_ins.constant import CONSTANT, NO_VARIETY
from eotdash.analysis.groups.stand_ins.handover import Handover
from eotdash.analysis.groups.stand_ins.joint_vote import ALL, BEST
from eotdash.analysis.groups.stand_ins.rare import MISSES
from eotdash.analysis.groups.stand_ins.verdicts import MARGINS, PARTLY, StandIns
from eotdash.message import Message, Share

MOST_CANDIDATES = 15
"""So many get a sentence or a row in a chart: those with the highest advantage."""
METHOD = (
    "A candidate must pass the alternative annotator test of Calderon, Reichart and Dror (ACL 2025). "
    "Each member of the reference is left out in turn. The candidate matches that member if it is as close "
    "to the others, to within the margin, and it must match half of them. Its advantage is the share of "
    "items on which it is at least as close. It must also beat the best constant answer, and find any rare "
    "class about as well as a member. An item counts once, however many questions it has."
)
_WIDEST_USUAL_MARGIN = 0.2

_MATCHES = "it matches {members_matched} of {members_counted:member}"
_BECAUSE = {
    BEHIND: _MATCHES,
    CONSTANT: "always giving one answer would come about as close to the members, or closer",
    NO_VARIETY: "the members nearly always give one answer, so there are too few exceptions to test it on",
    MISSES: "it finds {rare_found:.0%} of the members' votes for {rare_class}, "
    "where another member finds {members_found:.0%}",
}
_VERDICTS = {
    YES: "{source} can stand in: " + _MATCHES + ".",
    TENTATIVE: "{source} may be able to stand in: " + _MATCHES + ", but it takes three to be sure.",
    PARTLY: "{source} can stand in on some questions only: it fails on {questions:4}.",
    NO: "{source} can't stand in: {because}.",
    NOT_YET: "{source} can't stand in on this evidence: {because}.",
    TOO_FEW: "{source} can't be tested yet. It needs {more_items:more item} that one member, "
    "and any other, have also labelled.",
}
_HEADLINES = {
    YES: "Yes: {names:3} can stand in for a member of the reference, at a margin of {margin:g}.",
    TENTATIVE: "Perhaps: {names:3} may be able to stand in, at a margin of {margin:g}. "
    "It takes three members of the reference to be sure.",
    PARTLY: "Partly: {names:3} can stand in on some of the questions, at a margin of {margin:g}.",
}


def headline(found: StandIns) -> Message:
    table = found.table
    if len(found.reference) < 2:
        return Message("Testing a stand-in takes a reference of two or more: each is left out in turn.")
    if table.empty:
        return Message("Every source is in the reference, so there is no stand-in to test.")
    if (table["verdict"] == TOO_FEW).all():
        said = "There is too little overlap to test a stand-in: it takes {more:more item}, to make {fewest}."
        return Message(said, more=table["more_items"].min(), fewest=FEWEST_ITEMS)
    for verdict, said in _HEADLINES.items():
        names = list(table.loc[table["verdict"] == verdict, "source"])
        single = [name for name in names if name not in (ALL, BEST)]
        if names and not single and verdict == YES:
            said = (
                "No single source is shown to stand in for a member of the reference, but a joint vote is, "
                "at a margin of {margin:g}."
            )
        if names:
            return Message(said, names=single or names, margin=found.margin)
    said = "No: no candidate is shown to stand in for a member of the reference, at a margin of {margin:g}."
    return Message(said, margin=found.margin)


def verdicts(found: StandIns, worst_first: Sequence[str] = ()) -> list[Message]:
    """A sentence or two for each candidate. `worst_first` is Health's ranking, where there is a fit."""
    if len(found.reference) < 2:
        return []
    said = []
    for record in found.table.head(MOST_CANDIDATES).to_dict("records"):
        row = {str(column): value for column, value in record.items()}
        parts = [_verdict(found, row), *_against_health(found, row["source"], row["verdict"], worst_first)]
        said.append(Message("{parts}", parts=parts))
    if rest := len(found.table) - len(said):
        said.append(Message("stand_ins.csv has {rest:more candidate}.", rest=rest))
    return said


def _verdict(found: StandIns, row: Mapping[str, object]) -> Message:
    said = _VERDICTS[str(row["verdict"])]
    if row["verdict"] == NOT_YET and row["more_items"] is not None:
        said += " It might after about {more_items:more item} like these."
    because = Message(_BECAUSE.get(str(row["reason"]), ""), **row)
    questions = found.failed_questions.get(str(row["source"]), [])
    return Message(said, because=because, questions=questions, **row)


def _against_health(found: StandIns, source: str, verdict: str, worst_first: Sequence[str]) -> list[Message]:
    """Why Health may seem to say otherwise, if it does."""
    if source not in worst_first:
        return []
    members = len(found.reference.intersection(worst_first))
    above = len(found.reference.intersection(worst_first[: worst_first.index(source)]))
    if verdict in (YES, TENTATIVE) and members and not above:
        said = "Health ranks it below every member, but a stand-in may fall short of them by the margin."
    elif verdict == NOT_YET and above:
        said = "Health ranks it above {above:member}, but that is a best guess, and passing takes proof."
    elif verdict == NO and above:
        said = (
            "Health ranks it above {above:member}, but it scores a candidate against the whole reference, "
            "and a member against the other members only."
        )
    else:
        return []
    return [Message(said, above=above)]


def notes(found: StandIns) -> list[Message]:
    """What the joint votes are, and who could not be counted."""
    said, table = [], found.table
    if (table["source"] == BEST).any():
        said.append(_about_the_joint_votes(found))
    counted = max(table["members_counted"], default=0)
    if 0 < counted < len(found.reference):
        some = (
            "At most {counted} of the {members} members count: "
            "the others lack {fewest} items with a candidate and another member."
        )
        said.append(Message(some, counted=counted, members=len(found.reference), fewest=FEWEST_ITEMS))
    if found.margin > _WIDEST_USUAL_MARGIN:
        lenient = "This margin is more lenient than the {usual:g} that is usual against experts."
        said.append(Message(lenient, usual=_WIDEST_USUAL_MARGIN))
    return said


def _about_the_joint_votes(found: StandIns) -> Message:
    vote = next(iter(found.joint.values()))
    who = "the models" if vote.marked.any() else "the sources outside the reference"
    said = "The joint votes are those of {who:s}. The best are chosen on other items than they are scored on"
    if len(found.joint) > 1:
        return Message(said + ", question by question.", who=who)
    return Message(said + ". On all the items, the choice is {best}.", who=who, best=vote.final.best)


def handover(split: Handover) -> Message:
    """How many items could be left to the candidates, and how that went on held-out items."""
    if not split.answered_by_models:
        said = (
            "At {target:.0%} agreement with the reference, no items are shown to be safe to leave to the "
            "candidates."
        )
        return Message(said, target=split.target)
    return Message("{sentences}", sentences=[_what_is_left(split), _how_it_went(split)])


def _what_is_left(split: Handover) -> Message:
    bars = [each.bar for each in split.questions.values()]
    said = (
        "Aiming at {target:.0%} agreement with the reference, the {noun:s} that could be left to the "
        "candidates are {left}"
    )
    if split.answered_by_models == split.answers:
        said += "."
    elif len(bars) == 1:
        said += ": those where {bar:.0f} or more of them back the vote of the best."
    else:
        said += ", by a bar for each question."
    noun = "items" if len(bars) == 1 else "answers"
    return Message(
        said, target=split.target, noun=noun, left=Share(split.answered_by_models, split.answers), bar=bars[0]
    )


def _how_it_went(split: Handover) -> Message:
    agreement, members = split.agreement, split.trial["members"].mean()
    said = (
        "Tried on {tried:item} that had no say in that rule, a member agreed with their label {value:.0%} of "
        "the time (90% interval {low:.0%} to {high:.0%})"
    )
    said += ", which is short of the aim." if round(agreement.value, 2) < split.target else "."
    if not np.isnan(members):
        said += " There, members agree with each other {members:.0%} of the time."
    return Message(said, tried=len(split.trial), members=members, **agreement._asdict())


def sentences(
    found: StandIns | None, target: float | None = None, worst_first: Sequence[str] = ()
) -> list[Message]:
    """Everything, in the order of a printed summary."""
    if found is None:
        return []
    listed = [Message("- {verdict}", verdict=verdict) for verdict in verdicts(found, worst_first)]
    said = [headline(found), *listed, *notes(found)]
    if len(found.table):
        said.append(handover(found.handover(target)))
    return said


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """The table of stand-ins as text, under the titles that people see."""
    tested = table["members_counted"] > 0
    matched = table["members_matched"].astype("str") + " of " + table["members_counted"].astype("str")
    margin = table["stands_in_from"].map("{:.2f}".format, na_action="ignore")
    return pd.DataFrame(
        {
            "Candidate": table["source"],
            "Stands in": table["verdict"],
            "Why not": table["reason"],
            "Members matched": matched.where(tested, ""),
            "Advantage": table["advantage"].map("{:.2f}".format).where(tested, ""),
            "Margin needed": margin.astype("str").fillna(f"over {MARGINS[-1]:.2f}").where(tested, ""),
            "Items": table["items"].map("{:,}".format),
            "More needed": ["" if pd.isna(more) else f"{more:,}" for more in table["more_items"]],
        }
    )
