"""Times the hook over a full quarantine, against a bare interpreter.

python -m venv SCRATCH && SCRATCH/bin/pip install --no-deps . && SCRATCH/bin/python benchmarks/guard_speed.py

With --text, the quarantine and the writes are cut from a folder of real Markdown. Its pages share stock phrases, which
made-up words do not, so some of the "clean" writes are refused and all take more confirming.

An editable install would flatter the ratio, since its import hook slows the bare interpreter too.
"""

import argparse
import itertools
import json
import random
import resource
import shlex
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from memaudit.audit.guard.folding import visible
from memaudit.audit.guard.quarantine import Quarantine, location
from memaudit.audit.guard.settings import Settings

PAGE_CHARS = 1_000_000
SMALL_PAGES = 100
VOCABULARY = 30_000


def writer() -> Callable[[int], str]:
    """Seeded text whose words are as unevenly frequent as a language's, the commonest being the shortest."""
    chance = random.Random(1)
    ranks = range(1, VOCABULARY + 1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=2 + rank.bit_length() // 3)) for rank in ranks]
    weights = list(itertools.accumulate(1 / rank for rank in ranks))
    return lambda chars: " ".join(chance.choices(words, cum_weights=weights, k=chars // 4))[:chars]


def reader(folder: Path, chars: int) -> tuple[str, Callable[[int], str]]:
    """Up to that much of a folder's text, and a source of writes from files that are not part of it."""
    files = sorted(file for file in folder.rglob("*.md") if file.is_file())
    random.Random(1).shuffle(files)
    texts = list(dict.fromkeys(visible(file.read_text("utf-8", "replace")) for file in files))
    held, chance = " ".join(texts[::20]), random.Random(1)
    if len(held) < 10_000:
        sys.exit(f"{folder} holds too little Markdown")
    kept = " ".join(text for at, text in enumerate(texts) if at % 20)[:chars]
    return kept, lambda size: held[chance.randrange(len(held) - size) :][:size]


def milliseconds(command: list[str], event: object) -> tuple[float, float, bytes]:
    """By the clock and of the CPU, and what it printed."""
    data, started, used = json.dumps(event).encode(), time.perf_counter(), _children_cpu()
    done = subprocess.run(command, input=data, capture_output=True, check=True)
    assert not done.stderr, done.stderr
    return (time.perf_counter() - started) * 1000, (_children_cpu() - used) * 1000, done.stdout


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def event(tool: str, name: str = "PreToolUse", response: str = "", **arguments: str) -> dict[str, object]:
    return {"hook_event_name": name, "tool_name": tool, "tool_input": arguments, "tool_response": response}


def measure(home: str, megabytes: int, rounds: int, folder: Path | None) -> None:
    made_up = writer()
    real, text = reader(folder, megabytes * PAGE_CHARS * 9 // 10) if folder else ("", made_up)
    with Quarantine(Settings(home)) as quarantine:
        # The oldest texts are small, so that a new page has to push many out, as in a quarantine that stays full.
        rest = megabytes * PAGE_CHARS - len(real.encode()) - SMALL_PAGES * 5000 - 10_000
        for size in [5000] * SMALL_PAGES + [min(PAGE_CHARS, rest - at) for at in range(0, rest, PAGE_CHARS)]:
            quarantine.add(made_up(size), "page")
        for at in range(0, len(real), PAGE_CHARS):
            quarantine.add(real[at : at + PAGE_CHARS], "page")
        quarantine.add(page := made_up(10_000), "page")
        size, on_disk = quarantine.extent()[1] / 1e6, Path(location(home)).stat().st_size / 1e6
        print(f"{size:.0f} MB of text ({len(real) / 1e6:.0f} MB of it real), {on_disk:.0f} MB on disk")
    memory = f"{home}/MEMORY.md"
    cases: dict[str, Callable[[], object]] = {
        "a command that writes no memory": lambda: event("Bash", command="git status"),
        "a clean edit of 500 characters": lambda: event("Edit", file_path=memory, new_string=text(500)),
        "a clean shell append": lambda: event("Bash", command=f"echo {shlex.quote(text(200))} >> {memory}"),
        "a refused edit": lambda: event("Edit", file_path=memory, new_string=f"{text(400)} {page[5000:5100]}"),
        "a new file of 5,000 characters": lambda: event("Write", file_path=memory, content=text(5000)),
        "after a local read": lambda: event("Read", "PostToolUse", text(5000), file_path="notes.txt"),
        "after a page of 5,000 characters": lambda: event("WebFetch", "PostToolUse", text(5000)),
    }
    hook = [str(Path(sys.executable).with_name("memaudit-guard")), "--home", home]
    for name, make in cases.items():
        # In turns, so that other load on the machine falls on both alike.
        pairs = [(milliseconds([sys.executable, "-c", "pass"], ""), milliseconds(hook, make())) for _ in range(rounds)]
        assert "refused" not in name or all(b"deny" in hooked[2] for _, hooked in pairs)
        shown = [f"{name:34}"]
        for at, clock in enumerate(("clock", "CPU")):
            bare, hooked = (statistics.median(pair[side][at] for pair in pairs) for side in (0, 1))
            shown.append(f"{clock} {hooked:6.1f} / {bare:4.1f} ms = {hooked / bare:4.1f}")
        print(*shown, f"slowest {max(hooked[0] for _, hooked in pairs):4.0f} ms", sep="   ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=50, choices=range(1, 51), metavar="1-50")
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--text", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        measure(home, options.megabytes, options.rounds, options.text)


if __name__ == "__main__":
    main()
