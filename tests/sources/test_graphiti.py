import ast
import json

from support import tree_bytes, write
from support.stores import checked, memory_id, queue, rows

DAY = "2026-03-02T10:00:00Z"


def episode(uuid, content, group="ines", source="message"):
    return {"uuid": uuid, "group_id": group, "created_at": DAY, "source": source, "content": content}


def fact(uuid, text, episodes, group="ines"):
    return {"uuid": uuid, "group_id": group, "created_at": DAY, "fact": text, "episodes": episodes}


def test_facts_cite_their_episodes_and_an_invalidated_one_is_history(unpack):
    folder = unpack("graphiti")
    for page in folder.glob("zep*"):
        page.unlink()
    workspace = checked(folder)
    traced = """SELECT m.text, standing, method, q.text, speaker_kind FROM observations m
        JOIN traces ON memory_id = m.id JOIN quotes q ON q.id = quote_id ORDER BY m.line"""
    assert rows(workspace, traced) == [
        ("Ines lives in Porto", False, "declared", "I live in Porto.", "owner"),
        ("Ines lives in Ghent", True, "declared", "I moved to Ghent today.", "owner"),
    ]
    assert rows(workspace, "SELECT context FROM beliefs") == ["Ines"]
    assert queue(workspace) == []


def test_groups_never_mix_and_one_file_may_hold_everything(tmp_path):
    facts = [fact("f1", "The user lives in Porto", "e1, e9"), fact("f2", "The user lives in Ghent", ["e2"], "tomas")]
    said = [
        episode("e1", "Ines: I live in Porto"),
        episode("e2", "Tomas(user): I live in Ghent\nassistant: Noted", "tomas"),
    ]
    workspace = checked(write(tmp_path / "graph.json", {"edges": facts, "episodes": said}))
    assert rows(workspace, "SELECT speaker, speaker_kind FROM quotes ORDER BY ALL") == [
        ("Ines", "owner"),
        ("Tomas", "owner"),
        ("agent", "agent"),
    ]
    assert (rows(workspace, "SELECT provenance FROM memories"), workspace.findings()) == (["owner", "owner"], [])


def test_a_correction_is_a_native_call_and_pending_until_an_export_shows_it(unpack):
    folder = unpack("graphiti")
    before, workspace = tree_bytes(folder), checked(folder)
    key = memory_id(workspace, "Ines lives in Ghent", path="edges.json")
    workspace.correct(key, "Ines lives in 'Gent'")
    workspace.retract(memory_id(workspace, "Ines lives in Ghent", path="zep_v4_edges_page.json"))
    own, hosted = sorted(workspace.plan_writes().calls, key=lambda call: call.path)
    values = [node.value for node in ast.walk(ast.parse(own.call)) if isinstance(node, ast.Constant)]
    assert sorted(values) == ["00000000-0000-4000-8000-000000000022", "Ines lives in 'Gent'"]
    assert hosted.call.startswith("curl -X DELETE https://api.getzep.com/api/v4/graphs/")
    assert tree_bytes(folder) == before
    state = f"SELECT state FROM memories WHERE id = '{key}'"
    assert rows(workspace, state) == ["pending"]
    edges = json.loads(before["edges.json"])
    edges[1]["fact"] = "Ines lives in 'Gent'"
    write(folder / "edges.json", edges)
    assert rows(checked(folder), state) == ["live"]
