import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from memaudit.audit import MemauditError
from support import write
from support.stores import checked, memory_id, rows

PACKAGE = "@modelcontextprotocol/server-memory"
VERSION = "2026.8.31"
# Taken before the tests replace the home folder, where npm keeps its settings.
REAL_ENVIRONMENT = dict(os.environ)
CACHE = Path(os.getenv("MEMAUDIT_TEST_CACHE") or Path(__file__).parents[2] / ".pytest_cache") / f"mcp-{VERSION}"


def entity(name, *observations):
    return {"type": "entity", "name": name, "entityType": "person", "observations": list(observations)}


@pytest.fixture(scope="module")
def server():
    """Calls one tool of the real server on a file."""
    script, npm = CACHE / "node_modules" / PACKAGE / "dist/index.js", shutil.which("npm")
    if not (npm and shutil.which("node")):
        pytest.skip(f"{PACKAGE} needs Node and npm")
    if not script.exists():
        install = [npm, "install", "--ignore-scripts", "--fetch-retries=0", "--fetch-timeout=20000", "--no-audit"]
        done = subprocess.run([*install, "--prefix", CACHE, f"{PACKAGE}@{VERSION}"], env=REAL_ENVIRONMENT, check=False)
        if done.returncode:
            pytest.skip(f"{PACKAGE} could not be installed")

    def call(file, tool, **arguments):
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}
        messages = [
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
        ]
        sent = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        environment = {**os.environ, "MEMORY_FILE_PATH": str(file)}
        done = subprocess.run(["node", script], input=sent.encode(), env=environment, capture_output=True, check=True)
        result = json.loads(done.stdout.splitlines()[-1])["result"]
        assert not result.get("isError"), result
        return result["structuredContent"]

    return call


def test_the_real_server_writes_what_we_read_and_reads_what_we_write(server, tmp_path):
    file = tmp_path / "memory.jsonl"
    people = [entity("Ines", "Lives in Porto", "Likes “fado”"), entity("Tomas", "Lives in Porto")]
    server(file, "create_entities", entities=[{key: one[key] for key in one if key != "type"} for one in people])
    relations = [{"from": "Ines", "to": to, "relationType": "works_at"} for to in ("Harbour Books", "Dock Cafe")]
    server(file, "create_relations", relations=relations)
    before, workspace = file.read_bytes(), checked(file)
    assert len(workspace.memories()) == 5
    workspace.correct(memory_id(workspace, "Lives in Porto", context="Tomas"), "Lives in Évora", write=True)
    workspace.retract(memory_id(workspace, "Likes “fado”"), write=True)
    workspace.correct(memory_id(workspace, "Ines works at Harbour Books"), "Ines works at Quay Books", write=True)
    workspace.retract(memory_id(workspace, "Ines works at Dock Cafe"), write=True)
    graph = server(file, "read_graph")
    assert [one["observations"] for one in graph["entities"]] == [["Lives in Porto"], ["Lives in Évora"]]
    assert graph["relations"] == [{**relations[0], "to": "Quay Books"}]
    for _ in range(4):
        workspace.undo(write=True)
    assert file.read_bytes() == before
    saved = checked(write(tmp_path / "saved/graph.json", graph))
    assert rows(saved, "SELECT count(*) FROM memories") == [3]


def test_observations_carry_their_entity_and_relations_are_sentences(unpack):
    workspace = checked(unpack("mcp-memory"))
    assert rows(workspace, "SELECT context, text, line FROM observations ORDER BY line, text") == [
        ("Ines", "Is allergic to walnuts", 1),
        ("Ines", "Lives in Ghent", 1),
        ("Ines", "Lives in Porto", 1),
        ("Ines", "Ines works at Harbour Books", 3),
        ("Ines", "Ines reports to Tomas", 4),
    ]
    assert ("Ines", "Tomas", "reports_to") in rows(workspace, "FROM edges")
    with pytest.raises(MemauditError, match="has to start with “Ines reports to”"):
        workspace.correct(memory_id(workspace, "Ines reports to Tomas"), "Tomas reports to Ines", write=True)


def test_a_broken_line_costs_only_itself_and_survives_a_write(tmp_path):
    broken = '{"type":"entity","name":"Cut","observations":["half\n'
    file = write(tmp_path / "memory.json", (broken + json.dumps(entity("Ines", "Keeps bees", "Rows"))).encode())
    workspace = checked(file)
    assert rows(workspace, "SELECT format, records, skipped FROM sources") == [("mcp-memory", 2, 1)]
    workspace.retract(memory_id(workspace, "Rows"), write=True)
    assert file.read_text() == broken + json.dumps(entity("Ines", "Keeps bees"))


def test_the_last_line_of_an_old_file_leaves_nothing_that_the_server_would_choke_on(tmp_path):
    relation = {"type": "relation", "from": "Ines", "to": "Tomas", "relationType": "knows"}
    file = write(tmp_path / "memory.json", json.dumps(relation))
    workspace = checked(file)
    workspace.retract(memory_id(workspace, "Ines knows Tomas"), write=True)
    assert file.read_text() == ""
