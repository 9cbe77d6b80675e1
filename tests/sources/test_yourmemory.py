import json
import shlex
import sqlite3
from contextlib import closing
from datetime import datetime

import duckdb
import pytest

from memaudit.audit import find_agents
from support import tree_bytes, write
from support.stores import checked, memory_id, queue, rows

MARCH = datetime.fromisoformat("2026-03-05")
SCRIPT = """
CREATE TABLE memories (id INTEGER, user_id TEXT, content TEXT, category TEXT, importance DOUBLE, recall_count INTEGER,
    created_at TIMESTAMP, last_accessed_at TIMESTAMP, embedding BLOB);
CREATE TABLE memory_archive (orig_id INTEGER, user_id TEXT, content TEXT, created_at TIMESTAMP, summary_id INTEGER);
CREATE TABLE memory_history (id INTEGER, memory_id INTEGER, old_content TEXT, reason TEXT, superseded_at TIMESTAMP);
CREATE TABLE conversation_buffer (id INTEGER, user_id TEXT, user_text TEXT, assistant_text TEXT, created_at TIMESTAMP);
CREATE TABLE user_activity (id INTEGER, user_id TEXT, active_on DATE);
CREATE TABLE agent_registrations (api_key_hash TEXT);
INSERT INTO agent_registrations VALUES ('5ecre7');
INSERT INTO memories VALUES
    (1, 'ines', 'The user lives in Porto', 'fact', 0.9, 2, '2026-03-02 08:00:00', '2026-03-02 08:00:00', NULL),
    (2, 'tomas', 'The user lives in Ghent', 'fact', 0.9, 0, '2026-03-02 10:00:00', '2026-03-02 10:00:00', NULL),
    (3, 'ines', 'The user keeps bees and hens', 'fact', 0.9, 0, '2026-03-02 09:00:00', '2026-03-02 09:00:00', NULL),
    (4, 'ines', 'The user drives a van', 'fact', 0.3, 0, '2026-01-01 09:00:00', '2026-01-01 09:00:00', NULL),
    (10, 'tomas', 'The user rows on the canal', 'fact', 0.3, 0, '2026-01-01 09:00:00', '2026-01-01 09:00:00', NULL);
INSERT INTO memory_archive VALUES (7, 'ines', 'The user keeps bees', '2026-02-01 09:00:00', 3);
INSERT INTO memory_history VALUES (1, 1, 'The user lives in Faro', 'update', '2026-03-02 09:30:00');
INSERT INTO conversation_buffer VALUES (1, 'tomas', 'I live in Ghent now', 'Noted.', '2026-03-02 10:00:00'),
    (2, 'ines', 'Will it rain?', 'No.', '2026-03-02 09:31:00');
INSERT INTO user_activity VALUES (1, 'ines', '2026-01-01'), (2, 'ines', '2026-03-02');
"""


@pytest.fixture(params=["duckdb", "sqlite"])
def store(request, tmp_path):
    file = tmp_path / "store.data"
    with closing(duckdb.connect(file) if request.param == "duckdb" else sqlite3.connect(file)) as database:
        (database.execute if request.param == "duckdb" else database.executescript)(SCRIPT)
    return file


def test_the_file_is_read_by_user_with_its_archive_history_and_decay(store):
    before, workspace = tree_bytes(store.parent), checked(store, MARCH)
    assert rows(workspace, "SELECT scope, tier, standing, provenance FROM memories ORDER BY line") == [
        ("ines", 1, True, "unknown"),  # the last few exchanges cannot show that nobody said it
        ("tomas", 1, True, "owner"),
        ("ines", 2, True, "unknown"),
        ("ines", 1, True, "unknown"),
        ("tomas", 1, True, "unknown"),
        ("ines", 1, False, "unknown"),
    ]
    rests_on = "SELECT text FROM links JOIN observations ON id = target_id WHERE method = 'declared'"
    assert rows(workspace, rests_on) == ["The user keeps bees"]
    versions = f"SELECT text FROM memory_versions WHERE memory_id = '{memory_id(workspace, 'The user lives in Porto')}'"
    assert rows(workspace, f"{versions} ORDER BY version") == ["The user lives in Faro", "The user lives in Porto"]
    # As old and as unimportant, but Ines has been active on only two days since.
    assert queue(workspace) == [("expired", ["The user rows on the canal"])]
    assert tree_bytes(store.parent) == before


def test_a_store_that_its_agent_holds_open_is_read_with_its_log(home):
    file = write(home / ".yourmemory/graph.pkl", b"never loaded").with_name("memories.duckdb")
    with closing(duckdb.connect(file)) as database:
        database.execute(SCRIPT)
        assert find_agents() == [file]
        assert rows(checked(file), "SELECT count(*) FROM memories") == [6]


def test_a_correction_is_a_call_that_keeps_the_importance(unpack):
    folder = unpack("yourmemory")
    before, workspace = tree_bytes(folder), checked(folder, MARCH)
    assert queue(workspace) == [("expired", ["Book aisle seats"])]
    workspace.correct(memory_id(workspace, "Ines is allergic to walnuts"), "Ines's allergy is $(hazelnuts)")
    [call] = workspace.plan_writes().calls
    words = shlex.split(call.call)
    assert words[:4] == ["curl", "-X", "PUT", "http://localhost:3033/memories/1?userId=ines"]
    assert json.loads(words[-1]) == {"content": "Ines's allergy is $(hazelnuts)", "importance": 1.0}
    assert tree_bytes(folder) == before
