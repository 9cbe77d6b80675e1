"""The two streams. Results go to stdout; progress, notices and errors go to stderr."""

import errno
import io
import os
import sys
import time
import traceback
from collections.abc import Generator
from contextlib import contextmanager
from typing import NoReturn

from rich.console import Console, RenderableType
from rich.text import Text

from ..audit import MemauditError, Workspace
from .render.text import harmless

EXIT_CLOSED_PIPE = 141
# No bug of ours, wherever they are raised.
MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO, errno.EACCES, errno.EPERM)
PIPE_WIDTH = 120
REFRESH_SECONDS = 0.05


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which means findings."""
        _leave_closed_pipe()


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")  # cron's locale may be plain ASCII
    width = None if stream.isatty() else PIPE_WIDTH
    return _Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def show(*renderables: RenderableType) -> None:
    output = console()
    for renderable in renderables:
        output.print(renderable)


def emit(text: str) -> None:
    """Write a machine format as it is, in UTF-8."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        if isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL:  # the second is Windows's word for it
            _leave_closed_pipe()
        raise


def _leave_closed_pipe() -> NoReturn:
    _drop_unwritable_output()
    sys.exit(EXIT_CLOSED_PIPE)


def _drop_unwritable_output() -> None:
    """Or the flush at exit would fail too, and change the exit code."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def notify(message: str, label: str = "note", style: str = "yellow") -> None:
    console(stderr=True).print(Text.assemble((f"{label}: ", f"bold {style}"), harmless(message)), soft_wrap=True)


def report_failure(error: Exception) -> None:
    if isinstance(error, MemauditError):
        notify(str(error), "error", "red")
    elif isinstance(error, MemoryError):
        notify("There is not enough memory. Free some, or leave large files out with `exclude`.", "error", "red")
    elif isinstance(error, OSError) and error.errno in MACHINE_FAULTS:
        notify(f"{error.filename or 'The output'}: {error.strerror}.", "error", "red")
        _drop_unwritable_output()
    else:
        notify("".join(traceback.format_exception(error)) + "This is a bug in memaudit.", "error", "red")


@contextmanager
def progress_bar(workspace: Workspace) -> Generator[None]:
    """Show the workspace's progress, if there is a terminal to show it on."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    bar = Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False)
    shown_stage, shown_at = "", 0.0

    def update(stage: str, done: int, total: int) -> None:
        nonlocal shown_stage, shown_at
        if stage != shown_stage:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage, total=total or None)
            bar.start()
        elif time.monotonic() - shown_at < REFRESH_SECONDS:
            return
        bar.update(bar.task_ids[0], completed=done)
        shown_stage, shown_at = stage, time.monotonic()

    earlier, workspace.progress = workspace.progress, update
    try:
        yield
    finally:
        workspace.progress = earlier
        if shown_stage:
            bar.stop()
