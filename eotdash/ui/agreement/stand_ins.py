"""Whether a source outside the reference can replace a member, and which items it could take."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from eotdash.analysis.groups.slices import slice_columns
from eotdash.analysis.groups.stand_ins.alt_test import FEWEST_ITEMS
from eotdash.analysis.groups.stand_ins.audition import TOO_FEW
from eotdash.analysis.groups.stand_ins.verdicts import MARGINS, StandIns
from eotdash.charts.stand_ins import margin_chart, verdict_chart
from eotdash.reports.agreement import files, stand_ins
from eotdash.ui.agreement.opened import OpenedForm
from eotdash.ui.widgets.downloads import csv_button, file_button
from eotdash.ui.widgets.tables import short_names
from eotdash.ui.widgets.text import markdown
from eotdash.workspace.project import Project

_MARGIN = (
    "How far a stand-in may fall short, for being cheaper: usually 0.2 against experts, 0.15 against skilled "
    "annotators and 0.1 against a crowd. Choose it by the prices, and not by the result."
)
_THIS_QUESTION, _ALL_QUESTIONS = "This question", "All questions"
_by_slice = lru_cache(maxsize=4)(StandIns.by_slice)


def show_stand_ins(project: Project, form: OpenedForm, on_this_question: StandIns) -> None:
    found = _choose_questions(form) or on_this_question
    st.markdown(f"**{markdown(stand_ins.headline(found))}**")
    if found.table.empty:
        return
    tested = list(found.table.dropna(subset="advantage")["source"].head(stand_ins.MOST_CANDIDATES))
    if tested:
        chart, control = st.columns([3, 1], gap="medium")
        chart.altair_chart(
            margin_chart(found.margins, tested, found.margin), alt="Each result across margins"
        )
        with control:
            _choose_margin(project, found.margin)
    _show_verdicts(found, _ranking(project) if found is on_this_question else ())
    downloads = st.container(horizontal=True)
    if tested:
        _show_parts(found, slice_columns(form.votes), tested)
    target = _show_handover(found, project.id)
    studies = form.studies if len(found.questions) > 1 else {"": form.study}
    with downloads:
        file_button(
            "Download the report",
            lambda: files.report(studies, found, target),
            "agreement.html",
            primary=True,
        )
        csv_button("Download the results", lambda: found.table, "stand_ins.csv")


def _choose_questions(form: OpenedForm) -> StandIns | None:
    """The stand-ins over all the questions, if the user asks for those."""
    if len(form.questions) == 1:
        return None
    chosen = st.segmented_control(
        "Test on",
        [_THIS_QUESTION, _ALL_QUESTIONS],
        default=_THIS_QUESTION,
        required=True,
        label_visibility="collapsed",
        key=f"stand-ins on {form.question}",
    )
    return form.form_stand_ins if chosen == _ALL_QUESTIONS else None


def _ranking(project: Project) -> tuple[str, ...]:
    """Health's, worst first, if there is a fit."""
    saved = project.shown_fit()
    return () if saved is None else project.diagnosis(saved).ranking.worst_first


def _show_verdicts(found: StandIns, worst_first: tuple[str, ...]) -> None:
    verdicts = stand_ins.verdicts(found, worst_first)
    if not verdicts:
        return
    st.markdown("\n".join(f"- {markdown(verdict)}" for verdict in verdicts))
    table = stand_ins.readable(found.table)
    st.dataframe(
        table.assign(Candidate=short_names(table["Candidate"])), hide_index=True, alt="The candidates"
    )
    st.caption(" ".join([stand_ins.METHOD, *map(markdown, stand_ins.notes(found))]))


def _choose_margin(project: Project, margin: float) -> None:
    key = f"margin {project.id}"

    def save() -> None:
        chosen = round(st.session_state[key], 6)
        project.change_all_votes(lambda votes: votes.with_roster(replace(votes.roster, margin=chosen)))

    # Another tab may have changed it.
    st.session_state[key] = float(margin)
    st.slider("Margin", 0.0, float(max(MARGINS[-1], margin)), step=0.01, key=key, on_change=save)
    st.caption(_MARGIN)


def _show_parts(found: StandIns, columns: list[str], sources: list[str]) -> None:
    """The verdicts within each question, or each slice by one of these item columns."""
    ways: list[str | None] = [None, *columns] if len(found.questions) > 1 else [*columns]
    if not ways:
        return
    st.subheader("Where it fails")
    way = st.selectbox(
        "Test within each", range(len(ways)), format_func=lambda at: ways[at] or "question", width=360
    )
    if (column := ways[way]) is None:
        table, part = found.by_question, "question"
        luck = "Each question is tested alone, so among many, one may pass or fail by luck."
    else:
        table, part = _by_slice(found, column), "slice"
        luck = "The slices are corrected together, so that none passes or fails by luck."
    if (table["verdict"] == TOO_FEW).all():
        st.markdown(f"No {part} has enough items to test: it takes {FEWEST_ITEMS} with one member.")
        return
    st.altair_chart(verdict_chart(table, part, sources), alt=f"Each result in each {part}")
    st.caption(f"{luck} “Not yet” means that the evidence is too thin either way.")


def _show_handover(found: StandIns, key: str) -> float:
    """Returns the target that the user chose."""
    st.subheader("Leaving some items to the candidates")
    percent = st.slider(
        "How often a member of the reference should agree with their label",
        1,
        99,
        round(100 * found.usual_target),
        format="%d%%",
        help="It starts at how often the members agree with each other.",
        key=f"target {key} {found.usual_target}",
        persist_state="session",
        width=520,
    )
    split = found.handover(percent / 100)
    st.markdown(markdown(stand_ins.handover(split)))
    with st.container(horizontal=True):
        if split.answered_by_models < split.answers:
            csv_button("Download the items for people", split.for_people, "for_people.csv")
        if split.answered_by_models:
            csv_button("Download the candidates' labels", split.for_models, "for_models.csv")
    return split.target
