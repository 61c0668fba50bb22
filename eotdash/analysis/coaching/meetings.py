"""What the meetings leave behind: a list for the guidelines' author, and names that are safe to show."""

from collections.abc import Iterable, Sequence

import pandas as pd
import regex

from eotdash.analysis.coaching.decisions import Decision, standing
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.review import Review
from eotdash.votes import Votes

VERDICTS = {
    "wrong": "The vote was wrong",
    "right": "The vote was right",
    "unclear": "The item is unclear",
    None: "Not decided",
}


def decisions_of(decisions: Iterable[Decision], source: str) -> dict[str, Decision]:
    """By item, the ones that stand for this source."""
    return {decision.item: decision for decision in standing(decisions) if decision.source == source}


def guideline_list(votes: Votes, decisions: Iterable[Decision]) -> pd.DataFrame:
    """Unclear items and notes, grouped by the pair of classes at stake, the most raised pair first."""
    raised = [each for each in standing(decisions) if each.verdict == "unclear" or each.note]
    table = pd.DataFrame(
        [
            (" / ".join(sorted({each.voted, each.other})), each.item, VERDICTS[each.verdict], each.note)
            for each in raised
        ],
        columns=["classes", "item", "decision", "note"],
        dtype="str",
    )
    texts = votes.items.columns.reindex(columns=["text"]).set_axis(votes.items.names)["text"]
    table.insert(2, "text", texts.reindex(table["item"]).astype("str").fillna("").to_numpy())
    table["times"] = table.groupby("classes")["item"].transform("size")
    ordered = table.sort_values(
        ["times", "classes", "item"], ascending=[False, True, True], ignore_index=True
    )
    return ordered.drop(columns="times")


def batch_review(diagnosis: Diagnosis, batch: str | None) -> Review:
    votes, whole = diagnosis.votes, diagnosis.review
    return whole if batch is None else Review(whole.checks.select(votes.batch == votes.batches.index(batch)))


def private_questions(questions: Sequence[str], sources: Iterable[str], source: str) -> dict[str, str]:
    """What a person sees each question called: its number, if it is named after a colleague or their file."""

    def words(name: str) -> str:
        return " ".join(["", *regex.findall(r"[\p{L}\p{M}\p{N}]+", name.casefold()), ""])

    # A source called 2 or B gives nobody away, and is often part of a question's name.
    others = [words(name) for name in sources if name != source and regex.search(r"\p{L}\S", name)]
    named = {name: any(map(words(name).__contains__, others)) for name in questions}
    return {name: f"Question {place}" if named[name] else name for place, name in enumerate(questions, 1)}


def private_batch(votes: Votes, batch: str) -> str:
    """A batch may be named after a colleague's file, so a person sees only its number."""
    return f"Batch {votes.batches.index(batch) + 1}"


def private_id(votes: Votes, item: str) -> str:
    """Likewise the id of an item that was numbered within its file."""
    file, slash, number = item.rpartition("/")
    for place, batch in enumerate(votes.batches, 1):
        if slash and file in (batch, batch.partition(": ")[0]):
            return f"batch {place}/{number}"
    return item
