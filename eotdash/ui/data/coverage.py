"""What the votes show before any fit: how many there are, and where the sources meet."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from eotdash.readers.assembly.classes import with_default_class
from eotdash.tally.agreement.overall import agreement
from eotdash.tally.coverage import coverage_table
from eotdash.tally.majority import majority_labels, vote_counts
from eotdash.tally.overlap import overlap
from eotdash.ui.data import about
from eotdash.ui.shell import session
from eotdash.ui.widgets.tables import short_names
from eotdash.ui.widgets.text import code
from eotdash.votes import UNKNOWN, Votes
from eotdash.wording import count
from eotdash.workspace.project import Project

_SHARES = {
    "coverage": "The share of all items on which this source votes.",
    "overlap": "The share of all items on which it votes, and so does another source.",
    "conflict": "The share of all items on which it votes, and another source votes differently.",
}


@dataclass(frozen=True)
class Overview:
    table: pd.DataFrame
    without_vote: int
    ties: int
    gold: int
    agreement: float | None
    can_rank: bool
    voted_classes: tuple[str, ...]


@lru_cache(maxsize=4)
def overview(votes: Votes) -> Overview:
    counts = vote_counts(votes)
    voted = counts.any(axis=1)
    return Overview(
        table=coverage_table(votes),
        without_vote=int((~voted).sum()),
        ties=int((voted & (majority_labels(counts, votes.question) == UNKNOWN)).sum()),
        gold=int((votes.known.labels != UNKNOWN).sum()),
        agreement=agreement(votes).raw,
        can_rank=bool(overlap(votes, votes.known.labels).assessable.any()),
        voted_classes=tuple(votes.classes[code] for code in np.flatnonzero(counts.any(axis=0))),
    )


def in_words(votes: Votes) -> str:
    batches = f", from {len(votes.batches):,} batches" if len(votes.batches) > 1 else ""
    classes = count(len(votes.classes), "grade" if votes.question.ordered else "class")
    return (
        f"**{count(len(votes), 'vote')}** by **{count(len(votes.sources), 'source')}** on "
        f"**{count(len(votes.items), 'item')}**, in **{classes}**{batches}"
    )


def warn_of_few_sources(facts: Overview) -> None:
    if not facts.can_rank:
        st.warning(
            "No item has votes from more than two sources. Counts, agreement and majority vote work, "
            "but the sources' quality can't be told apart without a third source or known labels.",
            icon=":material/group:",
        )


def show_project(project: Project) -> None:
    votes, facts = project.votes(), overview(project.votes())
    which = (
        f"{len(project.questions()):,} questions. {code(project.question)} has " if project.question else ""
    )
    st.markdown(f"{code(project.name)} has {which}{in_words(votes)}.")
    warn_of_few_sources(facts)
    if len(facts.voted_classes) == 1:
        st.warning(f"Only one class has votes: {code(facts.voted_classes[0])}.", icon=":material/category:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unfitted = project.shown_fit() is None or bool(session.changes_since_fit(project))
        label = session.fit_label(project, "Fit these votes") if unfitted else "See the ranking"
        if st.button(label, type="primary", icon=":material/arrow_forward:", disabled=len(votes.classes) < 2):
            if unfitted:
                session.start_fit()
            session.go_to("health")
        about.show_scale(project)
        if facts.without_vote or len(votes.classes) < 2:
            _default_class(project, votes)
    about.show_sources(project)


def _default_class(project: Project, votes: Votes) -> None:
    key = f"default class {project.id} {votes.question.default_class}"
    choices = ["", *votes.classes]

    def save() -> None:
        name = st.session_state[key]
        project.change_votes(
            lambda old: (
                with_default_class(old, name)
                if name
                else old.with_question(replace(old.question, default_class=None))
            )
        )

    st.selectbox(
        "Class of items with no vote",
        choices,
        choices.index(votes.question.default_class or "") if len(votes.classes) > 1 else None,
        lambda name: name or "(none)",
        key=key,
        on_change=save,
        placeholder="Type the other class",
        accept_new_options=len(votes.classes) < 2,
        width=260,
    )


def show_coverage(facts: Overview) -> None:
    with st.container(horizontal=True):
        st.metric(
            "Raw agreement",
            "–" if facts.agreement is None else f"{facts.agreement:.0%}",
            help="How often two sources give an item the same class.",
        )
        st.metric("Ties", f"{facts.ties:,}", help="Items on which majority vote has no winner.")
        st.metric("Items with no vote", f"{facts.without_vote:,}")
        if facts.gold:
            st.metric("Known labels in files", f"{facts.gold:,}", help="Items whose true class is given.")
    shares = {
        name: st.column_config.ProgressColumn(
            name.capitalize(), help=meaning, format="percent", min_value=0, max_value=1, step=0.001
        )
        for name, meaning in _SHARES.items()
    }
    st.dataframe(
        facts.table.assign(source=short_names(facts.table["source"])),
        hide_index=True,
        column_config={
            "source": "Source",
            "votes": st.column_config.NumberColumn("Votes", format="localized"),
            "classes": "Classes it votes",
            **shares,
        },
        alt="Coverage, overlap and conflict of each source",
    )
