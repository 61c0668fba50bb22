"""The report that one annotator takes away. It holds nothing that identifies a colleague."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.coaching.feedback import feedback
from eotdash.analysis.coaching.meetings import RULINGS, decisions_of
from eotdash.analysis.coaching.privacy import Discretion
from eotdash.analysis.findings.review import Review
from eotdash.analysis.labels.exhibits import Exhibit, exhibit
from eotdash.reports.render import render

MOST_OPEN_ITEMS = 12
"""Of the likely mistakes that no meeting has gone through. More would bury the rest of the report."""


@dataclass(frozen=True)
class ItemCard:
    name: str
    exhibit: Exhibit
    voted: str
    outcome: str
    note: str


def annotator_report(
    review: Review,
    source: str,
    discretion: Discretion,
    decisions: Iterable[Decision] = (),
    since: Sequence[str] = (),
    batch: str | None = None,
) -> str:
    """`since` is what has changed after the fit. `batch` names the one that `review` is of."""
    votes, found = review.checks.votes, feedback(review, source, discretion.names)
    code = votes.sources.index(source)
    made = decisions_of(decisions, votes.roster.ids[code])
    own_items = set(review.checks.items_of(code).tolist())
    decided = {item: made[id_] for id_, item in votes.items.codes_of(made).items() if item in own_items}
    waiting = found.mistakes[~found.mistakes["code"].isin(decided)]

    # The vote, the outcome and the note of each item, by its code.
    cases = {item: (each.voted, _as_decided(each), each.note) for item, each in decided.items()}
    for row in waiting.head(MOST_OPEN_ITEMS).itertuples():
        cases[row.code] = row.voted, _as_found(row.other, row.known, row.judges, row.reason), ""
    names = discretion.items(votes, list(cases))
    cards = [
        ItemCard(name, exhibit(votes, item), *cases[item]) for name, item in zip(names, cases, strict=True)
    ]
    return render(
        "annotator.html",
        feedback=found,
        batch=None if batch is None else discretion.batch(votes, batch),
        since=since,
        decided=cards[: len(decided)],
        open=cards[len(decided) :],
        left_out=max(len(waiting) - MOST_OPEN_ITEMS, 0),
    )


def _as_decided(decision: Decision) -> str:
    if decision.verdict == "wrong":
        return f"{RULINGS['wrong']}: the class is “{decision.other}”."
    return f"{RULINGS[decision.verdict]}."


def _as_found(other: str, is_known: bool, judges: str, reason: str) -> str:
    return f"The known label is “{other}”." if is_known else f"{judges} chose “{other}”: {reason}."
