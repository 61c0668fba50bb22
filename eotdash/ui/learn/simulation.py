"""The Simulation page's controls and results."""

import pandas as pd
import streamlit as st

from eotdash.analysis.known.scoring import gold_columns
from eotdash.learn.charts import simulation as charts
from eotdash.learn.experiment import Experiment
from eotdash.learn.simulate import ROLES, Team, paper_team, simulate
from eotdash.learn.table1 import MAJORITY, MODEL, as_text, majority_accuracy
from eotdash.tally.sources.profiles import only_class
from eotdash.ui.learn.lesson import Lesson, even_steps, log_steps
from eotdash.ui.learn.stage import show
from eotdash.ui.results.health import show_cautions
from eotdash.ui.shell import session

CLEAR_MARGIN = 0.05
"""The model fails if it is this far below majority vote, or no further than this above guessing."""


def build_team(lesson: Lesson) -> Team:
    paper = paper_team()
    left, right = st.columns(2)
    with left:
        good, bad, guessing, copying = (
            lesson.slider(role.title(), role, range(13), getattr(paper, role)) for role in ROLES
        )
    with right:
        items = lesson.slider("Items", "items", (30, 100, 300, 1000, 3000), paper.items)
        classes = lesson.slider("Classes", "classes", range(2, 7), paper.classes)
        abstain = lesson.slider("Abstaining", "abstain", even_steps(0.9, 0.1), paper.abstain)
        temperature = lesson.slider("**T**: noise", "T", log_steps(0.001, 1), paper.resolved_temperature)
    return Team(good, bad, guessing, copying, items, classes, abstain, temperature=temperature)


def show_team(team: Team, seed: int) -> None:
    """The simulated sources' accuracies, before any fit."""
    drawn = simulate(team, seed)
    votes, majority = drawn.votes, majority_accuracy(drawn.votes)
    st.markdown(
        f"Majority vote gets **{majority:.1%}** of these simulated items right. Can the model do better?"
    )
    accuracy = pd.Series(gold_columns(votes, only_class(votes))["gold_accuracy"], votes.sources)
    show(charts.team(accuracy, drawn.roles, majority), "Accuracy of the simulated sources", 470)


def show_experiment(found: Experiment, team: Team) -> None:
    model, majority = found.table.loc[[MODEL, MAJORITY], "accuracy"]
    failed = model < max(majority - CLEAR_MARGIN, 1 / team.classes + CLEAR_MARGIN)
    # Rounded as in the table, which would else differ in the last digit.
    model, majority = round(float(model), 3), round(float(majority), 3)
    verdict = "The model **fails**. " if failed else ""
    st.markdown(
        f"{verdict}With no known label, {MODEL} gets **{model:.1%}** of items right. "
        f"Majority vote: {majority:.1%}."
    )
    show(charts.ranking(found.fit.sources.assign(role=found.simulation.roles)), "Inferred ranking", 260)
    st.table(as_text(found.table, beside_paper=team == paper_team()))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Open as a project", icon=":material/folder_open:"):
            project = session.open_votes(
                found.simulation.votes, "Simulated team", found.fit.posterior.settings
            )
            project.add_fit(project.request(), found.fit.posterior)
            session.go_to("health")
        show_cautions(found.fit)
