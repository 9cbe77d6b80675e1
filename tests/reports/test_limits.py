import os
import subprocess
import sys

import pytest

from support import run


@pytest.fixture
def folder(agent):
    agent.file("MEMORY.md", "- The vents open at noon.\n")
    agent.check()
    return agent.folder


def test_an_endless_query_is_stopped(folder, monkeypatch):
    monkeypatch.setenv("MEMAUDIT_SQL_SECONDS", "1")
    outcome = run("sql", "SELECT sum(hash(i)) FROM range(10000000000000) t(i)", "-w", folder)
    assert (outcome.code, outcome.out) == (2, "")
    assert "stopped after 1 s. Narrow it, or raise MEMAUDIT_SQL_SECONDS" in outcome.err


@pytest.mark.parametrize("query", ["SELECT list(i) FROM range(1000000000) t(i)", "FROM range(1000000000)"])
def test_a_query_or_a_result_that_outgrows_memory_is_stopped(folder, monkeypatch, query):
    monkeypatch.setenv("MEMAUDIT_SQL_MEGABYTES", "64")
    outcome = run("sql", query, "-w", folder)
    assert (outcome.code, outcome.out) == (2, "")
    assert "more than 64 MB of memory" in outcome.err


def test_the_command_leaves_a_call_that_cannot_be_interrupted(folder):
    script = "import sys; from memaudit.tui.cli import main; sys.exit(main(sys.argv[1:]))"
    query = "SELECT levenshtein(repeat('ab', 400000), repeat('ba', 400000) || text) FROM memories"
    done = subprocess.run(
        [sys.executable, "-c", script, "sql", query, "-w", folder],
        env={**os.environ, "MEMAUDIT_SQL_SECONDS": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2
    assert "stopped after 1 s" in done.stderr


def test_a_limit_that_is_no_number_is_named(folder, monkeypatch):
    monkeypatch.setenv("MEMAUDIT_SQL_SECONDS", "soon")
    assert "MEMAUDIT_SQL_SECONDS is 'soon'" in run("sql", "SELECT 1", "-w", folder).err
