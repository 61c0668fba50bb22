"""What do T, ψ and λ do? (Figure 2)"""

import streamlit as st

from eotdash.learn.charts.plates import plate_diagram
from eotdash.ui.learn import density
from eotdash.ui.learn import density_text as text
from eotdash.ui.learn.lesson import Lesson
from eotdash.ui.learn.stage import show

lesson = Lesson("Density", "d", text.TABS, text.PRESETS)
with lesson.equations:
    show(plate_diagram(), "Plate diagram", 270)
    st.markdown(text.EQUATIONS)
if lesson.tab == text.NORMALISER:
    density.show_normaliser(lesson)
    lesson.explain(text.NORMALISER_QUESTION)
else:
    density.show_surface(lesson)
    lesson.explain(text.COSTS_QUESTION if lesson.tab == text.COSTS else text.QUESTION)
