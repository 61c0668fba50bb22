"""The Simulation page's controls and results."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from eotdash.analysis.gold.scoring import gold_columns
from eotdash.learn.charts import simulation as charts
from eotdash.learn.experiment import Experiment
from eotdash.learn.simulate import ROLES, Team, paper_team, simulate
from eotdash.learn.table1 import MAJORITY, MODEL, as_text, majority_accuracy
from eotdash.settings import INDEPENDENT_LAM
from eotdash.ui.learn.lesson import Lesson, log_steps, show
from eotdash.ui.results.health import show_cautions
from eotdash.ui.shell import session

CLEAR_MARGIN = 0.05


def build_team(lesson: Lesson) -> Team:
    sizes = {role: lesson.slider(f"{role.title()} sources", role, 0, 12) for role in ROLES}
    items = lesson.steps("Items", "items", (30, 100, 300, 1000, 3000))
    classes = lesson.slider("Classes", "classes", 2, 6)
    abstain = lesson.slider("Chance of abstaining", "abstain", 0.0, 0.9, 0.1)
    temperature = lesson.steps("**T**: noise", "T", log_steps(0.001, 1))
    with st.expander("ψ, λ and ambiguous items"):
        soft = lesson.toggle(
            "Ambiguous items", "soft", help="y ~ Dirichlet(1). Gold is the class that y leans to."
        )
        psi = lesson.slider("**ψ**: tolerance", "psi", 0.0, 0.8, 0.01)
        lam = lesson.steps(
            "**λ**: blur", "lam", log_steps(0.05, INDEPENDENT_LAM), help="Acts on ambiguous items."
        )
    return Team(
        **sizes,
        items=items,
        classes=classes,
        abstain=abstain,
        soft=soft,
        temperature=temperature,
        psi=psi,
        lam=lam,
    )


def show_team(team: Team, seed: int) -> None:
    """Before any fit. Ambiguous items are slow to draw, so they are left to the run."""
    drawn = simulate(replace(team, soft=False), seed)
    votes, majority = drawn.votes, majority_accuracy(drawn.votes)
    where = " were no item ambiguous" if team.soft else ""
    st.markdown(
        f"Majority vote has an accuracy of **{majority:.3f}** on these simulated items{where}. "
        "Press Run to see whether the model does better."
    )
    accuracy = pd.Series(gold_columns(votes, np.full(len(votes.sources), -1))["gold_accuracy"], votes.sources)
    show(charts.team(accuracy, drawn.roles, majority), "Accuracy of the simulated sources")


def show_experiment(found: Experiment, team: Team) -> None:
    model, majority = found.table.loc[[MODEL, MAJORITY], "accuracy"]
    failed = model < max(majority - CLEAR_MARGIN, 1 / team.classes + CLEAR_MARGIN)
    verdict = "The model **fails** here. " if failed else ""
    st.markdown(
        f"{verdict}Without seeing any gold, the model ({MODEL}) reaches an accuracy of **{model:.3f}**, "
        f"and majority vote {majority:.3f}."
    )
    show_cautions(found.fit)
    st.table(as_text(found.table, beside_paper=team == paper_team()))
    st.caption(
        "EOT labels an item by the posterior mean of y. Single draws of y score lower, and give the 90% "
        "credible interval. Majority vote settles a tie by a coin, and prunes the two lowest in health."
    )
    if st.button("Open as a project", icon=":material/folder_open:"):
        project = session.open_votes(found.simulation.votes, "Simulated team", found.fit.posterior.settings)
        project.add_fit(project.request(), found.fit.posterior)
        session.go_to("health")
    _show_costs(found, team.soft)


def _show_costs(found: Experiment, soft: bool) -> None:
    truth, posterior = found.simulation, found.fit.posterior
    classes = len(posterior.classes)
    left, right = st.columns(2)
    with left:
        show(charts.ranking(found.fit.sources.assign(role=truth.roles)), "Inferred ranking")
    with right:
        inferred = posterior.cost[..., :classes]
        show(
            charts.recovery(truth.costs, inferred, posterior.sources, truth.roles), "True and inferred costs"
        )
    if posterior.cost.shape[-1] > classes:
        st.caption(
            "The paper preset spends part of each row on an abstain column, which lowers the other costs."
        )
    elif posterior.settings.preset == "paper" and not soft:
        st.caption(
            "The paper preset takes every item to be ambiguous. Where items are clear-cut, "
            "it explains the sources' agreement with costs more extreme than the true ones."
        )
