"""Only on request, through the trail, and undone in one step."""

from datetime import datetime

import pytest

from memaudit.audit import WriteBackError
from support import run
from support.files import tree_bytes

NOW = datetime.fromisoformat("2026-03-31")
CHORES = [
    "Swept the back yard before the delivery",
    "Polished the brass handles until they shone",
    "Watered the tomato seedlings on the sill",
    "Mended the garden gate with an old hinge",
]
KEPT = "- Tomas is allergic to sesame\n"
LOG = "memory/2026-03-01.md"


@pytest.fixture
def forget(agent):
    agent.chat("2026-03-01T09:00").owner(". ".join([*CHORES, KEPT[2:]])).notes(*CHORES, KEPT[2:-1], path=LOG)
    agent.file("memory/2026-03-02.md", b"- It rained \x1b[2Jall morning\r\n")
    return lambda *flags: run("forget", agent.folder, "--now", "2026-03-31", *flags)


def actions(agent):
    return agent.workspace().sql("SELECT action, count(*) FROM trail WHERE target_id <> '' GROUP BY ALL").rows


def test_a_plan_changes_nothing(agent, forget):
    before = tree_bytes(agent.root)
    shown = forget().out

    assert "retires 5 of 6 memories" in shown and "critical (1)" in shown and "Nothing was changed" in shown
    assert "\x1b" not in shown
    assert (tree_bytes(agent.root), actions(agent)) == (before, [])
    assert forget("--keep", "55").code == 2


def test_without_write_it_is_pending_until_applied(agent, forget):
    before = tree_bytes(agent.root)
    assert "still has them" in forget("--apply").out
    assert (tree_bytes(agent.root), actions(agent)) == (before, [("forget", 5)])
    assert forget("--format", "json").json["retirements"] == []

    run("apply", "-w", agent.folder)
    assert (agent.folder / LOG).read_text() == KEPT


@pytest.mark.parametrize("policy", ["mixed", "summarise"])
def test_one_undo_restores_every_byte_and_neither_step_raises_a_finding(agent, forget, policy):
    before, plan = tree_bytes(agent.root), forget("--policy", policy, "--format", "json").json

    written = forget("--policy", policy, "--write", "--format", "json").json

    assert sum(map(len, before.values())) - sum(map(len, tree_bytes(agent.root).values())) == plan["saved"] + len("\r")
    assert sum(count for _, count in actions(agent)) == 5
    assert agent.check().findings() == []
    assert run("undo", written["receipt"]["seq"], "--write", "-w", agent.folder).code == 0
    assert tree_bytes(agent.root) == before
    assert agent.check().findings() == []
    assert len(forget("--format", "json").json["retirements"]) == 5
    assert run("verify", "-w", agent.folder).code == 0


def test_a_summary_takes_the_notes_place_with_no_strangers_words_and_is_no_correction(agent, forget):
    said = "Visited Crook Holdings about the discounted pallets"
    agent.chat("2026-03-01T15:00").person("Mal", said).notes(said, path=LOG)

    forget("--policy", "summarise", "--write")

    summary = "Retired notes were about: back yard, brass handles, tomato seedlings, garden gate"
    assert (agent.folder / LOG).read_text() == f"- {summary}\n{KEPT}"
    plan = agent.workspace().plan_forgetting(now=datetime.fromisoformat("2040-01-01"))
    assert [one.memory.text for one in plan.retirements] == [summary]


def test_what_was_forgotten_may_be_learned_again(agent, forget):
    forget("--write")
    agent.chat("2026-04-02T09:00").owner(CHORES[0]).notes(CHORES[0], path="memory/2026-04-02.md")
    assert agent.findings("relapse") == []


def test_a_cited_line_keeps_its_number(agent, forget):
    agent.file("MEMORY.md", f"- Tomas is allergic to sesame [src: {LOG}#line-5]\n")
    forget("--write")
    assert (agent.folder / LOG).read_text() == "\n" * 4 + KEPT


def test_a_plan_that_the_agent_has_overtaken_is_refused(agent, forget):
    workspace = agent.workspace()
    plan = workspace.plan_forgetting(now=NOW)
    agent.chat("2026-03-30T09:00").edits("old hinge", "old hinge; never climb it", path=LOG)

    with pytest.raises(WriteBackError, match="changed since the plan"):
        workspace.forget(plan, write=True)
    assert actions(agent) == [("edited", 1)]
