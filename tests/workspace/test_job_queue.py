import subprocess
import sys
from pathlib import Path

import pytest

from eotdash.workspace.jobs import job_queue
from tests.workspace import jobs_to_run


@pytest.fixture
def queue():
    queue = job_queue.JobQueue()
    yield queue
    queue.close()


@pytest.fixture
def run(queue, wait_until):
    def run_(function):
        job = queue.submit("run", function)
        wait_until(lambda: not job.active)
        return job

    return run_


def test_jobs_take_turns_in_one_worker_that_stays(queue, wait_until, tmp_path):
    first = queue.submit("first", jobs_to_run.until_exists, tmp_path / "go")
    rest = [queue.submit(number, jobs_to_run.process_id) for number in range(9)]
    wait_until(lambda: first.share == 0.25)
    queue.cancel(3)
    assert [job.state for job in rest].count("queued") == 8
    assert (queue.ahead_of(first), queue.ahead_of(rest[-1])) == (0, 8)
    (tmp_path / "go").touch()
    wait_until(lambda: not rest[-1].active)
    assert (rest.pop(3).result, first.state) == (None, "done")
    assert {job.result for job in rest} == {int(first.step)}


def test_cancelling_keeps_the_worker(queue, run, wait_until, tmp_path, monkeypatch):
    monkeypatch.setattr(job_queue, "SECONDS_TO_STOP", 600)
    job = queue.submit("job", jobs_to_run.until_exists, tmp_path / "never")
    wait_until(lambda: job.share == 0.25)
    queue.cancel("job")
    assert run(jobs_to_run.process_id).result == int(job.step)
    assert job.state == "cancelled"


def test_a_job_that_ignores_cancel_costs_the_worker(queue, run, wait_until, monkeypatch):
    monkeypatch.setattr(job_queue, "SECONDS_TO_STOP", 0.1)
    job = queue.submit("job", jobs_to_run.never_report_again)
    wait_until(lambda: job.share == 0.25)
    queue.cancel("job")
    after = run(jobs_to_run.process_id)
    assert (job.state, after.state) == ("cancelled", "done")
    assert after.result != int(job.step)


def test_failures_are_told_in_words_and_a_dead_worker_is_replaced(run):
    first = run(jobs_to_run.process_id).result
    assert run(jobs_to_run.refuse).result == "Too few votes."
    assert "fault of its own (ZeroDivisionError)" in run(jobs_to_run.crash).result
    assert run(jobs_to_run.process_id).result == first
    died = run(jobs_to_run.die)
    assert (died.state, died.result) == ("failed", job_queue.WORKER_DIED)
    after = run(jobs_to_run.process_id)
    assert after.state == "done"
    assert after.result != first


def test_a_busy_worker_does_not_outlive_a_killed_server():
    script = """
import os, time
from eotdash.workspace.jobs.job_queue import JobQueue
from tests.workspace.jobs_to_run import never_report_again
job = JobQueue().submit("job", never_report_again)
while job.active and not job.share:
    time.sleep(0.01)
os._exit(9 if job.share else 1)
"""
    # The worker inherits standard error, so this returns only when both processes are gone.
    server = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[2], stderr=subprocess.PIPE, timeout=120
    )
    assert server.returncode == 9


def test_nothing_waits_on_the_workers_standard_input(run):
    """On Windows, that would hang the import of NumPy."""
    assert run(jobs_to_run.read_standard_input).result == b""
