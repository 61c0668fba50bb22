"""The Fit page's controls. Each shows the project's saved setting, and saves a change at once."""

import threading
from collections.abc import Callable
from typing import TypedDict, TypeVar

import numpy as np
import streamlit as st

from eotdash.settings import Settings
from eotdash.ui.widgets.text import code
from eotdash.workspace.project import Project

Shown = TypeVar("Shown")

PRESETS = {
    "default": "Learns from the whole team. Safe for people and for rules.",
    "paper": "The paper's priors, its abstain column and plain Eq. 3.",
}
METHOD_NAMES = {"quick": "Quick", "nuts": "NUTS"}
METHODS = {
    "quick": "An approximation. Usually a second or two.",
    "nuts": "Samples the posterior itself. Often minutes.",
}
_LEAST_PERCENT = 1e-6
"""A class's share must be above 0."""

# Two quick changes run in two threads. Under the lock, whichever saves last has read the newer value.
_saving = threading.Lock()


class _Binding(TypedDict):
    key: str
    on_change: Callable[[], None]


def bound(
    project: Project, setting: str, shown: Shown, parse: Callable[[Shown], object] = lambda value: value
) -> _Binding:
    """Arguments that tie a widget to one setting, so that two tabs never undo each other's other changes."""
    key = f"setting {setting} {project.id}"

    def save() -> None:
        with _saving:
            project.change_settings(**{setting: parse(st.session_state[key])})

    if st.session_state.get(key) != shown:
        st.session_state[key] = shown
    return _Binding(key=key, on_change=save)


def show_model_choices(project: Project) -> None:
    settings = project.settings()
    presets, methods, rest = st.columns(3, gap="medium")
    presets.radio(
        "Preset",
        list(PRESETS),
        format_func=str.capitalize,
        captions=list(PRESETS.values()),
        **bound(project, "preset", settings.preset),
    )
    methods.radio(
        "Method",
        list(METHODS),
        format_func=METHOD_NAMES.__getitem__,
        captions=list(METHODS.values()),
        **bound(project, "method", settings.method),
    )
    rest.number_input(
        "Seed",
        min_value=0,
        max_value=2**31 - 1,
        help="The same seed repeats a fit. Another shows how much chance matters.",
        **bound(project, "seed", settings.seed),
    )
    if "text" in project.votes().items.columns:
        st.toggle(
            "Learn from the items' text too",
            help="A quick classifier on the words is one more witness. Where it doesn't help, it has no say.",
            **bound(project, "text", settings.text),
        )
    _class_balance(project, settings)
    if settings != (defaults := Settings(exclude=settings.exclude)):
        st.button(
            "Reset all settings",
            icon=":material/restart_alt:",
            on_click=project.save_settings,
            args=[defaults],
        )


def _class_balance(project: Project, settings: Settings) -> None:
    classes = project.votes().classes
    even = (1 / len(classes),) * len(classes)
    st.toggle(
        "I know how common each class is",
        help="Left off, the fit learns the class balance from the votes.",
        **bound(
            project, "class_balance", settings.class_balance is not None, lambda on: even if on else None
        ),
    )
    if settings.class_balance is None:
        return
    # The keys follow the saved shares, so that the fields show them again after any change.
    keys = [f"share {index} {project.id} {hash(settings.class_balance)}" for index in range(len(classes))]

    def save() -> None:
        parts = np.array([st.session_state[key] for key in keys])
        project.change_settings(class_balance=tuple(parts / parts.sum()))

    # A form, since shares that were rescaled after each entry could never all be typed in.
    with st.form("class balance"):
        with st.container(horizontal=True):
            for name, key, share in zip(classes, keys, settings.class_balance, strict=True):
                st.number_input(
                    f"{code(name)} (%)",
                    min_value=_LEAST_PERCENT,
                    max_value=100.0,
                    value=max(100 * share, _LEAST_PERCENT),
                    step=1.0,
                    format="%.4g",
                    key=key,
                    width=170,
                )
        st.form_submit_button("Use these shares", on_click=save, help="They are rescaled to sum to 100%.")
