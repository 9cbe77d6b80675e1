"""Chroma, on a store that the real package writes."""

import json

import pytest

from memaudit.audit import NothingToReadError, Workspace
from support import run, write
from support.files import tree_bytes
from support.mem0 import chroma_client, vector
from support.screen import dashboard

NOTES = {
    "k1": ("The daily digest goes out at 8am", {"user_id": "ines", "confidence": 0.8, "tags": ["mail", "time"]}),
    "k2": ("The daily digest goes out at 9am", {"user_id": "omar", "confidence": "n/a", "reviewed": True}),
    "it's/3": ("The office is on a trial plan", {"expires_at": "2020-01-31", "timestamp": 1_577_880_000}),
    "k4": ("The greenhouse vents open at 24 degrees", None),
}


def add(collection, notes):
    documents, metadatas = map(list, zip(*notes.values(), strict=True))
    collection.add(list(notes), list(map(vector, documents)), metadatas, documents)


@pytest.fixture
def client(tmp_path):
    client = chroma_client(tmp_path / "agent")
    add(client.create_collection("notes", embedding_function=None), NOTES)
    return client


@pytest.mark.parametrize("is_saved", [False, True])
async def test_a_store_and_a_saved_reply_get_the_whole_product(client, tmp_path, is_saved):
    collection, folder = client.get_collection("notes"), tmp_path / ("saved" if is_saved else "agent")
    collection.add(["k5"], [vector("")], documents=["A note that was deleted"])
    collection.delete(["k5"])
    write(tmp_path / "saved/get.json", collection.get())
    write(folder / "chat.jsonl", [{"role": "user", "content": "open the greenhouse vents at 24 degrees"}])
    before, workspace = tree_bytes(folder), Workspace(folder)
    result = workspace.check()
    assert result.overview.complete
    assert [finding.rule for finding in result.findings] == ["expired"]
    assert workspace.sql("SELECT text, confidence FROM memories ORDER BY line").rows == [
        (text, 0.8 if key == "k1" else None) for key, (text, _) in NOTES.items()
    ]
    assert "open the greenhouse vents" in run("trace", "greenhouse", "-w", folder).out
    async with dashboard(workspace) as user:
        await user.wait_for("trial plan")
    call = run("retract", "trial plan", "--write", "-w", folder).out.splitlines()[-1]
    assert tree_bytes(folder) == before

    exec(call, {"client": client, "collection": collection})
    write(tmp_path / "saved/get.json", collection.get())
    assert not workspace.check().findings


def test_a_correction_is_a_call_that_chroma_takes(client, tmp_path):
    workspace = Workspace(tmp_path / "agent")
    workspace.correct("greenhouse", "The vents' limit is 26 degrees")
    [planned] = workspace.plan_writes().calls
    exec(planned.call.replace("])  #", "], embeddings=[[1, 0, 0, 0]])  #"), {"client": client})
    workspace.check()
    assert workspace.memory("26 degrees").state == "live"


def test_collections_are_kept_apart_and_can_be_chosen(client, tmp_path):
    add(
        client.create_collection("other", embedding_function=None),
        {"k4": ("The greenhouse vents open at 30 degrees", None)},
    )
    workspace = Workspace(tmp_path / "agent")
    assert [finding.rule for finding in workspace.check().findings] == ["expired"]
    assert len(workspace.memories()) == 5
    settings = write(tmp_path / "stores.toml", '[[stores]]\npath = "."\noptions = {collections = ["other"]}')
    workspace = Workspace(tmp_path / "agent", config=settings)
    assert workspace.check().overview.observations == 1


def test_a_saved_reply_points_to_the_line_of_each_document(client, tmp_path):
    saved = write(tmp_path / "saved/get.json", client.get_collection("notes").get())
    lines = saved.read_text().splitlines()
    assert [memory.text in lines[memory.line - 1] for memory in Workspace(saved).memories()] == [True] * 4


def test_a_reply_whose_ids_fill_the_head_is_told(tmp_path):
    ids = [f"{number:01000}" for number in range(100)]
    saved = write(tmp_path / "get.json", json.dumps({"ids": ids, "documents": ["Likes tea"] * 100}, indent=1))
    assert len(Workspace(saved).memories()) == 100


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"ids": [["a"]], "documents": [["Likes tea"]]}, "reply of `query`"),
        ({"ids": ["a", "b"], "documents": ["Likes tea"]}, "differ in number"),
        ({"ids": ["a"], "documents": None}, "1 record has no document"),
    ],
)
def test_a_reply_that_cannot_be_audited_says_why(tmp_path, reply, cause):
    with pytest.raises(NothingToReadError, match=cause):
        Workspace(write(tmp_path / "get.json", reply)).check()
