"""One item on show, and the buttons that judge it."""

from collections.abc import Sequence
from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.analysis.labels.exhibits import Exhibit
from eotdash.ui.widgets.text import code

_SHORT, _ROOM = 450, 360
"""Texts of more characters than that scroll, and share so many pixels, so that all are in sight."""
_SLOW_TO_WAKE = """<style>
@keyframes waking { from, to { pointer-events: none; } }
.st-key-answers button { animation: waking 0.5s; }
</style>"""


def slow_to_wake() -> DeltaGenerator:
    """A row for buttons that bring up the next item, whose own would catch the end of a double click."""
    st.html(_SLOW_TO_WAKE)
    return st.container(horizontal=True, vertical_alignment="bottom", key="answers")


def show_exhibit(parts: Sequence[Exhibit], key: str) -> None:
    """Leave to load images from a host holds for as long as `key` is the same."""
    long_parts = sum(len(part.text) > _SHORT for part in parts)
    for place, part in enumerate(parts):
        if len(parts) > 1 and part.title != "text":
            st.caption(code(part.title))
        if len(part.text) > _SHORT:
            st.container(border=True, height=max(120, _ROOM // long_parts)).text(part.text)
        elif part.text:
            st.text(part.text)
        if part.embedded_image:
            st.image(part.embedded_image, alt="The item")
        host = urlsplit(part.remote_image).netloc
        if host and st.toggle(f"Load images from {code(host)}", key=f"{key} {place} {host}"):
            st.image(part.remote_image, alt="The item")
        if part.image_name:
            st.caption(f"Image: {code(part.image_name)}")
        if part.link:
            st.link_button("Open the task", part.link, icon=":material/open_in_new:", type="tertiary")
    if all(part == Exhibit() for part in parts):
        st.caption("The file has no text or image for this item. Add them on Data, or look it up by its id.")
