"""Times memaudit against a yardstick: DuckDB's bare `read_json` of the same transcripts into a database file.

python benchmarks/speed.py [--messages 200000] [--memories 5000] [--models] [--keep FOLDER]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import duckdb
from large_workspace import make_workspace, message_record

PROGRAM = Path(sys.executable).with_name("memaudit")
REPEATS = 3


def yardstick(root: Path, scratch: Path) -> float:
    (scratch / "yardstick.duckdb").unlink(missing_ok=True)
    started = time.perf_counter()
    with duckdb.connect(scratch / "yardstick.duckdb") as connection:
        connection.execute("CREATE TABLE t AS FROM read_json(?)", [f"{root}/agents/main/sessions/*.jsonl"])
    return time.perf_counter() - started


def timed(state: Path, *arguments: str | Path) -> tuple[float, int]:
    """Seconds, and the most megabytes held at once."""
    started = time.perf_counter()
    environment = os.environ | {"MEMAUDIT_HOME": str(state)}
    process = subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"memaudit {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss // (1024**2 if sys.platform == "darwin" else 1024)


def add_message_and_memory(root: Path) -> None:
    fact = f"the spare key is in locker {time.time_ns() % 1000}"
    record = message_record(str(time.time_ns()), datetime.now(UTC), {"role": "user", "content": fact})
    with (root / "agents/main/sessions/session-0.jsonl").open("a") as transcript:
        transcript.write(json.dumps(record) + "\n")
    with (root / "workspace/memory/neither-0.md").open("a") as notes:
        notes.write(f"- {fact}\n")


def measure(root: Path, scratch: Path, *, with_models: bool) -> None:
    unit = statistics.median(yardstick(root, scratch) for _ in range(REPEATS))
    state = scratch / "state"
    print(f"{'yardstick':<32}{unit:7.2f} s")

    def row(name: str, run: Callable[[], tuple[float, int]], repeats: int = REPEATS) -> None:
        seconds, megabytes = statistics.median_low(run() for _ in range(repeats))
        print(f"{name:<32}{seconds:7.2f} s {seconds / unit:6.1f} x {megabytes:6} MB", flush=True)

    def check() -> tuple[float, int]:
        return timed(state, "check", root, "--no-models")

    row("first check --no-models", check, 1)
    row("nothing changed", check)
    row("one new message and memory", lambda: add_message_and_memory(root) or check(), 1)
    row("trace", lambda: timed(state, "trace", "neither-0.md:1", "-w", root))
    row("sql", lambda: timed(state, "sql", "SELECT count(*) FROM quotes", "-w", root))
    row("--help", lambda: timed(state, "--help"))
    if with_models:
        row("first check with models", lambda: timed(scratch / "other-state", "check", root), 1)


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
