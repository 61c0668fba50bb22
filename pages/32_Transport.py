"""What does Sinkhorn do?"""

import streamlit as st

from eotdash.ui.learn import transport
from eotdash.ui.learn.lesson import Lesson
from eotdash.ui.learn.transport_text import DEFAULTS, EQUATIONS, PRESETS, TABS

lesson = Lesson(
    "Transport",
    "What is the cheapest way to turn one distribution into another?",
    "t",
    DEFAULTS,
    PRESETS,
    EQUATIONS,
)
controls, views = st.columns([3, 7], gap="medium")
with views:
    coupling, steps, sweep, underflow, smooth = lesson.tabs(TABS)
with controls:
    lam = lesson.steps("**λ**: blur", "lam", transport.LAMS, help="The reward for spreading out.")
    problem = transport.edit_problem(lesson, disabled=smooth.open)

with steps:
    transport.show_steps(lesson, problem, lam, steps.open)
lesson.explain(ignore=["step"])
if smooth.open:
    with smooth:
        transport.show_smooth(lam)
for tab, show in (
    (coupling, transport.show_coupling),
    (sweep, transport.show_sweep),
    (underflow, transport.show_underflow),
):
    if tab.open:
        with tab:
            show(problem, lam)
