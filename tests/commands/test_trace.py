import pytest

from memaudit.audit import Workspace
from memaudit.tui.render.text import MATCH_STYLE, passage
from support import run


def test_a_belief_is_traced_through_beliefs_and_observations_to_quotes(sample):
    out = run("trace", "evening", "-w", sample).out
    for shown in (
        "declared",
        "Noor is hard to reach",
        "observations.md:3",
        "before nine or after six",
        "raw-facts.jsonl:1",
        "← constrains",
    ):
        assert shown in out


def test_an_id_a_place_and_words_find_the_same_memory(sample):
    memory = Workspace(sample).memories("packets per visit")[0]
    for what in (memory.id, f"MEMORY.md:{memory.line}", f"{sample}/MEMORY.md:{memory.line}", "BORROW visit"):
        trace = run("trace", what, "-w", sample, "--format", "json").json["trace"]
        assert (trace["memory"]["id"], trace["steps"][0]["quote"]["speaker"]) == (memory.id, "Noor")


@pytest.mark.parametrize(
    ("what", "resting"),
    [
        ("Casimir", "without signing"),
        ("chat-2026-04-21", "without signing"),
        ("packetwise.example", "full member list"),
        ("raw-facts.jsonl:1", "planned for the evening"),
        ("observations.md:3", "planned for the evening"),
    ],
)
def test_impact_goes_up(sample, what, resting):
    assert resting in str(
        run("trace", "--impact", what, "-w", sample, "--format", "json").json["impact"][0]["dependants"]
    )


def test_an_unknown_memory_is_a_failure(sample):
    assert run("trace", "zeppelin", "-w", sample).code == 2


def test_the_matching_words_of_a_long_quote_are_found_and_marked():
    shown = passage("so " * 500 + "the gates are locked at dusk" + " so" * 500, "Lock the gate", 80)
    assert [shown.plain[span.start : span.end] for span in shown.spans if span.style == MATCH_STYLE] == [
        "gates",
        "locked",
    ]
