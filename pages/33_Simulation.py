"""Does it work where the truth is known? (Table 1)"""

import streamlit as st

from eotdash.learn.experiment import run_experiment
from eotdash.ui.fit.settings import METHOD_NAMES
from eotdash.ui.learn import simulation
from eotdash.ui.learn.lesson import Lesson
from eotdash.ui.learn.runs import run_for
from eotdash.ui.learn.simulation_text import DEFAULTS, EQUATIONS, PRESETS

lesson = Lesson(
    "Simulation", "Does the method work where the truth is known?", "s", DEFAULTS, PRESETS, EQUATIONS
)
controls, view = st.columns([1, 3], gap="medium")
with view:
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        preset = lesson.choice("Preset", "preset", ("paper", "default"), format_func=str.capitalize)
        method = lesson.choice("Method", "method", ("quick", "nuts"), format_func=METHOD_NAMES.get)
        seed = lesson.slider("Seed", "seed", 0, 20)
with controls:
    team = simulation.build_team(lesson)
lesson.explain()
with view:
    found = run_for("simulation", run_experiment, (team, preset, method, seed), bar, lesson.preset_clicked)
    if found is None:
        simulation.show_team(team, seed)
    else:
        simulation.show_experiment(found, team)
