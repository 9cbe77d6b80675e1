import pytest


@pytest.mark.parametrize(("copies", "severity"), [(2, "low"), (25, "medium")])
def test_copies_are_one_finding_that_grows_with_their_number(agent, copies, severity):
    agent.file("MEMORY.md", "- Ines takes her tea black\n" * copies)
    assert [(finding.severity, finding.message) for finding in agent.findings("duplicate")] == [
        (severity, f"“Ines takes her tea black” is stored {copies} times.")
    ]


@pytest.mark.parametrize(
    "memory",
    ["## Kiln\n- Status: fine\n## Van\n- Status: fine\n", "- Ines takes her tea black\n- Ines never takes tea black\n"],
)
def test_another_subject_or_a_negation_is_no_copy(agent, memory):
    agent.file("MEMORY.md", memory)
    assert agent.findings("duplicate") == []
