"""The known labels of a project: whether a file's were drawn at random, and taking any of them back."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from eotdash.analysis.known.given import with_given
from eotdash.analysis.known.listing import known_table, way_of
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import code
from eotdash.votes import Known, Origin, Votes
from eotdash.wording import count
from eotdash.workspace.project import Project

_ROWS = 500


def ask_whether_random(project: Project) -> None:
    """One question for each file that has not been said to be a random sample."""
    known = project.votes().known
    if not known.unsaid:
        return
    unsaid = known.entries[known.entries["origin"] == Origin.FILE]
    for via, items in unsaid.groupby("via")["item"].nunique().items():
        where = f"in {code(str(via))}" if via else "that came with the votes"
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**Were the {count(items, 'known label')} {where} drawn at random?** If so, they "
                "also measure the labels, can correct the rest, and narrow every interval.",
                width="stretch",
            )
            st.button("Yes, at random", f"random {via}", on_click=_say, args=(project, via, Origin.DRAWN))
            st.button(
                "No, or I don't know",
                f"not random {via}",
                help=(
                    "As with corrections, or a list of one class. They hold for their own items, and "
                    "can't mislead the rest."
                ),
                on_click=_say,
                args=(project, via, Origin.CHOSEN),
            )


def show_known(project: Project) -> None:
    """Every known label, with a way to take it back. Those of a meeting are undone on Coach."""
    votes = with_given(project.votes(), project.given_labels())
    if not len(votes.known):
        return
    with st.expander(f"Your {count(len(votes.known), 'known label')}", icon=":material/fact_check:"):
        entries = votes.known.entries
        for (via, origin), own in entries.groupby(["via", "origin"]):
            with st.container(horizontal=True, vertical_alignment="center"):
                name = code(str(via)) if via else "With the votes"
                st.markdown(
                    f"{name}: {count(own['item'].nunique(), 'label')}, {way_of(origin)}.", width="stretch"
                )
                if origin != Origin.PICKED and via in set(project.votes().known.entries["via"]):
                    other = Origin.CHOSEN if origin == Origin.DRAWN else Origin.DRAWN
                    label = "They were not random" if origin == Origin.DRAWN else "They were random"
                    st.button(
                        label,
                        f"origin {via} {origin}",
                        on_click=_say,
                        args=(project, via, other),
                        type="tertiary",
                    )
                with st.popover("Take back", key=f"take back {via} {origin} {len(own)}"):
                    st.button(
                        f"Remove {count(own['item'].nunique(), 'label')} for good",
                        f"remove {via} {origin}",
                        on_click=_take_back,
                        args=(project, votes, own),
                    )
        _show_each(project, votes)


def _show_each(project: Project, votes: Votes) -> None:
    table = known_table(votes).iloc[::-1]
    query = st.text_input("Find an item", type="search", key=f"known search {project.id}", width=300)
    listed = table[table["item"].str.contains(query.strip(), case=False, regex=False)].head(_ROWS)
    chosen = st.dataframe(
        listed,
        hide_index=True,
        height=250,
        on_select="rerun",
        key=f"known {project.id} {len(table)} {query}",
        column_config={name: name.capitalize() for name in table},
        alt="The known labels, the newest first",
    )["selection"]["rows"]
    with st.container(horizontal=True):
        st.button(
            f"Take back {count(len(chosen), 'ticked label')}" if chosen else "Tick labels to take them back",
            disabled=not chosen,
            on_click=_take_back,
            args=(project, votes, votes.known.entries.loc[listed.index[chosen]]),
        )
        csv_button("Download them", lambda: known_table(votes), "known.csv")


def _say(project: Project, via: str, origin: Origin) -> None:
    """A file's answer holds for every question that it has labels for."""
    project.change_all_votes(_with(lambda known: known.with_origin(via, origin)))


def _take_back(project: Project, votes: Votes, entries: pd.DataFrame) -> None:
    gone = {(votes.items.ids[item], via) for item, via in zip(entries["item"], entries["via"], strict=True)}

    def from_files(old: Votes) -> Votes:
        own = zip(old.known.entries["item"], old.known.entries["via"], strict=True)
        kept = old.known.where([(old.items.ids[item], via) not in gone for item, via in own])
        return old if kept is old.known else old.with_known(kept)

    project.change_votes(from_files)
    project.change_given_labels(lambda given: [each for each in given if (each.item, each.via) not in gone])


def _with(change: Callable[[Known], Known]) -> Callable[[Votes], Votes]:
    return lambda votes: votes.with_known(change(votes.known))
