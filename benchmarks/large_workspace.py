"""Makes a large OpenClaw workspace, for the other benchmarks: English sentences about invented things.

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
TOPIC_FILES = 50
START = datetime(2025, 1, 1, 9, tzinfo=UTC)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
USAGE = {"input": 4135, "output": 131, "cacheRead": 0, "totalTokens": 4266}

# What the owner says, and the note that the agent makes of it.
FACTS = [
    ("the {0} {1} for {name} is on port {number}", "{name}'s {0} {1} runs on port {number}"),
    ("please never send the {0} {1} to {name} without the {2}", "Never send {name} the {0} {1} without the {2}"),
    ("I like the {0} {1} better than the {2} one", "Prefers the {0} {1} to the {2}"),
    ("from now on do the {0} {1} at {hour}:30, before the {2}", "The {0} {1} is at {hour}:30, before the {2}"),
    ("{name} charges ${number} for each {0} {1}", "{name}: ${number} for each {0} {1}"),
    ("we keep the {0} and the {1} in the {2} {3}", "The {0} and the {1} are kept in the {2} {3}"),
    ("{name} looks after the {0} {1} and the {2}", "{name} is in charge of the {0} {1} and the {2}"),
    ("I finished the {0} {1} with {name} this morning", "Finished the {0} {1} with {name}"),
]
SENTENCES = [
    "Can you have a look at the {0} {1} when you get to the {2}?",
    "I checked the {0} and found {number} {1} that did not match the {2} {3}.",
    "The {0} {1} looks fine, but the {2} is still waiting on {name}.",
    "Here is what changed in the {0} since the last {1} {2}.",
    "That should make the {0} easier to {1} next to the {2} {3}.",
    "{name} asked about the {0} {1} again around {hour}:15.",
    "It may be worth moving the {0} out of the {1} {2} first.",
    "There are {number} {0} in the {1}, and most of them are {2}.",
]


class Author:
    """Words come with Zipf's frequencies, as in real text."""

    def __init__(self) -> None:
        self.chance = random.Random(7)
        self._words = ["".join(self.chance.choices(SYLLABLES, k=3)) for _ in range(VOCABULARY)]
        self._zipf = list(accumulate(1 / (rank + 20) for rank in range(VOCABULARY)))
        self._names = [f"{word}n".title() for word in self._words[-400:]]

    def fill(self, *patterns: str) -> list[str]:
        words = self.chance.choices(self._words, cum_weights=self._zipf, k=4)
        name, number, hour = self.chance.choice(self._names), self.chance.randint(2, 9000), self.chance.randint(6, 18)
        return [pattern.format(*words, name=name, number=number, hour=hour) for pattern in patterns]

    def prose(self, least: int, most: int) -> str:
        patterns = self.chance.choices(SENTENCES, k=self.chance.randint(least, most))
        return " ".join(self.fill(pattern)[0] for pattern in patterns)


def make_workspace(root: Path, messages: int, memories: int) -> None:
    """A third of the memories are witnessed, a third only dated, and a third neither. A few have expired."""
    author = Author()
    chance = author.chance
    sessions, notes = root / "agents/main/sessions", root / "workspace/memory"
    sessions.mkdir(parents=True)
    notes.mkdir(parents=True)
    for number in range(max(messages // MESSAGES_PER_SESSION, 1)):
        start = START + timedelta(hours=8 * number)
        events: list[dict[str, object]] = []
        for turn in range(MESSAGES_PER_SESSION // 2):
            said, noted = author.fill(*chance.choice(FACTS))
            is_noted = chance.random() < 2 * memories / messages
            deadline = f" until {start + timedelta(days=5):%d %B}" if chance.random() < 0.03 else ""
            events.append(_message("user", said + deadline if is_noted or turn % 4 == 0 else author.prose(1, 3)))
            if is_noted:
                kind = chance.choice(["witnessed", "dated", "neither"])
                name = f"{start:%Y-%m-%d}.md" if kind == "dated" else f"{kind}-{number % TOPIC_FILES}.md"
                with (notes / name).open("a") as file:
                    file.write(f"- {noted}{deadline}\n")
                events += _append(name, f"- {noted}{deadline}\n", str(turn)) if kind == "witnessed" else []
            events.append(_message("assistant", author.prose(3, 12), model="model-1", usage=USAGE, stopReason="stop"))
        records = [{"type": "session", "version": 3, "id": f"session-{number}"}] + [
            message_record(f"{at:08x}", start + timedelta(seconds=20 * at), one) for at, one in enumerate(events)
        ]
        (sessions / f"session-{number}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def message_record(message_id: str, ts: datetime, message: dict[str, object]) -> dict[str, object]:
    return {"type": "message", "id": message_id, "timestamp": ts.isoformat(), "message": message}


def _message(role: str, text: str, **more: object) -> dict[str, object]:
    return {"role": role, "content": [{"type": "text", "text": text}], **more}


def _append(name: str, line: str, call_id: str) -> list[dict[str, object]]:
    arguments = {"command": f"cat >> memory/{name} <<'EOF'\n{line}EOF"}
    return [
        {"role": "assistant", "content": [{"type": "toolCall", "id": call_id, "name": "exec", "arguments": arguments}]},
        {"role": "toolResult", "toolCallId": call_id, "content": []},
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--messages", type=int, default=200_000)
    parser.add_argument("--memories", type=int, default=5_000)
    given = parser.parse_args()
    make_workspace(given.folder, given.messages, given.memories)
