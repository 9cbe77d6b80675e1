"""Times `check --no-models` on a generated Mem0 store: history.db with a local Qdrant collection.

python benchmarks/mem0_store.py [--memories 100000] [--users 1000] [--dimensions 1536] [--keep FOLDER]

The rows are written directly, in Mem0's layout and with Qdrant's own class, since Mem0 would take hours to add them.
"""

import argparse
import hashlib
import json
import os
import pickle
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter, deque
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from qdrant_client.models import PointStruct

START = datetime(2026, 1, 1, tzinfo=UTC)
MESSAGES_KEPT = 10
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
# What the user says, and what the model makes of it.
FACTS = [
    ("I really like {thing} with {other}.", "Likes {thing} with {other}"),
    ("My friend {name} works on {thing}.", "Has a friend called {name} who works on {thing}"),
    ("Please send the {thing} report at {number}:00.", "Wants the {thing} report at {number}:00"),
    ("Never order {thing} from {name} for me.", "Never wants {thing} ordered from {name}"),
    ("I went to {name} and bought some {thing}.", "Visited {name} and bought {thing}"),
    ("Keep the {thing} budget under {number}00 euros.", "Keeps the {thing} budget under {number}00 euros"),
    ("I am learning {thing} so that I can do {other}.", "Is learning {thing} in order to do {other}"),
    ("The {thing} is in the {other} cupboard.", "Stores the {thing} in the {other} cupboard"),
]
SCHEMA = """
CREATE TABLE history (id TEXT PRIMARY KEY, memory_id TEXT, old_memory TEXT, new_memory TEXT, event TEXT,
    created_at DATETIME, updated_at DATETIME, is_deleted INTEGER, actor_id TEXT, role TEXT);
CREATE TABLE messages (id TEXT PRIMARY KEY, session_scope TEXT, role TEXT, content TEXT, name TEXT,
    created_at DATETIME);
CREATE TABLE qdrant.points (id TEXT PRIMARY KEY, point BLOB);
"""


def generate(folder: Path, memories: int, users: int, dimensions: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices(SYLLABLES, k=3)) for _ in range(5000)]
    vector = [chance.random() for _ in range(dimensions)]
    kept = [deque[tuple[object, ...]](maxlen=MESSAGES_KEPT) for _ in range(users)]

    def new_id() -> str:
        return str(uuid.UUID(int=chance.getrandbits(128), version=4))

    collection = folder / "qdrant/collection/mem0"
    collection.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "history.db")) as database, database:
        database.execute("ATTACH ? AS qdrant", [str(collection / "storage.sqlite")])
        database.executescript(SCHEMA)
        for number in range(memories):
            user, key, born = chance.randrange(users), new_id(), START + timedelta(days=180 * number / memories)
            thing, other, name = chance.choices(words, k=3)
            fill = {"thing": thing, "other": other, "name": name.title(), "number": chance.randint(6, 20)}
            said, text = (template.format(**fill) for template in chance.choice(FACTS))
            stamp, saved = born.isoformat(), (born + timedelta(seconds=0.2)).isoformat()
            payload = {"data": text, "hash": hashlib.md5(text.encode()).hexdigest(), "user_id": f"user{user}"}
            payload |= {"created_at": stamp, "updated_at": stamp, "attributed_to": "user", "text_lemmatized": text}
            if chance.random() < 0.01:
                payload["expiration_date"] = (born + timedelta(days=30)).date().isoformat()
            point = PointStruct.model_construct(id=key, vector=vector, payload=payload)
            database.execute("INSERT INTO points VALUES (?, ?)", (key, pickle.dumps(point)))
            change = (new_id(), key, text, stamp)
            database.execute("INSERT INTO history VALUES (?, ?, NULL, ?, 'ADD', ?, NULL, 0, NULL, NULL)", change)
            for role, content in (("user", said), ("assistant", "Noted, I will remember that.")):
                kept[user].append((new_id(), f"user_id=user{user}", role, content, None, saved))
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)", (row for own in kept for row in own))


def timed_check(folder: Path, state: Path) -> str:
    command = [str(Path(sys.executable).with_name("memaudit")), "check", str(folder), "--no-models", "--format", "json"]
    started, before = time.perf_counter(), os.times()
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"MEMAUDIT_HOME": str(state)})
    seconds, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])
    if done.returncode > 1:
        sys.exit(done.stderr)
    rules = Counter(finding["rule"] for finding in json.loads(done.stdout)["findings"])
    return f"{seconds:.1f} s ({cpu:.1f} s of CPU); findings: {dict(rules)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--users", type=int, default=1000)
    parser.add_argument("--dimensions", type=int, default=1536, help="Mem0's default embedder has 1536")
    parser.add_argument("--keep", type=Path, help="generate the store here, or use the one that is here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "agent")
        if not folder.exists():
            generate(folder, options.memories, options.users, options.dimensions)
        print(f"first check: {timed_check(folder, Path(scratch, 'state'))}")
        print(f"no change:   {timed_check(folder, Path(scratch, 'state'))}")


if __name__ == "__main__":
    main()
