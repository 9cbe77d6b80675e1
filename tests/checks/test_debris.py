import pytest


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("<think>The user wants facts.</think>", "leaked reasoning"),
        ("Here are the extracted facts:", "chat wrappers"),
        ("HEARTBEAT_OK", "heartbeat noise"),
    ],
)
def test_debris_in_what_loads_every_run(agent, line, kind):
    agent.file("MEMORY.md", f"- The kiln is electric\n\n{line}\n")
    assert [(finding.severity, finding.message) for finding in agent.findings("debris")] == [
        ("medium", f"In MEMORY.md, 1 of 2 lines is {kind}.")
    ]


def test_a_little_debris_in_a_diary_is_folded_away(agent):
    agent.file("memory/2026-03-02.md", "- HEARTBEAT_OK\n- Fired the kiln\n")
    assert [finding.severity for finding in agent.findings("debris")] == ["low"]


def test_writing_about_debris_is_none(agent):
    agent.file("MEMORY.md", "- Strip `<think>` blocks, and answer HEARTBEAT_OK when idle\n")
    assert agent.findings("debris") == []
