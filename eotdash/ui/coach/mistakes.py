"""A person's likely mistakes, one at a time. Each decision is saved as it is made."""

from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import streamlit as st

from eotdash.analysis.coaching.decisions import Decision, Ruling
from eotdash.analysis.coaching.feedback import Feedback
from eotdash.analysis.coaching.meetings import RULINGS, decisions_of
from eotdash.analysis.coaching.privacy import Discretion
from eotdash.analysis.labels.exhibits import exhibit
from eotdash.ui.widgets.exhibit import show_exhibit, slow_to_wake
from eotdash.ui.widgets.text import code
from eotdash.votes import Votes
from eotdash.wording import count
from eotdash.workspace.project import Project

_ICONS = {"wrong": ":material/close:", "right": ":material/check:", "unclear": ":material/help:"}
# Each step back gets a new button, which must not catch the end of a double click.
_SLOW_UNDO = """<style>
@keyframes undo-waking { from, to { pointer-events: none; } }
.st-key-undo button { animation: undo-waking 0.5s; }
</style>"""


class Mistake(NamedTuple):
    """A vote that looks wrong, with the keys of the fields that were drawn for it."""

    item: str
    """The item's id."""
    voted: str
    class_key: str
    note_key: str


@dataclass(frozen=True)
class Agenda:
    """The items that a meeting goes through, and its place among them. The source and the items are ids."""

    project: Project
    source: str
    items: list[str]

    def made(self) -> dict[str, Decision]:
        return decisions_of(self.project.decisions(), self.source)

    def key(self, *parts: object) -> str:
        """A widget's key. It is in the page's source, so it holds no id as such."""
        return f"meeting {hash((self.project.id, self.source, *parts))}"

    def mistake(self, item: str, voted: str) -> Mistake:
        """Undo changes the keys, so that the fields start again from what is saved."""
        undone = st.session_state.get(self.key("undone"), 0)
        return Mistake(item, voted, self.key("class", undone, item), self.key("note", undone, item))

    def place(self) -> int:
        if st.session_state.get(self.key("item")) not in self.items:
            self.go_to_open(0)
        return self.items.index(st.session_state[self.key("item")])

    def go_to(self, item: str) -> None:
        st.session_state[self.key("item")] = item

    def go_to_open(self, start: int) -> None:
        """Go to the next item with no verdict. When there is none, stay."""
        decided = {item for item, decision in self.made().items() if decision.verdict}
        onward = self.items[start:] + self.items[:start]
        self.go_to(next((item for item in onward if item not in decided), onward[0]))

    def decide(self, mistake: Mistake, verdict: Ruling) -> None:
        self.save(mistake, verdict)
        self.go_to_open(self.items.index(mistake.item))

    def save(self, mistake: Mistake, verdict: Ruling | None = None) -> None:
        """Save the fields. With no verdict given, the one that stands is kept."""
        if mistake != self.mistake(mistake.item, mistake.voted):
            return  # The browser still sends the fields from before an Undo.
        earlier = self.made().get(mistake.item)
        if verdict is None and earlier is not None:
            verdict = earlier.verdict
        other, note = st.session_state[mistake.class_key], st.session_state[mistake.note_key].strip()
        decision = Decision(self.source, mistake.item, mistake.voted, other, verdict, note)
        if earlier is None:
            is_news = bool(verdict or note)
        else:
            is_news = replace(decision, time=earlier.time) != earlier
        if is_news:
            self.project.record(decision)

    def undo(self, decision: Decision) -> None:
        if self.project.undo(decision) is not None:
            st.session_state[self.key("undone")] = st.session_state.get(self.key("undone"), 0) + 1
            self.go_to(decision.item)


def show_mistakes(project: Project, votes: Votes, found: Feedback, discretion: Discretion) -> None:
    """`votes` are those that the feedback was found in."""
    st.subheader("Items to look at together", anchor=False)
    source = votes.roster.ids[votes.sources.index(found.source)]
    agenda = Agenda(project, source, [votes.items.ids[item] for item in found.mistakes["code"]])
    if agenda.items:
        st.caption("Your vote looks wrong on these. The others can be wrong too.")
        with st.container(border=True):
            _show_item(agenda, votes, found, discretion)
    else:
        st.markdown("There is no item on which the others clearly chose differently from you.")
    _show_decisions(agenda, votes, discretion)


def _show_item(agenda: Agenda, votes: Votes, found: Feedback, discretion: Discretion) -> None:
    place = agenda.place()
    row = found.mistakes.iloc[place]
    mistake = agenda.mistake(agenda.items[place], row["voted"])
    decision = agenda.made().get(mistake.item)
    (name,) = discretion.items(votes, [row["code"]])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{place + 1:,} of {len(agenda.items):,}** · {code(name)}", width="stretch")
        for label, step in (("Previous", -1), ("Next", 1)):
            target = agenda.items[(place + step) % len(agenda.items)]
            st.button(label, on_click=agenda.go_to, args=(target,), disabled=len(agenda.items) == 1)
    left, right = st.columns([3, 2], gap="large")
    with left:
        show_exhibit([exhibit(votes, row["code"])], agenda.key("image"))
        if row["known"]:
            against = f"The known label is **{code(row['other'])}**"
        else:
            against = f"{row['judges']} chose **{code(row['other'])}**  \n:gray[{row['reason']}]"
        st.markdown(f"You chose **{code(mistake.voted)}**  \n{against}")
    with right:
        options = [name for name in votes.classes if name != mistake.voted]
        _show_fields(agenda, mistake, decision, options, row["other"])
    _show_rulings(agenda, mistake, decision)


def _show_fields(
    agenda: Agenda, mistake: Mistake, decision: Decision | None, options: list[str], suggested: str
) -> None:
    chosen = decision.other if decision and decision.other in options else suggested
    st.selectbox(
        "If the vote was wrong, the right class is",
        options,
        options.index(chosen),
        key=mistake.class_key,
        on_change=agenda.save,
        args=(mistake,),
    )
    st.text_input(
        "Note",
        decision.note if decision else "",
        key=mistake.note_key,
        live="100ms",
        placeholder="Goes in your report, and to the team's lead",
        on_change=agenda.save,
        args=(mistake,),
    )


def _show_rulings(agenda: Agenda, mistake: Mistake, decision: Decision | None) -> None:
    with slow_to_wake():
        for ruling in get_args(Ruling):
            st.button(
                RULINGS[ruling],
                key=agenda.key(ruling, mistake.item),
                icon=_ICONS[ruling],
                type="primary" if decision and decision.verdict == ruling else "secondary",
                on_click=agenda.decide,
                args=(mistake, ruling),
                width="stretch",
            )


def _show_decisions(agenda: Agenda, votes: Votes, discretion: Discretion) -> None:
    """Those about items that are still there, the latest first."""
    log = [decision for decision in agenda.project.decisions() if decision.source == agenda.source]
    code_of = votes.items.codes_of([decision.item for decision in log])
    log = [decision for decision in log if decision.item in code_of]
    if not log:
        return
    called = dict(zip(code_of, discretion.items(votes, list(code_of.values())), strict=True))
    made = list(decisions_of(log, agenda.source).values())[::-1]
    st.html(_SLOW_UNDO)
    with st.container(horizontal=True, vertical_alignment="center", key="undo"):
        decided = count(sum(decision.verdict is not None for decision in made), "item")
        st.markdown(f"**{decided} gone through.** The last change was to {code(called[log[-1].item])}.")
        key = agenda.key("undo", st.session_state.get(agenda.key("undone"), 0))
        st.button("Undo", key, on_click=agenda.undo, args=(log[-1],), icon=":material/undo:")
    rows = [
        {
            "Item": called[each.item],
            "You chose": each.voted,
            "Outcome": RULINGS[each.verdict],
            "Known label": each.label or "",
            "Note": each.note,
        }
        for each in made
    ]
    st.dataframe(rows, hide_index=True, alt="The items gone through")
    st.caption(
        "These items were picked because they looked wrong, so they are not a measure of your accuracy."
    )
