"""Independent jobs are done on several cores."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

WORTHWHILE_SECONDS = {"fork": 0.3, "spawn": 3.0}
"""Less work than this does not repay starting a process. A spawned one has to import sympy."""

_script_lock = threading.Lock()
_work: Callable[[Any], Any]
"""A worker process applies this to each job."""


def parallel_map(
    work: Callable[[Job], Result], jobs: Sequence[Job], *, seconds: float, most: int = 4
) -> Iterator[Result]:
    """Yield `work(job)` for each job in order, on up to `most` cores if that saves time.

    `seconds` is roughly how long all the jobs take on one core. `work`, the jobs, the results and
    any error must pickle. Each worker gets one copy of `work` and takes its jobs in order, so
    `work` can keep state between them.
    """
    if most < 2 or not uses_workers(len(jobs), seconds):
        yield from map(work, jobs)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    method, cores = _start_method(), min(_usable_cores(), most, len(jobs))
    # Sent as bytes, it is unpacked only once the worker ignores Ctrl-C, and holds up no other.
    sent = work if method == "fork" else pickle.dumps(work)
    pool = ProcessPoolExecutor(cores, get_context(method), _start_worker, (sent,))
    try:
        with _script_hidden():
            results = pool.map(_do_job, jobs)
        yield from results
    finally:
        pool.shutdown(cancel_futures=True)


def uses_workers(jobs: int, seconds: float) -> bool:
    """Say whether `parallel_map` would start workers for this many jobs."""
    is_worthwhile = seconds >= WORTHWHILE_SECONDS[_start_method()]
    return min(_usable_cores(), jobs) > 1 and is_worthwhile and not _is_daemon()


def _start_method() -> str:
    """Only a process with one thread can be forked safely, and only Linux says how many it has."""
    threads = Path("/proc/self/task")
    return "fork" if threads.is_dir() and len([*threads.iterdir()]) == 1 else "spawn"


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _is_daemon() -> bool:
    """Say whether this is a worker in a caller's own pool, which may have no children."""
    from multiprocessing import current_process

    return current_process().daemon


@contextmanager
def _script_hidden() -> Iterator[None]:
    """Keep spawned workers from running the caller's script again, which may have no main guard."""
    with _script_lock:
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = script


def _start_worker(work: Callable[[Any], Any] | bytes) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports Ctrl-C.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work = pickle.loads(work) if isinstance(work, bytes) else work
    gc.freeze()  # Collecting among inherited objects would copy their pages.


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do_job(job: object) -> Any:
    return _work(job)
