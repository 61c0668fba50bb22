"""Does it work where the truth is known? (Table 1)"""

import streamlit as st

from eotdash.learn.experiment import run_experiment
from eotdash.ui.learn import simulation
from eotdash.ui.learn import simulation_text as text
from eotdash.ui.learn.lesson import Lesson
from eotdash.ui.learn.runs import run_for

lesson = Lesson("Simulation", "s", (), text.PRESETS)
lesson.equations.markdown(text.EQUATIONS)
with lesson.heading:
    preset = lesson.choice("Preset", "preset", ("Paper", "Default"), labelled=False).lower()
    method = lesson.choice("Method", "method", ("Quick", "NUTS"), labelled=False).lower()
controls, view = st.columns([2, 7])
with controls:
    team = simulation.build_team(lesson)
    seed = lesson.slider("Seed", "seed", range(21), 0)
with view:
    found = run_for(
        "simulation", run_experiment, (team, preset, method, seed), controls, lesson.preset_clicked
    )
    if found is None:
        simulation.show_team(team, seed)
    else:
        simulation.show_experiment(found, team)
lesson.explain(text.QUESTION)
