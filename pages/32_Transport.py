"""What does Sinkhorn do?"""

import streamlit as st

from eotdash.ui.learn import transport
from eotdash.ui.learn import transport_text as text
from eotdash.ui.learn.lesson import Lesson

lesson = Lesson("Transport", "t", text.TABS, text.PRESETS)
lesson.equations.markdown(text.EQUATIONS)
controls, view = st.columns([3, 7], gap="medium")
with controls:
    lam = lesson.slider("**λ**: the reward for spreading out", "lam", transport.LAMS, 0.2)
if lesson.tab == text.SMOOTH:
    controls.markdown("Two bumps move to one. A move costs its distance squared.")
    with view:
        transport.show_smooth(lam)
else:
    with controls:
        problem = transport.edit_problem(lesson)
    with view:
        if lesson.tab == text.STEPS:
            transport.show_steps(lesson, problem, lam)
        elif lesson.tab == text.SWEEP:
            transport.show_sweep(problem, lam)
        elif lesson.tab == text.UNDERFLOW:
            transport.show_underflow(problem, lam)
        else:
            transport.show_coupling(problem, lam)
lesson.explain(text.QUESTION)
