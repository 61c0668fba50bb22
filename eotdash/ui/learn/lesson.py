"""What the Learn pages share: a heading, presets, and controls whose state is the page's address.

Streamlit's own `bind="query-params"` adds a history entry for each control that a preset moves, and one
with no controls as the page is left. Back would land on that one, and wipe the lesson.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, TypedDict, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.ui.learn.stage import set_stage

Option = TypeVar("Option")


class Demo(NamedTuple):
    """What one of a page's Try buttons presets, and what then shows."""

    title: str
    values: Mapping[str, str]
    """The controls that differ from the page's defaults, as the address spells them."""
    outcome: str


class _Linked(TypedDict):
    key: str
    on_change: Callable[[], None]
    label_visibility: Literal["visible", "collapsed"]


def log_steps(low: float, high: float) -> list[float]:
    """Round values for a slider that spans orders of magnitude."""
    steps = [float(f"{digit}e{power}") for power in range(-7, 4) for digit in (1, 1.5, 2, 2.5, 3, 5, 7)]
    return [step for step in steps if low <= step <= high]


def even_steps(high: float, step: float) -> list[float]:
    return [round(at * step, 6) for at in range(round(high / step) + 1)]


def spell(value: object) -> str:
    """As a control and the address show it."""
    if isinstance(value, list):
        return ",".join(map(spell, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


class Lesson:
    """Draws the top of a page, then makes its controls. Each one's key starts with the page's `prefix`."""

    def __init__(self, title: str, prefix: str, tabs: Sequence[str], presets: Sequence[Demo]) -> None:
        self._prefix, self._presets = prefix, presets
        self._resume()
        set_stage()
        self.heading = st.container(horizontal=True, vertical_alignment="center", gap="medium")
        with self.heading:
            st.title(title, anchor=False, width="content")
            self.tab = self.choice("View", "tab", tabs, labelled=False) if tabs else ""
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown("**Try:**", width="content")
            self.preset_clicked = False
            for preset in presets:
                address = {self._key(name): value for name, value in preset.values.items()}
                self.preset_clicked |= st.button(
                    preset.title, key=preset.title, on_click=st.query_params.from_dict, args=[address]
                )
            self.equations = st.popover("Equations", icon=":material/function:", type="tertiary")

    def _resume(self) -> None:
        """Bring back the lesson as this tab left it, if the address has none of its keys.

        The menu's link is such an address. So is the history entry that Streamlit makes when the next page
        writes its keys before the path has changed.
        """
        state = st.session_state
        last, bare = self._key("last address"), self._key("bare address")
        if not st.query_params:
            if self._presets[0].title not in state:  # Its button was not on the page before: a new visit.
                state[bare] = state.get(last, {})
            if state.get(bare):
                st.query_params.from_dict(state[bare])
        elif not any(key.startswith(self._key("")) for key in st.query_params):
            st.query_params.from_dict(state.get(last, {}))
        state[last] = st.query_params.to_dict()

    def explain(self, otherwise: str) -> None:
        """A preset's outcome, for as long as the controls are as it left them. Stepping changes nothing."""
        now = {key: value for key, value in st.query_params.items() if key != self._key("step")}
        for preset in self._presets:
            if now == {self._key(name): value for name, value in preset.values.items()}:
                otherwise = preset.outcome
        st.info(otherwise)

    def set(self, name: str, value: object) -> None:
        st.query_params[self._key(name)] = spell(value)

    def read(self, name: str, options: Sequence[Option], default: Option) -> Option:
        asked = st.query_params.get(self._key(name))
        return next((option for option in options if spell(option) == asked), default)

    def read_share(self, name: str, default: float) -> float:
        with suppress(KeyError, ValueError):
            if 0 <= (asked := float(st.query_params[self._key(name)])) <= 1:
                return asked
        return default

    def slider(self, label: str, name: str, options: Sequence[Option], default: Option) -> Option:
        value = self.read(name, options, default)
        st.select_slider(label, options, self._start(name, value), spell, **self._linked(name))
        return value

    def choice(self, label: str, name: str, options: Sequence[Option], labelled: bool = True) -> Option:
        value = self.read(name, options, options[0])
        start, linked = self._start(name, value), self._linked(name, labelled)
        st.segmented_control(label, options, default=start, required=True, **linked)
        return value

    def menu(self, label: str, name: str, options: Sequence[Option]) -> Option:
        value = self.read(name, options, options[0])
        index = 0 if self._start(name, value) is None else options.index(value)
        st.selectbox(label, options, index, **self._linked(name))
        return value

    def several(self, label: str, name: str, options: Sequence[float], default: list[float]) -> list[float]:
        asked = ",".join(st.query_params.get_all(self._key(name)) or [spell(default)]).split(",")
        chosen = [option for option in options if spell(option) in asked]
        start, linked = self._start(name, chosen), self._linked(name)
        st.pills(
            label, options, selection_mode="multi", default=start, format_func=spell, wrap=True, **linked
        )
        return chosen

    def share(self, label: str, name: str, default: float) -> float:
        """A number from 0 to 1, as a cell of a table. The label is for screen readers."""
        value = self.read_share(name, default)
        start, linked = self._start(name, value), self._linked(name, labelled=False)
        st.number_input(label, 0.0, 1.0, "min" if start is None else start, 0.05, "%g", **linked)
        return value

    def _start(self, name: str, value: Option) -> Option | None:
        """What a control starts from. One already on show is moved instead, and Streamlit then wants None."""
        if st.session_state.get(self._key(name), value) == value:
            return value
        st.session_state[self._key(name)] = value
        return None

    def _linked(self, name: str, labelled: bool = True) -> _Linked:
        key = self._key(name)
        return _Linked(
            key=key,
            on_change=lambda: self.set(name, st.session_state[key]),
            label_visibility="visible" if labelled else "collapsed",
        )

    def _key(self, name: str) -> str:
        return f"{self._prefix}.{name}"


def table_row(head: str, cells: int) -> Sequence[DeltaGenerator]:
    first, *rest = st.columns([1] + [3] * cells, gap="xxsmall", vertical_alignment="center")
    first.markdown(f"**{head}**" if head else "")
    return rest
