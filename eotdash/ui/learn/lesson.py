"""What the Learn pages share: a question, presets, equations, controls kept in the link, and figures."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

LINKED: Literal["query-params"] = "query-params"
_TALL = "<style>.st-key-tall { flex: none; height: max(100vh - 17rem, 28rem); }</style>"


@dataclass(frozen=True)
class Preset:
    title: str
    values: Mapping[str, Any]
    """The controls that differ from the page's defaults."""
    outcome: str


def log_steps(low: float, high: float) -> list[float]:
    """Round values for a slider that spans orders of magnitude."""
    steps = [float(f"{digit}e{power}") for power in range(-7, 4) for digit in (1, 1.5, 2, 2.5, 3, 5, 7)]
    return [step for step in steps if low <= step <= high]


class Lesson:
    """Draws the top of a page, then makes its controls. Call `explain` once they are all drawn.

    The address is shared by every page, so each control's key there starts with the page's `prefix`.
    """

    def __init__(
        self,
        title: str,
        question: str,
        prefix: str,
        defaults: Mapping[str, Any],
        presets: Sequence[Preset],
        equations: str,
    ) -> None:
        self._prefix, self._defaults, self._presets = prefix, defaults, presets
        self.values: dict[str, Any] = {}
        self.preset_clicked = False
        # One row, so that a figure fits under it on a laptop's screen.
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.title(title, anchor=False, width="content")
            st.markdown(f"**{question}**", width="stretch")
            with st.popover("Equations", icon=":material/function:"):
                st.markdown(equations)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown("**Try this:**", width="content")
            for preset in presets:
                self.preset_clicked |= st.button(
                    preset.title, on_click=self.set, args=[{**defaults, **preset.values}]
                )
        self._outcome = st.container()

    def set(self, values: Mapping[str, Any]) -> None:
        """Only before the controls are drawn, or in a callback."""
        st.session_state.update({self._key(name): value for name, value in values.items()})

    def current(self, name: str) -> Any:
        return st.session_state[self._key(name)]

    def explain(self, ignore: Collection[str] = ()) -> None:
        """Explain a preset's outcome for as long as the controls are as it left them, `ignore` aside."""
        for preset in self._presets:
            wanted = {**self._defaults, **preset.values}
            if all(wanted[name] == value for name, value in self.values.items() if name not in ignore):
                self._outcome.info(preset.outcome, icon=":material/lightbulb:")
                return

    def slider(self, label: str, name: str, low: Any, high: Any, step: Any = None, **options: Any) -> Any:
        return self._control(st.slider, label, name, min_value=low, max_value=high, step=step, **options)

    def number(self, label: str, name: str, low: Any, high: Any, step: Any = None, **options: Any) -> Any:
        return self._control(
            st.number_input, label, name, min_value=low, max_value=high, step=step, **options
        )

    def number_row(self, labels: Mapping[str, str], **options: Any) -> list[float]:
        """A row of a matrix or a distribution, with values from 0 to 1."""
        row = []
        for column, (name, label) in zip(st.columns(len(labels), gap="xsmall"), labels.items(), strict=True):
            with column:
                row.append(self.number(label, name, 0.0, 1.0, 0.05, **options))
        return row

    def steps(self, label: str, name: str, steps: Sequence[float], **options: Any) -> Any:
        return self._control(
            st.select_slider, label, name, options=steps, format_func="{:g}".format, **options
        )

    def toggle(self, label: str, name: str, **options: Any) -> Any:
        return self._control(st.toggle, label, name, **options)

    def choice(self, label: str, name: str, choices: Sequence[str], **options: Any) -> Any:
        return self._control(
            st.segmented_control, label, name, "default", options=choices, required=True, **options
        )

    def several(self, label: str, name: str, choices: Sequence[Any], **options: Any) -> Any:
        return self._control(
            st.pills, label, name, "default", options=choices, selection_mode="multi", wrap=True, **options
        )

    def menu(self, label: str, name: str, choices: Sequence[str], index: int | None, **options: Any) -> Any:
        """For choices that come from the user's data, whose default the page can't know."""
        self.values[name] = st.selectbox(label, choices, index, key=self._key(name), bind=LINKED, **options)
        return self.values[name]

    def tabs(self, labels: Sequence[str]) -> Sequence[Any]:
        tabs = st.tabs(labels, key=self._key("tab"), bind=LINKED)
        self.values["tab"] = self.current("tab")
        return tabs

    def _control(self, widget: Any, label: str, name: str, start: str = "value", **options: Any) -> Any:
        options.setdefault(start, self._defaults[name])
        self.values[name] = widget(label, key=self._key(name), bind=LINKED, **options)
        return self.values[name]

    def _key(self, name: str) -> str:
        return f"{self._prefix}.{name}"


def show(figure: go.Figure, name: str, tall: bool = False) -> None:
    """`name` describes the figure to a screen reader, and names its download.

    A `tall` figure takes the window's height, less the top of the page.
    """
    file_name = "-".join(name.lower().replace(",", "").split())
    config = {
        "displayModeBar": True,
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"filename": file_name, "scale": 3},
    }
    if tall:
        st.html(_TALL)
    with st.container(key="tall" if tall else None):
        st.plotly_chart(figure, key=name, config=config, alt=name, height="stretch" if tall else "content")
