"""Runs evaluation jobs in worker processes."""

import multiprocessing
from collections.abc import Callable, Sequence

import cv2
from rich.progress import track

WORKER_COUNT = 2


def run_jobs[Job, Result](function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Return `function(job)` for each of `jobs`, in order, and show a progress bar.

    `function` must be picklable. Each worker process uses one OpenCV thread.
    """
    with multiprocessing.get_context("spawn").Pool(WORKER_COUNT, cv2.setNumThreads, [1]) as pool:
        return list(track(pool.imap(function, jobs), "Reading", len(jobs)))
