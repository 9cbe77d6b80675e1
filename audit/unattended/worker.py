"""A check in a process of its own: its memory goes back to the system, and it can be stopped at any moment."""

import gc
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ..errors import MemauditError
from ..settings import Settings
from .children import end

TICK_SECONDS = 0.1
COMPLAINT_CHARS = 1000


@dataclass
class Order:
    root: bytes
    """As bytes, since a path need not be valid Unicode."""
    home: bytes
    settings: Settings
    observe: bool


@dataclass
class Work:
    files_read: int = 0
    failure: str | None = None
    observed: int | None = None
    """How many observations were written, if the Observer ran to its end."""
    observer_problems: list[str] = field(default_factory=list[str])


def work(order: Order, is_stopped: Callable[[], bool]) -> Work | None:
    """None if it was stopped. That is safe at any point: the record is transactional, and the index is renamed in."""
    minutes = order.settings.watch.timeout_minutes
    deadline = time.monotonic() + 60 * minutes
    with tempfile.TemporaryFile() as answer, tempfile.TemporaryFile() as complaints:
        # -P: the current folder may be the audited one, whose files must never be imported.
        command = [sys.executable, "-P", "-m", __name__]
        process = subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, stdout=answer, stderr=complaints, start_new_session=True
        )
        assert process.stdin
        try:
            with suppress(BrokenPipeError):  # it died at once, and its complaint says why
                process.stdin.write(msgspec.json.encode(order) + b"\n")
            while process.poll() is None and not is_stopped():
                if time.monotonic() > deadline:
                    return Work(failure=f"The check was stopped after {minutes} minutes (watch.timeout_minutes).")
                time.sleep(TICK_SECONDS)
        finally:
            end(process)
            process.stdin.close()
        if is_stopped():
            return None
        answer.seek(0)
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(answer.read().rpartition(b"\n")[2], type=Work)
        complaints.seek(0)
        complaint = complaints.read().decode("utf-8", "replace").strip().rpartition("\n")[2][:COMPLAINT_CHARS]
        cause = f"was killed by signal {-process.returncode}" if process.returncode < 0 else f"crashed ({complaint})"
        return Work(failure=f"The check {cause}. Run `memaudit check` to see more.")


def _serve() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=Order)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    gc.set_threshold(500_000)  # a scan's millions of objects all stay alive
    done = Work()
    try:
        _fulfil(order, done)
    except MemauditError as error:
        done.failure = str(error).encode("utf-8", "replace").decode()
    # On a line of its own, whatever a plugin may have printed.
    sys.stdout.flush()
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode(done))


def _fulfil(order: Order, done: Work) -> None:
    from ..workspace import Workspace

    workspace = Workspace(os.fsdecode(order.root), home=Path(os.fsdecode(order.home)))
    workspace.settings = order.settings
    if order.observe:
        try:
            observed = workspace.observe()
            done.observed, done.observer_problems = len(observed.written), list(observed.problems)
        except Exception as error:  # whatever befalls the Observer, the check still runs
            done.observer_problems = [str(error) if isinstance(error, MemauditError) else repr(error)]
    done.files_read = workspace.check().files_read


def _leave_with_parent() -> None:
    """The pipe closes if `watch` is killed, and a scan left running would keep its lock."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    _serve()
