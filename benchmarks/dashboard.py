"""Times the real program in a pseudo-terminal: from launch to the first screen, and from a key to the moved cursor.

    python benchmarks/large_workspace.py FOLDER --memories 20000
    python benchmarks/dashboard.py FOLDER

It needs a Unix. Set MEMAUDIT_HOME to a scratch folder.
"""

import os
import pty
import select
import statistics
import subprocess
import sys
import termios
import time
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("memaudit")
CURSOR = "▌".encode()
LAUNCHES = 5
MOVES = 100
PATIENCE_SECONDS = 60


def seconds_until(terminal: int, wanted: bytes, since: float) -> float:
    shown = b""
    while wanted not in shown:
        if not select.select([terminal], [], [], PATIENCE_SECONDS)[0]:
            raise SystemExit(f"{wanted!r} never came on the screen")
        shown += os.read(terminal, 1 << 16)
    return time.perf_counter() - since


def drain(terminal: int, quiet_seconds: float) -> None:
    while select.select([terminal], [], [], quiet_seconds)[0]:
        os.read(terminal, 1 << 16)


def time_moves(terminal: int, view: str) -> None:
    """Each key comes once the screen is still, often while the last one's evidence is being fetched."""
    drain(terminal, 2)
    times: list[float] = []
    for _ in range(MOVES):
        pressed = time.perf_counter()
        os.write(terminal, b"j")
        times.append(seconds_until(terminal, CURSOR, pressed) * 1000)
        drain(terminal, 0.06)
    print(
        f"{view} cursor: median {statistics.median(times):.0f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms"
    )


def main(folder: str) -> None:
    subprocess.run([PROGRAM, "check", folder, "--no-models"], stdout=subprocess.DEVNULL, check=False)
    launches: list[float] = []
    for launch in range(LAUNCHES):
        terminal, its_end = pty.openpty()
        termios.tcsetwinsize(its_end, (40, 160))
        started = time.perf_counter()
        command = [PROGRAM, folder, "--no-models"]
        with subprocess.Popen(
            command, stdin=its_end, stdout=its_end, stderr=its_end, start_new_session=True
        ) as process:
            launches.append(seconds_until(terminal, b"next: ", started))
            if launch == 0:
                time_moves(terminal, "Review")
                os.write(terminal, b"]")
                time_moves(terminal, "Memories")
            os.write(terminal, b"q")
            while process.poll() is None:
                drain(terminal, 0.1)
    print(f"first screen, with the top finding's evidence: median {statistics.median(launches):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1])
