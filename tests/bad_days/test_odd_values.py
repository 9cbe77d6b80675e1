"""No value of a wrong type, anywhere in a sample, makes its reader fail. For a longer hunt, set FUZZ_EXAMPLES."""

import json
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import asdict
from random import Random

import msgspec
import pytest

from memaudit.audit.sources.contract import SourceFile
from memaudit.audit.sources.records import parse_lenient_json
from memaudit.audit.sources.registry import Readers
from support import SAMPLES, write

READERS = Readers.installed()
EXAMPLES = int(os.getenv("FUZZ_EXAMPLES", "20"))
IN_JSON = [None, -1, 1e300, 10**30, True, "", "x", "9999-12-31T23:59:59", "\ud83d", [], [None], {}, {"a": 1}]
IN_SQLITE = [None, 5, "x", b"\xff\0", "[1]"]
FOUND_BY_FUZZING = [
    ("transcript_events", "seq", "x"),
    ("session_transcript_archives", "archive_blob", 5),
    ("memory_index_chunks", "text", b"\xff\0"),
    ("memory_entry_origins", "entry_key", None),
    ("plugin_state_entries", "value_json", None),
]


def every(*suffixes):
    files = sorted(file for file in SAMPLES.rglob("*") if file.suffix in suffixes)
    return pytest.mark.parametrize("sample", files, ids=lambda file: file.name[:30])


def assert_sound(location, change):
    _, reading = READERS.read(SourceFile(location, location.name))
    assert "the reader failed" not in " ".join(reading.problems), change
    for item in (*reading.turns, *reading.memories, *reading.edges, *reading.attestations):
        msgspec.convert(asdict(item), type(item))  # raises for a field of the wrong type


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@every(".json", ".jsonl")
def test_json(tmp_path, sample):
    text, chance = sample.read_text("utf-8"), Random(0)
    is_lines = sample.suffix == ".jsonl"
    records = [parse_lenient_json(part) for part in (text.splitlines() if is_lines else [text])]
    for holder, key in chance.choices(list(places_in(records)), k=EXAMPLES):
        clean, holder[key] = holder[key], chance.choice(IN_JSON)
        saved = "".join(f"{json.dumps(record)}\n" for record in records)
        assert_sound(write(tmp_path / sample.parent.name / sample.name, saved.encode()), (key, holder[key]))
        holder[key] = clean


@every(".sql", ".db")
def test_sqlite(tmp_path, sample):
    clean, chance = tmp_path / "clean.db", Random(0)
    if sample.suffix == ".db":
        shutil.copyfile(sample, clean)
    with closing(sqlite3.connect(clean)) as database:
        database.executescript(
            f"PRAGMA synchronous = OFF; {sample.read_text('utf-8') if sample.suffix == '.sql' else ''}"
        )
        query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        columns = database.execute(query).fetchall()
    changes = [(*column, chance.choice(IN_SQLITE)) for column in chance.choices(columns, k=EXAMPLES)]
    for table, column, value in [*changes, *(change for change in FOUND_BY_FUZZING if change[:2] in columns)]:
        changed = shutil.copyfile(clean, tmp_path / "changed.db")
        with closing(sqlite3.connect(changed)) as database, suppress(sqlite3.Error), database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(f'UPDATE "{table}" SET "{column}" = ? WHERE rowid = 1', [value])
        assert_sound(changed, (table, column, value))
