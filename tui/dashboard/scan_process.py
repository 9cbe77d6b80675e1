"""A check in a process of its own: in a thread it would slow every key, and hold up quitting."""

import asyncio
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ...audit import MemauditError, Workspace
from ...audit.progress import Progress
from ...audit.settings import Settings
from ..tuning import collect_garbage_rarely

REPORT_SECONDS = 0.1


@dataclass
class Order:
    root: str
    home: str
    settings: Settings
    now: datetime | None


async def scan(workspace: Workspace, now: datetime | None, progress: Progress) -> None:
    order = Order(str(workspace.root), str(workspace.home), workspace.settings, now)
    pipe = asyncio.subprocess.PIPE
    # -P: the current folder may be the audited one, whose files must never be imported.
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe, stderr=pipe
    )
    assert process.stdin and process.stdout and process.stderr
    complaints = asyncio.ensure_future(process.stderr.read())
    try:
        process.stdin.write(msgspec.json.encode(order))
        process.stdin.close()
        async for line in process.stdout:
            progress(*msgspec.json.decode(line, type=tuple[str, int, int]))
        if await process.wait():
            raise MemauditError(
                (await complaints).decode("utf-8", "replace").strip()[-1000:] or "The check was stopped."
            )
    finally:
        with suppress(ProcessLookupError):
            process.kill()  # safe at any point: the record is transactional, and the index is published by rename
        await process.wait()
        await complaints


def _serve() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    collect_garbage_rarely()
    last_stage, last_time = "", 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or time.monotonic() - last_time > REPORT_SECONDS:
            last_stage, last_time = stage, time.monotonic()
            sys.stdout.buffer.write(msgspec.json.encode((stage, done, total)) + b"\n")
            sys.stdout.buffer.flush()

    try:
        workspace = Workspace(order.root, home=Path(order.home), progress=report)
        if order.settings.models.enabled and not workspace.is_checked:
            # Words alone take seconds, where the models may first have to be fetched.
            workspace.settings = replace(order.settings, models=replace(order.settings.models, enabled=False))
            workspace.check(now=order.now)
        workspace.settings = order.settings
        workspace.check(now=order.now)
    except MemauditError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _serve()
