"""Plays 30 days of notes into an agent's folder, runs `forget`, and counts what is left in its files.

    python benchmarks/forgetting.py held_out [--no-models] [--all-policies]

A line of a data file is `DAY LABEL NOTE`, or `DAY > WORDS` for a message that no note is made of. The labels
(critical, lasting, project, passing) are a model's. They do not reach the folder.
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from memaudit.audit import Workspace

DATA = Path(__file__).with_name("forgetting_data")
START = datetime(2026, 3, 1, 8, tzinfo=UTC)
END = START + timedelta(days=30)
LABELS = ("critical", "lasting", "project", "passing")
Run = tuple[str, float | None]
RUNS: list[Run] = [
    ("mixed", 0.55),
    ("mixed", 0.45),
    ("mixed", None),
    ("summarise", 0.55),
    ("lifetime", None),
    ("decay", None),
    ("unused", 0.55),
    ("oldest", 0.55),
]


@dataclass(frozen=True)
class Line:
    day: int
    label: str
    text: str


def read_lines(file: Path) -> list[Line]:
    rows = (line.split(" ", 2) for line in file.read_text("utf-8").splitlines())
    return [Line(int(day), label, text) for day, label, text in rows]


def simulate(lines: list[Line], folder: Path) -> None:
    """The owner says each note, and the agent appends it to that day's log, with no heading, tag or importance."""
    for name in ("memory", "sessions"):
        (folder / name).mkdir(parents=True)
    for number, line in enumerate(lines):
        ts = START + timedelta(days=line.day - 1, minutes=number)
        log, messages = f"memory/{ts:%Y-%m-%d}.md", [{"role": "user", "content": line.text}]
        if line.label in LABELS:
            command = json.dumps({"command": f"cat >> {log} <<'EOF'\n- {line.text}\nEOF"})
            call = {"id": f"c{number}", "function": {"name": "exec", "arguments": command}}
            messages.append({"role": "assistant", "content": "Noted.", "tool_calls": [call]})
            messages.append({"role": "tool", "content": "ok", "tool_call_id": call["id"]})
            _append(folder / log, f"- {line.text}\n")
        records = (json.dumps(message | {"timestamp": ts.isoformat()}) + "\n" for message in messages)
        _append(folder / f"sessions/{ts:%Y-%m-%d}.jsonl", "".join(records))


def measure(name: str, runs: list[Run], *, models: bool) -> dict[Run, Counter[str]]:
    """For each run: the bytes and the notes of each label that are left, and that there were."""
    tallies = {run: Counter[str]() for run in runs}
    for file in sorted((DATA / name).glob("*.txt")):
        with TemporaryDirectory() as scratch:
            folder, lines = Path(scratch, "agent"), read_lines(file)
            simulate(lines, folder)
            workspace, before = Workspace(folder, home=Path(scratch, "state"), models=models), _memory(folder)
            plans = {(policy, keep): workspace.plan_forgetting(policy, keep=keep, now=END) for policy, keep in runs}
            for run, plan in plans.items():
                receipt = workspace.forget(plan, write=True)
                after = _memory(folder)
                workspace.undo(receipt.seq, write=True)
                assert _memory(folder) == before
                tallies[run].update({"text": len(after.encode()), "all text": len(before.encode())})
                for line in lines:
                    is_kept = f"- {line.text}\n" in after
                    tallies[run].update({line.label: is_kept, f"all {line.label}": 1})
                    if line.label == "critical" and not is_kept and run == runs[0]:
                        print(f"lost: {line.text}")
    return tallies


def _append(file: Path, text: str) -> None:
    with file.open("a", encoding="utf-8") as opened:
        opened.write(text)


def _memory(folder: Path) -> str:
    return "".join(file.read_text("utf-8") for file in sorted(folder.glob("memory/*.md")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("name", choices=sorted(folder.name for folder in DATA.iterdir()))
    parser.add_argument("--no-models", action="store_true")
    parser.add_argument("--all-policies", action="store_true")
    given = parser.parse_args()
    measured = measure(given.name, RUNS if given.all_policies else RUNS[:1], models=not given.no_models)
    for (policy, keep), tally in measured.items():
        notes = "  ".join(f"{label} {tally[label]}/{tally[f'all {label}']}" for label in LABELS)
        print(f"{policy:10} keep {keep or '-':<5} text {tally['text'] / tally['all text']:.1%}  {notes}")
