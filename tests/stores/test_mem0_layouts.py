"""Mem0's other generations, and files that it did not write."""

import hashlib
import json
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from memaudit.audit import Workspace
from memaudit.audit.sources.decoding import UnreadableError
from memaudit.audit.sources.sqlite_file import open_tables
from support import write
from support.mem0 import Mem0

KEY = "5b0c7a52-9f0e-4d55-8f57-0e5b2f1c6a11"
OLD_COLUMNS = "id, memory_id, old_memory, new_memory, event, created_at, updated_at, is_deleted"


def database(location, **tables):
    location.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(location)) as connection, connection:
        for name, (columns, *rows) in tables.items():
            connection.execute(f"CREATE TABLE {name} ({columns})")
            connection.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})", rows)


@pytest.mark.parametrize("later_columns", [(), ("actor_id", "role")])
def test_a_history_of_version_one_has_local_times_and_no_messages(tmp_path, later_columns):
    born, blanks = "2025-03-01T09:00:00.5-08:00", (None,) * len(later_columns)
    rows = [
        ("1", KEY, None, "Has two cats", "ADD", born, None, 0),
        ("2", "other", None, "Has a dog", "ADD", born, None, 0),
        ("3", KEY, "Has two cats", "Has three cats", "UPDATE", born, "2025-04-01T20:00:00-07:00", 0),
        ("4", "other", "Has a dog", None, "DELETE", None, None, 1),
    ]
    columns = ", ".join([OLD_COLUMNS, *later_columns])
    database(tmp_path / "agent/history.db", history=[columns, *(row + blanks for row in rows)])
    workspace = Workspace(tmp_path / "agent")
    assert workspace.sql("SELECT text, ts::text, provenance FROM memories").rows == [
        ("Has three cats", "2025-04-02 03:00:00", "unknown")
    ]


def test_the_node_layout(tmp_path):
    born, text = "2026-02-01T10:00:00.000Z", "Has two cats"
    payload = {"data": text, "hash": hashlib.md5(text.encode()).hexdigest(), "userId": "ines", "createdAt": born}
    database(tmp_path / "agent/vector_store.db", vectors=["id, vector, payload", (KEY, b"", json.dumps(payload))])
    database(
        tmp_path / "agent/memory.db",
        memory_history=[
            "id, memory_id, previous_value, new_value, action, created_at, updated_at, is_deleted",
            (1, KEY, None, text, "ADD", born, None, 0),
        ],
        messages=[
            "id, session_scope, role, content, name, created_at",
            ("a", "user_id=ines", "user", "I have two cats", None, "2026-02-01T10:00:00.200Z"),
        ],
    )
    workspace = Workspace(tmp_path / "agent")
    assert workspace.sql("SELECT text, scope, provenance FROM memories").rows == [(text, "ines", "owner")]
    workspace.correct("two cats", 'Has a "cat"')
    assert workspace.plan_writes().calls[0].call == f'await memory.update("{KEY}", "Has a \\"cat\\"")'


class Touches:
    def __init__(self, location):
        self.location = location

    def __reduce__(self):
        return Path.touch, (self.location,)


def test_a_pickle_runs_no_code_and_costs_only_its_row(tmp_path):
    Mem0(tmp_path / "agent").tell("ines", "I have two cats.", "Has two cats")
    planted = [pickle.dumps(Touches(tmp_path / "ran")), b"\x80\x04cut", pickle.dumps([1]), None]
    with closing(sqlite3.connect(tmp_path / "agent/qdrant/collection/mem0/storage.sqlite")) as connection, connection:
        connection.executemany("INSERT INTO points VALUES (?, ?)", enumerate(planted))
    workspace = Workspace(tmp_path / "agent")
    [source] = (source for source in workspace.sources() if source.problem)
    assert source.skipped == 4
    assert "names pathlib" in source.problem
    assert [memory.text for memory in workspace.memories()] == ["Has two cats"]
    assert not (tmp_path / "ran").exists()


def test_a_point_with_a_keyword_vector(tmp_path):
    mem0 = Mem0(tmp_path / "agent")
    from qdrant_client import models

    vectors = {"": [1, 0, 0, 0], "bm25": models.SparseVector(indices=[3], values=[0.5])}
    point = models.PointStruct(id=KEY, vector=vectors, payload={"data": "Has two cats", "hash": "", "user_id": "ines"})
    mem0.memory.vector_store.client.upsert("mem0", [point])
    assert [memory.text for memory in Workspace(tmp_path / "agent").memories()] == ["Has two cats"]


def test_a_write_during_a_read_is_noticed(tmp_path):
    database(tmp_path / "history.db", history=["id", (1,)])
    with pytest.raises(UnreadableError, match="changed while"), open_tables(tmp_path / "history.db", ["history"]):
        database(tmp_path / "history.db", messages=["id", (1,)])


def test_two_agents_in_one_folder_each_keep_their_history(tmp_path):
    for name in ("one", "two"):
        Mem0(tmp_path / "agents" / name).tell(name, f"My boat is called {name}.", f"Has a boat called {name}")
    workspace = Workspace(tmp_path / "agents")
    assert workspace.check().overview.complete
    assert workspace.sql("SELECT provenance FROM memories").rows == [("owner",)] * 2


def test_a_transcript_that_holds_a_reply_of_mem0_is_still_a_transcript(tmp_path):
    reply = {"results": [{"id": KEY, "memory": "Has two cats", "user_id": "ines"}]}
    write(tmp_path / "agent/chat.jsonl", [{"role": "user", "content": "Any pets?", "recalled": reply}])
    assert [source.format for source in Workspace(tmp_path / "agent").sources()] == ["chat-log"]
