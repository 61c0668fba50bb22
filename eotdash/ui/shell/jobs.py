"""Long jobs, run in the worker with a progress bar and Cancel. They outlive a reload or a page change."""

import secrets
from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from eotdash.ui.shell.visitors import shelf
from eotdash.ui.widgets.text import literal, markdown
from eotdash.wording import count
from eotdash.workspace.jobs.job_queue import Job, JobQueue

QUEUE = JobQueue()
_followers: dict[Hashable, set[str]] = {}


def start(name: str, function: Callable[..., object], *args: object) -> None:
    """Run `function(*args, progress=…)`, in place of this visitor's earlier job of the same name.

    The function must be importable from the package. It calls `progress(share, step)` as it goes.
    """
    QUEUE.submit(_key(name), function, *args)


def latest(name: str) -> Job | None:
    return QUEUE.latest(_key(name))


def is_active(name: str) -> bool:
    job = latest(name)
    return job is not None and job.active


def cancel(name: str) -> None:
    QUEUE.cancel(_key(name))


def follow(name: str) -> None:
    """Count this tab among those that want the job. Tabs that ask for the same one share it."""
    _followers.setdefault(_key(name), set()).add(_tab())


def leave(name: str) -> None:
    """Stop following the job. It is cancelled once no tab does."""
    others = _followers.pop(_key(name), set()) - {_tab()}
    if others:
        _followers[_key(name)] = others
    else:
        cancel(name)


def _tab() -> str:
    return str(st.session_state.setdefault("tab", secrets.token_hex(8)))


def result(name: str) -> Any:
    """What the job returned, or None. Draws its progress while it runs, or why it ended without a result."""
    job = latest(name)
    if job is None:
        return None
    if job.active:
        _progress(name)
        return None
    if job.state == "failed":
        st.error(markdown(job.result), icon=":material/error:")
    elif job.state == "cancelled":
        st.caption("Cancelled.")
    return job.result if job.state == "done" else None


def _key(name: str) -> Hashable:
    return shelf().folder, name


@st.fragment(run_every=0.5)
def _progress(name: str) -> None:
    job = latest(name)
    if job is None or not job.active:
        st.rerun()
    ahead = QUEUE.ahead_of(job)
    step = f"Waiting for {count(ahead, 'earlier job')}" if ahead else job.step
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(max(job.share, 0.0), 1.0), literal(f"{step or 'Working'}..."))
        if st.button("Cancel", key=f"cancel {name}", icon=":material/close:"):
            cancel(name)
            st.rerun()
