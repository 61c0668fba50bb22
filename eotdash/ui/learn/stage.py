"""A Learn page on a projector: large type, and figures that fit on one screen of 1280 × 720."""

from pathlib import Path

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.charts.theme import BLUE, GREY

_HERE = Path(__file__).parent
_SCREEN = 720
_IDLE_BUTTONS = ["zoom", "pan", "zoomIn", "zoomOut", "autoScale", "resetScale"]


def set_stage() -> None:
    st.html(_HERE / "stage.css")


def show(figure: go.Figure, name: str, height: int) -> None:
    """Draw a figure. `name` describes it to a screen reader, and names its download.

    `height` is in pixels on the projector, and grows with a taller window.
    """
    with _frame(name, height):
        st.plotly_chart(figure, key=name, config=_config(name), alt=name, height="stretch")


def show_in_place(figure: go.Figure, name: str, height: int) -> None:
    """Draw a figure that keeps its camera when it changes. `st.plotly_chart` would start afresh.

    It borrows the Plotly that Streamlit loads, so the page must `show` another figure too.
    """
    script = (_HERE / "in_place.js").read_text(encoding="utf-8")
    draw = st.components.v2.component("figure_in_place", html="<div></div>", js=script, isolate_styles=False)
    clear = dict.fromkeys(("paper_bgcolor", "plot_bgcolor", "modebar_bgcolor"), "rgba(0,0,0,0)")
    figure.update_layout(
        template="none", uirevision=name, title_x=0, modebar_color=GREY, modebar_activecolor=BLUE, **clear
    )
    # Named one by one, since Plotly's own set has a button that uploads the figure.
    config = _config(name) | {"modeBarButtons": [["toImage", "resetCameraLastSave3d"]]}
    with _frame(name, height):
        draw(key=name, data={"figure": figure.to_json(), "config": config, "name": name}, height="stretch")


def _frame(name: str, height: int) -> DeltaGenerator:
    key = f"frame-{_slug(name)}"
    st.html(
        f"<style>.st-key-{key} {{ flex: none; height: max({height}px, {100 * height / _SCREEN}vh); }}</style>"
    )
    return st.container(key=key)


def _config(name: str) -> dict[str, object]:
    download = {"filename": _slug(name), "scale": 3}
    return {"displaylogo": False, "modeBarButtonsToRemove": _IDLE_BUTTONS, "toImageButtonOptions": download}


def _slug(name: str) -> str:
    return "-".join(name.lower().split())
