"""The process that runs long jobs, one after another, and keeps their compiled code between them.

It talks to `job_queue` over its standard input and output, in pickles that never touch a disk.
"""

import os
import pickle
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import IO, Any

from eotdash.errors import InputError

Call = tuple[bytes, threading.Event]
"""A pickled function with its arguments, and the event that cancels it."""

IDLE_SECONDS = 1.0
"""A chore waits this long for a next job, and leaves the processor to the page that shows the result."""


@dataclass(frozen=True)
class Chore:
    """What a job returns in place of a result, to leave work that nobody waits for. A next job drops it."""

    run: Callable[[], None]


class Cancelled(Exception):
    """Raised inside a job, at its next report of progress."""


def send(pipe: IO[bytes], *message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must stay out of the replies.
    # On Windows, importing NumPy hangs while another thread waits on standard input (numpy#24290).
    calls = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    jobs: SimpleQueue[Call] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls, jobs), daemon=True).start()
    chore = None
    while True:
        chore = _run(*_next_job(jobs, chore), replies)


def _next_job(jobs: SimpleQueue[Call], chore: Chore | None) -> Call:
    if chore is not None:
        with suppress(Empty):
            return jobs.get(timeout=IDLE_SECONDS)
        try:
            chore.run()
        except Exception:
            traceback.print_exc()
    return jobs.get()


def _listen(calls: IO[bytes], jobs: SimpleQueue[Call]) -> None:
    cancelled = threading.Event()
    try:
        while True:
            match pickle.load(calls):
                case ("run", call):
                    cancelled = threading.Event()
                    jobs.put((call, cancelled))
                case ("cancel",):
                    cancelled.set()
    finally:
        # The pipe closes when the server ends, however it ends.
        os._exit(0)


def _run(call: bytes, cancelled: threading.Event, replies: IO[bytes]) -> Chore | None:
    def progress(share: float, step: str = "") -> None:
        if cancelled.is_set():
            raise Cancelled
        send(replies, "progress", (float(share), step))

    try:
        function: Callable[..., Any]
        function, args = pickle.loads(call)
        result = function(*args, progress=progress)
        if isinstance(result, Chore):
            send(replies, "done", None)
            return result
        send(replies, "done", result)
    except Cancelled:
        send(replies, "cancelled", None)
    except InputError as error:
        send(replies, "failed", str(error))
    except Exception as error:
        traceback.print_exc()
        fault = f"eotdash hit a fault of its own ({type(error).__name__}). Its terminal has the details."
        send(replies, "failed", fault)
    return None
