"""Times memaudit against a yardstick: DuckDB's bare `read_json` of the same transcripts into a database file.

python benchmarks/speed.py [--messages 200000] [--memories 5000] [--models] [--keep FOLDER]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from select import select

import duckdb
from large_workspace import FACTS, Author, make_workspace, message_record

PROGRAM = Path(sys.executable).with_name("memaudit")
REPEATS = 3
AUTHOR = Author()


def yardstick(root: Path, scratch: Path) -> float:
    (scratch / "yardstick.duckdb").unlink(missing_ok=True)
    started = time.perf_counter()
    with duckdb.connect(scratch / "yardstick.duckdb") as connection:
        connection.execute("CREATE TABLE t AS FROM read_json(?)", [f"{root}/agents/main/sessions/*.jsonl"])
    return time.perf_counter() - started


def timed(state: Path, *arguments: str | Path, stderr: int | None = None) -> tuple[float, int]:
    """Seconds, and the most megabytes held at once."""
    started = time.perf_counter()
    environment = os.environ | {"MEMAUDIT_HOME": str(state)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled
    process = subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=stderr, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"memaudit {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss // (1024**2 if sys.platform == "darwin" else 1024)


def timed_on_a_terminal(state: Path, *arguments: str | Path) -> Iterator[tuple[float, int]]:
    """Until the first results are shown, and until the end."""
    screen, terminal = os.openpty()
    started, shown = time.perf_counter(), b""
    with ThreadPoolExecutor(1) as pool:
        whole = pool.submit(timed, state, *arguments, stderr=terminal)
        first: float | None = None
        while not whole.done():
            shown = shown[-20:] + (os.read(screen, 65536) if select([screen], [], [], 0.1)[0] else b"")
            first = first or (time.perf_counter() - started if b"So far" in shown else None)
    yield first or whole.result()[0], 0
    yield whole.result()


def add_message_and_memory(root: Path) -> None:
    said, noted = AUTHOR.fill(*AUTHOR.chance.choice(FACTS))
    record = message_record(str(time.time_ns()), datetime.now(UTC), {"role": "user", "content": said})
    with (root / "agents/main/sessions/session-0.jsonl").open("a") as transcript:
        transcript.write(json.dumps(record) + "\n")
    with (root / "workspace/memory/neither-0.md").open("a") as notes:
        notes.write(f"- {noted}\n")


def measure(root: Path, scratch: Path, *, with_models: bool) -> None:
    with ProcessPoolExecutor(1) as elsewhere:  # a child's count of memory starts from its parent's
        unit = statistics.median(elsewhere.submit(yardstick, root, scratch).result() for _ in range(REPEATS))
    timed(
        scratch / "warm-up",
        "check",
        Path(__file__).parents[1] / "sample_data",
        *([] if with_models else ["--no-models"]),
    )
    state = scratch / "state"
    print(f"{'yardstick':<32}{unit:7.2f} s")

    def row(name: str, run: Callable[[], tuple[float, int]], repeats: int = REPEATS) -> None:
        seconds, megabytes = statistics.median_low(run() for _ in range(repeats))
        print(
            f"{name:<32}{seconds:7.2f} s {seconds / unit:6.1f} x " + (f"{megabytes:6} MB" if megabytes else ""),
            flush=True,
        )

    def check() -> tuple[float, int]:
        return timed(state, "check", root, "--no-models")

    row("first check --no-models", lambda: shutil.rmtree(state, ignore_errors=True) or check())
    row("nothing changed", check)
    row("one new message and memory", lambda: add_message_and_memory(root) or check(), 5)
    row("trace", lambda: timed(state, "trace", "neither-0.md:1", "-w", root))
    row("sql", lambda: timed(state, "sql", "SELECT count(*) FROM quotes", "-w", root))
    row("--help", lambda: timed(state, "--help"))
    if with_models:
        row("first check with models", lambda: timed(scratch / "piped", "check", root), 1)
        moments = timed_on_a_terminal(scratch / "watched", "check", root)
        row("  on a terminal: first results", moments.__next__, 1)
        row("  on a terminal: all", moments.__next__, 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=int, default=200_000)
    parser.add_argument("--memories", type=int, default=5_000)
    parser.add_argument("--models", action="store_true", help="also time a first check with the models")
    parser.add_argument("--keep", type=Path, help="make the workspace here, or use the one that is here")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = given.keep or Path(folder, "agent")
        if not workspace.exists():
            make_workspace(workspace, given.messages, given.memories)
        measure(workspace, Path(folder), with_models=given.models)
