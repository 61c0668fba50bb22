"""The process that runs long jobs, one after another, and keeps their compiled code between them.

It talks to `job_queue` over its standard input and output, in pickles that never touch a disk.
"""

import os
import pickle
import threading
import traceback
from collections.abc import Callable
from queue import SimpleQueue
from typing import IO

from eotdash.errors import InputError

Call = tuple[bytes, threading.Event]
"""A pickled function with its arguments, and the event that cancels it."""


class Cancelled(Exception):
    """Raised inside a job, at its next report of progress."""


def send(pipe: IO[bytes], *message: object) -> None:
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
    while True:
        _run(*jobs.get(), replies)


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


def _run(call: bytes, cancelled: threading.Event, replies: IO[bytes]) -> None:
    def progress(share: float, step: str = "") -> None:
        if cancelled.is_set():
            raise Cancelled
        send(replies, "progress", (float(share), step))

    try:
        function: Callable[..., object]
        function, args = pickle.loads(call)
        send(replies, "done", function(*args, progress=progress))
    except Cancelled:
        send(replies, "cancelled", None)
    except InputError as error:
        send(replies, "failed", error.message)
    except Exception as error:
        traceback.print_exc()
        fault = f"eotdash hit a fault of its own ({type(error).__name__}). Its terminal has the details."
        send(replies, "failed", fault)
