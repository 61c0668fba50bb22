"""The report that one annotator takes away. It holds nothing that identifies a colleague."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.coaching.feedback import feedback
from eotdash.analysis.coaching.meetings import VERDICTS, decisions_of, private_batch, private_id
from eotdash.analysis.findings.review import Review
from eotdash.analysis.labels.exhibits import Exhibit, exhibit
from eotdash.reports.render import render

MOST_OPEN_ITEMS = 12


@dataclass(frozen=True)
class Case:
    item: str
    exhibit: Exhibit
    voted: str
    outcome: str
    note: str = ""


def annotator_report(
    review: Review,
    source: str,
    decisions: Iterable[Decision] = (),
    since: Sequence[str] = (),
    batch: str | None = None,
) -> str:
    """`since` is what has changed after the fit. `batch` names the one that `review` is of."""
    votes, found = review.checks.votes, feedback(review, source)
    made = decisions_of(decisions, source)
    own_items = review.checks.items_of(votes.sources.index(source))
    codes = {votes.items.names[code]: code for code in own_items}
    decided = [
        Case(
            private_id(votes, item),
            exhibit(votes, codes[item]),
            decision.voted,
            _outcome(decision),
            decision.note,
        )
        for item, decision in made.items()
        if item in codes
    ]
    waiting = found.mistakes[~found.mistakes["item"].isin(made)]
    open_cases = [
        Case(
            private_id(votes, row.item),
            exhibit(votes, row.code),
            row.voted,
            f"The known label is “{row.other}”."
            if row.known
            else f"The others chose “{row.other}”: {row.reason}.",
        )
        for row in waiting.head(MOST_OPEN_ITEMS).itertuples()
    ]
    return render(
        "annotator.html",
        feedback=found,
        batch=batch and private_batch(votes, batch),
        since=since,
        decided=decided,
        open=open_cases,
        left_out=len(waiting) - len(open_cases),
    )


def _outcome(decision: Decision) -> str:
    correction = f": the class is “{decision.other}”" if decision.verdict == "wrong" else ""
    return f"{VERDICTS[decision.verdict]}{correction}."
