"""Makes a large OpenClaw workspace of invented words, for the other benchmarks.

python benchmarks/large_workspace.py FOLDER [--messages N] [--memories N]
"""

import argparse
import json
import random
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

MESSAGES_PER_SESSION = 200
VOCABULARY = 30_000
START = datetime(2025, 1, 1, 9, tzinfo=UTC)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def make_workspace(root: Path, messages: int, memories: int) -> None:
    """A third of the memories are witnessed, a third only dated, and a third neither. A few have expired."""
    chance = random.Random(7)
    words = ["".join(chance.choices(SYLLABLES, k=3)) for _ in range(VOCABULARY)]
    zipf = list(accumulate(1 / (rank + 20) for rank in range(VOCABULARY)))
    sessions, notes = root / "agents/main/sessions", root / "workspace/memory"
    sessions.mkdir(parents=True)
    notes.mkdir(parents=True)
    for number in range(max(messages // MESSAGES_PER_SESSION, 1)):
        start = START + timedelta(hours=8 * number)
        events: list[dict[str, object]] = []
        for turn in range(MESSAGES_PER_SESSION):
            said = chance.choices(words, cum_weights=zipf, k=chance.randint(8, 24) * (4 if turn % 2 else 1))
            events.append({"role": "assistant" if turn % 2 else "user", "content": " ".join(said)})
            if turn % 2 == 0 and chance.random() < 2 * memories / messages:
                kind = chance.choice(["witnessed", "dated", "neither"])
                deadline = f" until {start + timedelta(days=5):%d %B}" if chance.random() < 0.03 else ""
                line = f"- {' '.join(said[:7])}{deadline}\n"
                name = f"{start:%Y-%m-%d}.md" if kind == "dated" else f"{kind}-{number % 50}.md"
                with (notes / name).open("a") as file:
                    file.write(line)
                events += _append(name, line, str(turn)) if kind == "witnessed" else []
        lines = [{"type": "session", "id": f"session-{number}"}] + [
            {"type": "message", "id": at, "timestamp": (start + timedelta(seconds=20 * at)).isoformat(), "message": one}
            for at, one in enumerate(events)
        ]
        (sessions / f"session-{number}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def _append(name: str, line: str, call_id: str) -> list[dict[str, object]]:
    arguments = {"command": f"cat >> memory/{name} <<'EOF'\n{line}EOF"}
    return [
        {"role": "assistant", "content": [{"type": "toolCall", "id": call_id, "name": "exec", "arguments": arguments}]},
        {"role": "toolResult", "toolCallId": call_id, "content": ""},
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--messages", type=int, default=200_000)
    parser.add_argument("--memories", type=int, default=20_000)
    given = parser.parse_args()
    make_workspace(given.folder, given.messages, given.memories)
