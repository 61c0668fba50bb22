"""An annotator's likely mistakes, one at a time. Each decision is saved as it is made."""

from dataclasses import dataclass, replace
from typing import Any, get_args

import streamlit as st

from eotdash.analysis.coaching.decisions import Decision, Verdict
from eotdash.analysis.coaching.feedback import Feedback
from eotdash.analysis.coaching.meetings import VERDICTS, decisions_of, private_id
from eotdash.analysis.labels.exhibits import exhibit
from eotdash.ui.widgets.exhibit import show_exhibit, slow_to_wake
from eotdash.ui.widgets.text import code
from eotdash.votes import Votes
from eotdash.wording import count
from eotdash.workspace.project import Project

ICONS = {"wrong": ":material/close:", "right": ":material/check:", "unclear": ":material/help:"}


@dataclass(frozen=True)
class Review:
    project: Project
    source: str
    items: list[str]

    @property
    def made(self) -> dict[str, Decision]:
        return decisions_of(self.project.decisions(), self.source)

    def key(self, *parts: object) -> str:
        return " ".join(map(str, ("review", self.project.id, self.source, *parts)))

    def field_key(self, field: str, item: str) -> str:
        """Undo changes it, so that the field starts again from what is saved."""
        return self.key(field, st.session_state.get(self.key("undone"), 0), item)

    def place(self) -> int:
        if st.session_state.get(self.key("item")) not in self.items:
            self.go_to_open(0)
        return self.items.index(st.session_state[self.key("item")])

    def go_to(self, item: str) -> None:
        st.session_state[self.key("item")] = item

    def go_to_open(self, start: int) -> None:
        """The next item with no verdict. When there is none, stay."""
        decided = {item for item, decision in self.made.items() if decision.verdict}
        onward = self.items[start:] + self.items[:start]
        self.go_to(next((item for item in onward if item not in decided), onward[0]))

    def decide(self, item: str, voted: str, verdict: Verdict) -> None:
        self.save(item, voted, verdict)
        self.go_to_open(self.items.index(item))

    def save(self, item: str, voted: str, verdict: Verdict | None = None) -> None:
        """With no verdict given, the one that stands is kept."""
        earlier = self.made.get(item)
        other, note = (st.session_state[self.field_key(field, item)] for field in ("class", "note"))
        verdict = verdict or (earlier.verdict if earlier else None)
        decision = Decision(self.source, item, voted, other, verdict, note.strip())
        unchanged = earlier is not None and replace(decision, time=earlier.time) == earlier
        if not unchanged and (earlier or verdict or decision.note):
            typing = earlier and earlier.note and (earlier.verdict, earlier.other) == (verdict, other)
            self.project.record(decision, earlier if typing else None)

    def undo(self, decision: Decision) -> None:
        self.project.undo(decision)
        st.session_state[self.key("undone")] = st.session_state.get(self.key("undone"), 0) + 1
        self.go_to(decision.item)


def show_review(project: Project, votes: Votes, found: Feedback) -> None:
    st.subheader("Items to look at together", anchor=False)
    review = Review(project, found.source, found.mistakes["item"].tolist())
    if review.items:
        st.caption("Your vote looks wrong on these. The others can be wrong too.")
        with st.container(border=True):
            _show_item(review, votes, next(found.mistakes.iloc[[review.place()]].itertuples()))
    else:
        st.markdown("There is no item on which the others clearly chose differently from you.")
    _show_decisions(review, votes)


def _show_item(review: Review, votes: Votes, mistake: Any) -> None:
    item, place = mistake.item, review.place()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{place + 1:,} of {len(review.items):,}** · {code(private_id(votes, item))}", width="stretch"
        )
        for label, step in (("Previous", -1), ("Next", 1)):
            target = review.items[(place + step) % len(review.items)]
            st.button(label, on_click=review.go_to, args=(target,), disabled=len(review.items) == 1)
    left, right = st.columns([3, 2], gap="large")
    with left:
        show_exhibit([exhibit(votes, mistake.code)], review.key("image"))
        other = f"The others chose **{code(mistake.other)}**  \n:gray[{mistake.reason}]"
        if mistake.known:
            other = f"The known label is **{code(mistake.other)}**"
        st.markdown(f"You chose **{code(mistake.voted)}**  \n{other}")
    with right:
        _show_choices(review, votes, mistake)
    _show_verdicts(review, mistake)


def _show_choices(review: Review, votes: Votes, mistake: Any) -> None:
    item, decision = mistake.item, review.made.get(mistake.item)
    options = [name for name in votes.classes if name != mistake.voted]
    chosen = decision.other if decision and decision.other in options else mistake.other
    saving: dict[str, Any] = {"on_change": review.save, "args": (item, mistake.voted)}
    st.selectbox(
        "If the vote was wrong, the right class is",
        options,
        options.index(chosen),
        key=review.field_key("class", item),
        **saving,
    )
    st.text_input(
        "Note",
        decision.note if decision else "",
        key=review.field_key("note", item),
        live="100ms",
        placeholder="Goes in your report, and to the team's lead",
        **saving,
    )


def _show_verdicts(review: Review, mistake: Any) -> None:
    item, decision = mistake.item, review.made.get(mistake.item)
    with slow_to_wake():
        for verdict in get_args(Verdict):
            st.button(
                VERDICTS[verdict],
                key=review.key(verdict, item),
                icon=ICONS[verdict],
                type="primary" if decision and decision.verdict == verdict else "secondary",
                on_click=review.decide,
                args=(item, mistake.voted, verdict),
                width="stretch",
            )


def _show_decisions(review: Review, votes: Votes) -> None:
    own = [decision for decision in review.project.decisions() if decision.source == review.source]
    if not own:
        return
    made = list(review.made.values())[::-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        decided = sum(decision.verdict is not None for decision in made)
        last = code(private_id(votes, own[-1].item))
        st.markdown(f"**{count(decided, 'decision')} saved.** The last change was to {last}.")
        st.button("Undo", on_click=review.undo, args=(own[-1],), icon=":material/undo:")
    rows = [
        {
            "Item": private_id(votes, each.item),
            "You chose": each.voted,
            "Decision": VERDICTS[each.verdict],
            "Class": each.label or "",
            "Note": each.note,
        }
        for each in made
    ]
    st.dataframe(rows, hide_index=True, alt="The decisions so far")
    st.caption(
        "These items were picked because they looked wrong, so they are not a measure of your accuracy."
    )
