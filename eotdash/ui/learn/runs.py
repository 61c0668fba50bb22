"""A Learn page's long job, found again by its arguments."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.ui.shell import jobs

Returned = TypeVar("Returned")


def run_for(
    page: str,
    function: Callable[..., Returned],
    args: tuple[object, ...],
    bar: DeltaGenerator,
    start: bool,
    eager: bool = False,
) -> Returned | None:
    """The result for these arguments, or None. Draws the progress, or else a Run button in `bar`.

    The job begins at once on `start`, or, when `eager`, whenever the arguments are new to this tab.
    """
    name = f"{page} {args!r}"
    jobs.follow(name)
    earlier = st.session_state.get(f"{page} job")
    if earlier not in (None, name):
        jobs.leave(earlier)
    st.session_state[f"{page} job"] = name

    job = jobs.latest(name)
    stopped = job is None or job.state in ("failed", "cancelled")
    is_new = earlier != name
    if stopped and (start or (eager and is_new)):
        stopped = False
        jobs.start(name, function, *args)
    if stopped:
        bar.button(
            "Run",
            icon=":material/play_arrow:",
            type="primary",
            on_click=jobs.start,
            args=(name, function, *args),
        )
    with st.container():
        return jobs.result(name)
