"""Shares one long piece of work among the cores."""

import gc
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from itertools import pairwise
from typing import Any, BinaryIO, NoReturn, TypeVar

from .progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Sequence[Item], Progress], list[Result]]

MAX_PROCESSES = 4


def cores() -> int:
    """Only on Linux is it safe to fork without starting a new program, which would have to load the data again."""
    return min(len(os.sched_getaffinity(0)), MAX_PROCESSES) if sys.platform == "linux" else 1


def spread(work: Work[Item, Result], items: Sequence[Item], progress: Progress, *, is_worth_it: bool) -> list[Result]:
    """The same as `work(items, progress)`, for work that changes nothing and treats each item by itself."""
    count = min(cores(), len(items)) if is_worth_it else 1
    if count < 2:
        return work(items, progress)
    own, *shares = (items[start:end] for start, end in pairwise(len(items) * at // count for at in range(count + 1)))
    with ExitStack() as children:
        answers = [_start(work, share, children) for share in shares]
        results = work(own, progress)
        for share, answer in zip(shares, answers, strict=True):
            done = _collect(answer)
            # Whatever befell a child, the work is done here, where a failure is reported.
            results += work(share, progress) if done is None else done
    return results


def _start(work: Work[Item, Result], share: Sequence[Item], children: ExitStack) -> BinaryIO | None:
    if sys.platform == "win32":
        return None
    reading, writing = os.pipe()
    answer = children.enter_context(os.fdopen(reading, "rb"))
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # it uses no other thread's locks
            child = os.fork()
        if not child:
            answer.close()
            _serve(work, share, writing)
    except OSError:
        return None
    finally:
        os.close(writing)
    children.callback(os.waitpid, child, 0)
    children.callback(os.kill, child, signal.SIGKILL)
    return answer


def _serve(work: Work[Item, Result], share: Sequence[Item], pipe: int) -> NoReturn:
    gc.disable()  # a collected database would wait for threads that only the parent has
    parent = os.getppid()

    def leave_if_orphaned(_stage: str, _done: int, _total: int) -> None:
        if os.getppid() != parent:  # or it would go on holding the scan's lock
            os._exit(1)

    try:
        with os.fdopen(pipe, "wb") as answer:
            answer.write(pickle.dumps(work(share, leave_if_orphaned)))
    finally:
        os._exit(0)


def _collect(answer: BinaryIO | None) -> list[Any] | None:
    with suppress(EOFError, pickle.UnpicklingError):
        return pickle.load(answer) if answer else None
    return None
