"""What the judge would be sent: for 500 memories, after one new line, and for a large Mem0 store.

python benchmarks/judge_budget.py [--memories 100000] [--users 1 1000] [--keep FOLDER]

No model is asked. Packets get an empty answer, and tokens are memaudit's own estimate. It needs Linux or macOS.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mem0_store import FACTS, SYLLABLES, generate

from memaudit.audit import Workspace

PROGRAM = str(Path(sys.executable).with_name("memaudit"))
SMALL = 500


def three_tier_agent(folder: Path) -> None:
    """Each memory has its quote, and the owner has said as much again that was not saved."""
    chance, start = random.Random(0), datetime(2026, 1, 1, tzinfo=UTC)
    words = ["".join(chance.choices(SYLLABLES, k=3)) for _ in range(400)]
    quotes, lines = [], []
    for number in range(2 * SMALL):
        thing, other, name = chance.choices(words, k=3)
        fill = {"thing": thing, "other": other, "name": name.title(), "number": chance.randint(6, 20)}
        said, text = (template.format(**fill) for template in chance.choice(FACTS))
        when = (start + timedelta(hours=number)).isoformat()
        quotes.append(json.dumps({"ts": when, "source": f"session:{number // 20}", "speaker": "user", "quote": said}))
        lines += [f"## Topic {number // 40}"] * (number % 40 == 0) + [f"- {text}."] * (number % 2)
    folder.mkdir()
    (folder / "raw-facts.jsonl").write_text("\n".join(quotes) + "\n", "utf-8")
    (folder / "MEMORY.md").write_text("\n".join(lines) + "\n", "utf-8")


def small_workspace(scratch: Path) -> None:
    three_tier_agent(folder := scratch / "agent")
    workspace = Workspace(folder, home=scratch / "small-state", models=False)

    def ask(step: str) -> None:
        plan = workspace.plan_judging()
        print(f"{step}: {plan.tokens:,} tokens in {len(plan.packets)} packets, about {plan.asked} of {plan.memories}")
        workspace.take_answers({packet.name: '{"findings": []}' for packet in workspace.open_packets(plan)})

    ask("first reading")
    ask("no change")
    with (folder / "MEMORY.md").open("a", encoding="utf-8") as file:
        file.write("- Wants every report at 9:00, and keeps each budget under 900 euros.\n")
    ask("one new line")


def measured(state: Path, *arguments: str) -> tuple[str, str]:
    """The output, and the time and peak memory."""
    started, command = time.perf_counter(), [PROGRAM, *arguments, "--no-models", "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"MEMAUDIT_HOME": str(state)}) as process:
        assert process.stdout
        output = process.stdout.read().decode()
        usage = os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cpu = usage.ru_utime + usage.ru_stime
    return output, f"{time.perf_counter() - started:.1f} s ({cpu:.1f} s of CPU), peak {megabytes:.0f} MB"


def large_store(folder: Path, memories: int, users: int) -> None:
    store, state = folder / f"mem0-{memories}-{users}", folder / f"state-{memories}-{users}"
    if not store.exists():
        generate(store, memories, users, dimensions=4)
    print(f"{memories:,} memories of {users:,} users; check: {measured(state, 'check', str(store))[1]}")
    output, cost = measured(state, "judge", str(store), "--dry-run")
    plan = json.loads(output)
    print(f"  plan: {cost}; {plan['tokens']:,} tokens in {len(plan['packets'])} packets, {plan['left_out']:,} left out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--users", type=int, nargs="*", default=[1, 1000])
    parser.add_argument("--keep", type=Path, help="generate the stores here, or use those that are here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small_workspace(Path(scratch))
        for users in options.users:
            large_store(options.keep or Path(scratch), options.memories, users)


if __name__ == "__main__":
    main()
