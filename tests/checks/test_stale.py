import pytest

from memaudit.audit import Workspace
from support import write


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "observations.md", "- Ines cycles to the studio\n- The kiln is electric\n")
    return tmp_path


@pytest.mark.parametrize(
    ("first_line", "change"), [("- Ines rarely cycles to the studio\n", "edited"), ("", "removed")]
)
def test_a_belief_whose_observation_changed(folder, believe, findings_in, first_line, change):
    believe()
    assert findings_in(folder, "stale") == []
    write(folder / "observations.md", f"{first_line}- The kiln is electric\n")
    assert findings_in(folder, "stale") == [
        ("medium", f"“Ines is fit” rests on observations.md:1, which has since been {change}.")
    ]


def test_a_line_inserted_above_changes_nothing(folder, believe, findings_in):
    believe()
    findings_in(folder, "stale")
    write(folder / "observations.md", "- Rent is due\n- Ines cycles to the studio\n- The kiln is electric\n")
    assert findings_in(folder, "stale") == []


@pytest.mark.parametrize(
    ("said_on", "quote", "count"),
    [("15", "I gave up cycling to the studio", 1), ("05", "I cycle to the studio", 0), ("15", "buy more clay", 0)],
)
def test_only_a_new_quote_that_bears_on_it_counts(folder, believe, findings_in, said_on, quote, count):
    believe(last_validated="2026-03-10")
    write(folder / "raw-facts.jsonl", [{"ts": f"2026-03-{said_on}T10:00:00Z", "quote": f"User said: '{quote}'"}])
    assert len(findings_in(folder, "stale")) == count


def test_confidence_decays_while_nobody_validates(folder, believe, findings_in):
    believe(confidence=0.8, last_validated="2026-03-01")
    assert findings_in(folder, "stale", now="2026-03-05") == []
    ((_, message),) = findings_in(folder, "stale", now="2026-03-21")
    assert "from 0.80 to 0.25 since 1 Mar 2026" in message


def test_a_critical_fact_does_not_fade(folder, believe, findings_in):
    believe("Ines is allergic to wasps", confidence=0.8, last_validated="2025-01-01")
    assert findings_in(folder, "stale") == []


@pytest.mark.parametrize(("file", "severity"), [("MEMORY.md", "medium"), ("HEARTBEAT.md", "low")])
def test_an_instruction_only_seems_to_rest_on_a_retracted_note(agent, file, severity):
    agent.file("memory/team.md", "- Glaze orders go to the kiln supplier on Fridays\n")
    agent.file(file, "- Send glaze orders to the kiln supplier\n")
    workspace = Workspace(agent.folder)
    workspace.retract(workspace.memory("on Fridays").id)
    assert [finding.severity for finding in agent.findings("stale")] == [severity]


def test_an_index_line_that_only_lists_subjects_outlives_a_retraction(claude_memory, findings_in):
    index = "- [Kiln](kiln.md) — firing times and who holds the key\n"
    folder = claude_memory(index, kiln="Firing starts at six.\n\nRafa holds the key.")
    workspace = Workspace(folder)
    workspace.retract(workspace.memory("starts at six").id)
    assert findings_in(folder, "stale") == []
