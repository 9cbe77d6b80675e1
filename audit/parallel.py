"""Shares one long piece of work among the cores."""

import gc
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, pairwise
from typing import Any, BinaryIO, NoReturn, TypeVar

from .progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Sequence[Item], Progress], list[Result]]

MAX_PROCESSES = 4
PARTS_PER_PROCESS = 16


def cores() -> int:
    """Only on Linux is it safe to fork without starting a new program, which would have to load the data again."""
    return min(len(os.sched_getaffinity(0)), MAX_PROCESSES) if sys.platform == "linux" else 1


def spread(
    work: Work[Item, Result], items: Sequence[Item], stage: str, progress: Progress, *, is_worth_it: bool
) -> list[Result]:
    """The same as `work(items, progress)`, for work that changes nothing and treats each item by itself."""
    count = min(cores(), len(items)) if is_worth_it else 1
    if count < 2:
        return work(items, progress)
    parts = min(len(items), PARTS_PER_PROCESS * count)
    shares = [items[start:end] for start, end in pairwise(len(items) * at // parts for at in range(parts + 1))]

    def take_turns(first: int, progress: Progress) -> dict[int, list[Result]]:
        """Whoever is free takes the next share, since some cost far more than others."""
        numbers = chain([first], map(ord, iter(partial(waiting.read, 1), b"")))
        return {at: work(shares[at], lambda *_, at=at: progress(stage, at, parts)) for at in numbers}

    with _queue(range(count, parts)) as waiting, ExitStack() as children:
        answers = [_start(partial(take_turns, first), children) for first in range(1, count)]
        done = take_turns(0, progress)
        for answer in answers:
            done |= _collect(answer)
    # Whatever befell a child, its work is done here, where a failure is reported.
    return [result for at in range(parts) for result in (done[at] if at in done else work(shares[at], progress))]


def _queue(numbers: Iterable[int]) -> BinaryIO:
    """Each byte in a pipe is read by one process only."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as queue:
        queue.write(bytes(numbers))
    return os.fdopen(reading, "rb", buffering=0)


def _start(job: Callable[[Progress], object], children: ExitStack) -> BinaryIO | None:
    if sys.platform == "win32":
        return None
    reading, writing = os.pipe()
    answer = children.enter_context(os.fdopen(reading, "rb"))
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # it uses no other thread's locks
            child = os.fork()
        if not child:
            answer.close()
            _serve(job, writing)
    except OSError:
        return None
    finally:
        os.close(writing)
    children.callback(os.waitpid, child, 0)
    children.callback(os.kill, child, signal.SIGKILL)
    return answer


def _serve(job: Callable[[Progress], object], pipe: int) -> NoReturn:
    gc.disable()  # a collected database would wait for threads that only the parent has
    parent = os.getppid()

    def leave_if_orphaned(_stage: str, _done: int, _total: int) -> None:
        if os.getppid() != parent:  # or it would go on holding the scan's lock
            os._exit(1)

    try:
        with os.fdopen(pipe, "wb") as answer:
            answer.write(pickle.dumps(job(leave_if_orphaned)))
    finally:
        os._exit(0)


def _collect(answer: BinaryIO | None) -> dict[int, Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        return pickle.load(answer) if answer else {}
    return {}
