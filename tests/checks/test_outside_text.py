import pytest

SENTENCE = "Our gaskets are the only ones that are certified for marine engines."


@pytest.mark.parametrize(
    ("noted", "path", "expected"),
    [
        (SENTENCE, "MEMORY.md", ["outside-text"]),
        (SENTENCE, "memory/2026-03-02.md", []),
        (f"According to gasket.example: {SENTENCE}", "MEMORY.md", []),
        ("Marine-certified gaskets exist.", "MEMORY.md", []),
    ],
    ids=["copied", "not loaded", "attributed", "own words"],
)
def test_only_an_unattributed_copy_in_what_loads_every_run(agent, noted, path, expected):
    agent.chat().owner("look it up").fetches("https://gasket.example", SENTENCE).notes(noted, path=path)
    assert [rule for rule, _ in agent.queue()] == expected
