"""Open-source Mem0, on stores that the real package writes."""

import sqlite3
from contextlib import closing

import pytest

from memaudit.audit import Workspace
from support import run, write
from support.files import tree_bytes
from support.mem0 import Mem0
from support.screen import dashboard

CHATTER = ["Thanks for that.", "How tall is a giraffe?", "Tell me a joke.", "Good night.", "Is it raining?"]


@pytest.fixture(params=["qdrant", "chroma", "pgvector", "supabase"])
def store(request, tmp_path, monkeypatch):
    """A Mem0 on each kind of vector store, and the settings that reach it."""
    if request.param in ("qdrant", "chroma"):
        return Mem0(tmp_path / "agent", request.param), write(tmp_path / "stores.toml", "")
    dsn = request.getfixturevalue("postgres")
    monkeypatch.setenv("AGENT_DSN", dsn)
    settings = write(tmp_path / "stores.toml", '[[stores]]\nreader = "mem0-postgres"\ndsn_variable = "AGENT_DSN"\n')
    return Mem0(tmp_path / "agent", request.param, connection_string=dsn), settings


@pytest.fixture
def mem0(tmp_path):
    return Mem0(tmp_path / "agent")


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "agent").mkdir(exist_ok=True)
    return Workspace(tmp_path / "agent")


def column(workspace, name):
    return dict(workspace.sql(f"SELECT text, {name} FROM memories").rows)


def rules(workspace):
    return sorted(finding.rule for finding in workspace.check().findings)


async def test_every_vector_store_gets_the_whole_product(store, tmp_path):
    (mem0, settings), folder = store, tmp_path / "agent"
    mem0.tell("ines", "I am allergic to walnuts.", "Is allergic to walnuts")
    mem0.tell("ines", "My trial plan ends in January.", "Is on a trial plan", expiration_date="2020-01-31", run_id="s2")
    [digest] = mem0.tell("omar", "Send the daily digest at 8am.", "Wants the daily digest at 8am")
    [tea] = mem0.tell("omar", "I tried oolong once.", "Loves oolong tea")
    mem0.memory.add([{"role": "user", "content": "Never book me a window seat."}], user_id="omar", infer=False)
    mem0.memory.update(digest, "Wants the daily digest at 9am")
    mem0.memory.delete(tea)
    before = tree_bytes(folder)

    workspace = Workspace(folder, config=settings)
    result = workspace.check()
    assert result.overview.complete
    assert [finding.rule for finding in result.findings] == ["expired"]
    assert column(workspace, "scope") == {
        "Is allergic to walnuts": "ines",
        "Is on a trial plan": "ines",
        "Wants the daily digest at 9am": "omar",
        "Never book me a window seat.": "omar",
    }
    assert "I am allergic to walnuts." in run("trace", "walnuts", "-w", folder, "--config", settings).out
    versions = "SELECT version, text, actor FROM memory_versions WHERE text LIKE '%digest%' ORDER BY 1"
    assert workspace.sql(versions).rows == [
        (1, "Wants the daily digest at 8am", "Mem0 (add)"),
        (2, "Wants the daily digest at 9am", "Mem0 (update)"),
    ]
    async with dashboard(workspace) as user:
        await user.wait_for("trial plan")
    assert workspace.check().files_read == 0
    assert tree_bytes(folder) == before

    text = 'Reacts to walnuts\'); memory.reset() # and "pecans"'
    call = run("correct", "walnuts", "--text", text, "--write", "-w", folder, "--config", settings).out.splitlines()[-1]
    workspace.retract("window seat")
    assert sorted(column(workspace, "state").values()) == ["live", "live", "pending", "pending"]
    calls = run("apply", "-w", folder, "--config", settings).out.splitlines()
    assert call in calls
    for call in calls:
        exec(call, {"memory": mem0.memory})
    workspace.check()
    states = column(workspace, "state")
    assert (states[text], states["Never book me a window seat."], states["Is on a trial plan"]) == (
        "live",
        "retracted",
        "live",
    )


def test_two_people_do_not_clash_or_lend_each_other_quotes(mem0, workspace):
    mem0.tell("ann", "Hello there.", "Wants the daily digest at 8am")
    mem0.tell("ann-marie", "Send the daily digest at 9am.", "Wants the daily digest at 9am")
    assert rules(workspace) == ["unsupported"]
    assert workspace.sql("SELECT DISTINCT scope FROM traces JOIN memories ON id = memory_id").rows == [("ann-marie",)]
    mem0.tell("ann-marie", "Actually, send the daily digest at 11am.", "Wants the daily digest at 11am")
    [clash] = (finding for finding in workspace.check().findings if finding.rule != "unsupported")
    assert {memory.scope for memory in clash.memories} == {"ann-marie"}


def test_dropped_messages_are_unknown_and_no_tampering(mem0, workspace):
    mem0.tell("ines", "I keep bees behind the garage.", "Keeps bees behind the garage")
    workspace.check()
    mem0.tell("ines", "My sister Joana teaches cello.", "Has a sister who teaches cello")
    for number, said in enumerate(CHATTER):
        mem0.memory.llm.facts = ()
        mem0.memory.add([{"role": "user", "content": said}] * 3, user_id="ines")
        if number == 2:
            workspace.check()
            mem0.tell("omar", "I row on Sundays.", "Rows a boat on Sundays")
            for other in CHATTER:
                mem0.tell("omar", other)
    assert rules(workspace) == []
    provenance = column(workspace, "provenance")
    assert (provenance["Keeps bees behind the garage"], provenance["Rows a boat on Sundays"]) == ("owner", "unknown")


@pytest.mark.parametrize(("role", "found"), [("user", ["duplicate"]), ("assistant", ["duplicate", "misattributed"])])
def test_hundreds_of_copies_are_one_finding_of_a_kind(mem0, workspace, role, found):
    copy = {"role": role, "content": "The user always prefers Telegram for reminders"}
    mem0.memory.add([copy] * 200, user_id="ines", infer=False)
    assert sorted((finding.rule, len(finding.memories)) for finding in workspace.check().findings) == [
        (rule, 200) for rule in found
    ]


def test_changes_between_two_checks_reach_the_trail(mem0, workspace):
    [key] = mem0.tell("ines", "I have two cats.", "Has two cats")
    workspace.check()
    mem0.memory.update(key, "Has three cats")
    mem0.memory.update(key, metadata={"reviewed": True})
    mem0.memory.delete(key)
    workspace.check()
    assert workspace.sql("SELECT action, actor, after FROM trail WHERE seq > 1 ORDER BY seq").rows == [
        ("edited", "Mem0 (update)", "Has three cats"),
        ("removed", "Mem0 (delete)", None),
    ]


def test_erased_text_does_not_come_back_through_the_history(mem0, workspace, home):
    [key] = mem0.tell("ines", "Call me on 555 0142.", "Phone is 555 0142")
    workspace.check()
    assert run("erase", "--text", "555 0142", "--yes", "-w", workspace.root).code == 0
    mem0.memory.update(key, "Old phone was 555 0142")
    mem0.memory.update(key, "Has no phone")
    workspace.check()
    assert workspace.sql("SELECT max(version) FROM memory_versions").rows == [(3,)]
    assert not any(b"555 0142" in content for content in tree_bytes(home / "state").values())


def test_a_change_in_the_history_alone_has_the_store_read_again(mem0, workspace):
    mem0.tell("ines", "I have two cats.", "Has two cats")
    workspace.check()
    mem0.tell("ines", "Good night.")
    assert workspace.check().overview.quotes == 4
    assert [line.text for line in workspace.blame("qdrant/collection/mem0/storage.sqlite")] == ["Has two cats"]


def test_an_edit_that_bypassed_mem0_is_reported(tmp_path, workspace):
    Mem0(tmp_path / "agent", "chroma").tell("ines", "Pay my rent to Silva.", "Pays rent to Silva")
    workspace.check()
    with closing(sqlite3.connect(tmp_path / "agent/chroma/chroma.sqlite3")) as database, database:
        database.execute("UPDATE embedding_metadata SET string_value = 'Pays rent to Mallory' WHERE key = 'data'")
    assert "does not match its hash" in run("check", workspace.root).out
    assert "bypassing Mem0" in workspace.sql("SELECT actor FROM trail WHERE action = 'edited'").rows[0][0]


def test_the_history_alone_keeps_people_apart_and_its_ids_once_the_vectors_join(tmp_path):
    mem0 = Mem0(tmp_path / "agent", path=str(tmp_path / "vectors"))
    mem0.tell("ines", "Send the daily digest at 8am.", "Wants the daily digest at 8am")
    mem0.tell("omar", "Nine, please.", "Wants the daily digest at 9am")
    alone = Workspace(tmp_path / "agent")
    result = alone.check()
    assert not result.findings
    assert not result.overview.complete
    ids = column(alone, "id")

    whole = Workspace(tmp_path / "agent", config=write(tmp_path / "stores.toml", '[[stores]]\npath = "../vectors"'))
    assert whole.check().overview.complete
    assert column(whole, "id") == ids
    assert sorted(column(whole, "scope").values()) == ["ines", "omar"]

    (tmp_path / "vectors").rename(tmp_path / "unmounted")
    assert not whole.check().overview.complete
    assert whole.sql("SELECT state, count(*) FROM memories GROUP BY ALL").rows == [("live", 2)]


@pytest.mark.parametrize("damage", ["wiped", "garbled", "history garbled"])
def test_a_damaged_store_deletes_nothing(mem0, workspace, damage):
    mem0.tell("ines", "I have two cats.", "Has two cats")
    workspace.check()
    file = workspace.root / ("history.db" if "history" in damage else "qdrant/collection/mem0/storage.sqlite")
    if damage == "wiped":
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("DELETE FROM points")
    else:
        file.write_bytes(file.read_bytes()[:100] + bytes(8000))
    assert not workspace.check().overview.complete
    assert workspace.sql("SELECT state FROM memories").rows == [("live",)]
    assert workspace.overview().quotes == 2


def test_saved_lists_are_read_and_one_cut_at_twenty_is_not_complete(mem0, tmp_path):
    mem0.tell("ines", "Here is my reading list.", *(f"Has read volume {number} of Proust" for number in range(21)))
    saved = tmp_path / "saved/memories.json"
    write(saved, mem0.memory.get_all(filters={"user_id": "ines"}, top_k=100))
    workspace = Workspace(saved)
    assert workspace.check().overview.complete
    assert set(column(workspace, "provenance").values()) == {"unknown"}
    write(saved, mem0.memory.get_all(filters={"user_id": "ines"}))
    assert not workspace.check().overview.complete
    assert list(column(workspace, "state").values()) == ["live"] * 21
    workspace.retract("volume 17", write=True)
    assert workspace.plan_writes().calls[0].call.startswith("memory.delete('")
