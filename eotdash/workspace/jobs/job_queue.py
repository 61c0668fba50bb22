"""Long jobs wait here in turn for the one worker process, so that ten fits take the memory of one."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import IO, Any, Literal, cast

from eotdash.workspace.jobs.worker import send

JobState = Literal["queued", "running", "done", "failed", "cancelled"]

SECONDS_TO_STOP = 3.0
"""A cancelled job that is still running after this long, inside the compiler say, costs the worker."""

RESULTS_KEPT = 200
"""Of jobs that have ended. It bounds the server's memory, and is enough for a class."""

WORKER_DIED = (
    "The worker process stopped, perhaps for lack of memory. Nothing saved was lost, "
    "and a new worker takes the next job."
)


@dataclass(eq=False)
class Job:
    function: Callable[..., object]
    args: tuple[Any, ...]
    state: JobState = "queued"
    share: float = 0.0
    step: str = "Starting"
    result: Any = None
    """What the function returned, or the reason that it failed."""

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")


class JobQueue:
    def __init__(self) -> None:
        self._latest: dict[Hashable, Job] = {}
        self._waiting: SimpleQueue[Job] = SimpleQueue()
        self._lock = threading.RLock()
        self._worker: subprocess.Popen[bytes] | None = None
        self._running: Job | None = None
        threading.Thread(target=self._serve, name="eotdash-jobs", daemon=True).start()

    def submit(self, key: Hashable, function: Callable[..., object], *args: object) -> Job:
        """Run `function(*args, progress=…)` in the worker, in place of any earlier job with this key."""
        with self._lock:
            self.cancel(key)
            self._latest.pop(key, None)
            ended = [name for name, earlier in self._latest.items() if not earlier.active]
            for name in ended[:-RESULTS_KEPT]:
                del self._latest[name]
            job = self._latest[key] = Job(function, args)
            self._waiting.put(job)
            return job

    def latest(self, key: Hashable) -> Job | None:
        return self._latest.get(key)

    def ahead_of(self, job: Job) -> int:
        with self._lock:
            active = [other for other in self._latest.values() if other.active]
            return active.index(job) if job in active else 0

    def cancel(self, key: Hashable) -> None:
        with self._lock:
            job = self._latest.get(key)
            if job is None or not job.active:
                return
            job.state = "cancelled"
            if job is self._running:
                with suppress(OSError):
                    self._send("cancel")
                deadline = threading.Timer(SECONDS_TO_STOP, self._kill_if_running, [job])
                deadline.daemon = True
                deadline.start()

    def close(self) -> None:
        """End the worker. The next job starts a new one."""
        with self._lock:
            if self._worker is not None:
                with suppress(OSError), self._worker:
                    self._worker.kill()
                self._worker = None

    def _serve(self) -> None:
        while True:
            job = self._waiting.get()
            try:
                self._run(job)
            except Exception:
                # Whatever broke the conversation, the worker's state is unknown, and the queue must go on.
                self.close()
                self._finish(job, "failed", WORKER_DIED)

    def _run(self, job: Job) -> None:
        """Hand the job to the worker, and follow its replies to the last."""
        with self._lock:
            if not job.active:
                return
            if self._worker is None or self._worker.poll() is not None:
                self.close()
                self._worker = _start_worker()
            replies = cast(IO[bytes], self._worker.stdout)
            job.state, self._running = "running", job
            self._send("run", pickle.dumps((job.function, job.args)))
        while (reply := pickle.load(replies))[0] == "progress":
            job.share, job.step = reply[1]
        self._finish(job, *reply)

    def _finish(self, job: Job, state: JobState, result: object) -> None:
        with self._lock:
            self._running = None
            if job.active:
                job.result, job.state = result, state

    def _send(self, *message: object) -> None:
        if self._worker is not None:
            send(cast(IO[bytes], self._worker.stdin), *message)

    def _kill_if_running(self, job: Job) -> None:
        with self._lock:
            if job is self._running and self._worker is not None:
                self._worker.kill()
                self._worker.wait()


def _start_worker() -> "subprocess.Popen[bytes]":
    """Not multiprocessing, which would run app.py again or fork a process that holds JAX."""
    return subprocess.Popen(
        # -P and PYTHONPATH: the same eotdash as this one, whatever lies in the current folder.
        [sys.executable, "-P", "-c", "from eotdash.workspace.jobs.worker import main; main()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,  # Ctrl-C is for the server. The worker follows when its pipe closes.
    )
