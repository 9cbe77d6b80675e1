import pytest

from memaudit.audit import Workspace
from support import write

QUOTES = [
    {
        "ts": "2026-03-01T10:00:00Z",
        "source": "session:a",
        "quote": "User said: 'I cycle to work'",
        "context_window": "msg_id:1",
    },
    {
        "ts": "2026-03-01T10:01:00Z",
        "source": "session:a",
        "quote": "User said: 'no dairy for me'",
        "context_window": "msg_id:2",
    },
]


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "raw-facts.jsonl", QUOTES)
    write(tmp_path / "observations.md", "- Ines cycles to work\n- Ines takes no dairy\n")
    return tmp_path


def believe(folder, ref, evidence=()):
    node = {"node": "fit", "inferred": "She is fit", "evidence": list(evidence), "tier1_refs": [ref]}
    write(folder / "neural-graph/beliefs.json", node)


def broken(folder):
    return [(f.severity, f.message) for f in Workspace(folder).check().findings if f.rule == "broken-ref"]


def support(folder):
    return [(step.trace.memory.text, step.method, step.note) for step in Workspace(folder).trace("is fit").steps]


def test_a_sound_reference_is_a_declared_link_and_no_finding(folder):
    believe(folder, "observations.md#line-1", ["cycles to work"])
    assert broken(folder) == []
    assert support(folder) == [("Ines cycles to work", "declared", None)]


def test_a_drifted_reference_is_re_anchored_by_its_evidence(folder):
    believe(folder, "observations.md#line-2", ["cycles to work"])
    message = "The reference to observations.md#line-2 has drifted: the line it means is now observations.md:1."
    assert broken(folder) == [("low", message)]
    assert support(folder) == [("Ines cycles to work", "declared", "re-anchored")]


def test_a_drifted_reference_is_re_anchored_by_history(folder):
    believe(folder, "observations.md#line-1")
    assert broken(folder) == []
    write(folder / "observations.md", "- Ines has a cat\n- Ines cycles to work\n- Ines takes no dairy\n")
    assert "has drifted" in broken(folder)[0][1]
    assert support(folder) == [("Ines cycles to work", "declared", "re-anchored")]


def test_a_reference_does_not_pass_to_the_line_that_took_a_removed_ones_place(folder):
    believe(folder, "observations.md#line-1")
    broken(folder)
    write(folder / "observations.md", "- Ines takes no dairy\n")
    assert "was removed" in broken(folder)[0][1]
    assert support(folder) == []


@pytest.mark.parametrize(
    ("ref", "cause"),
    [
        ("observations.md#line-40", "nothing stands on that line"),
        ("gone.md#line-1", "no such file"),
        ("nobody", "no belief"),
    ],
)
def test_a_reference_that_leads_nowhere(folder, ref, cause):
    believe(folder, ref)
    [(severity, message)] = broken(folder)
    assert (severity, cause in message) == ("medium", True)


def test_a_cited_quote_about_something_else_is_not_trusted(folder):
    write(folder / "observations.md", "- Ines cycles to work\n  - [src: session:a | tier0_ref: msg_id:2]\n")
    assert "about something else" in broken(folder)[0][1]
    assert Workspace(folder).trace("cycles").steps[0].quote.text == "I cycle to work"


def test_a_session_that_is_gone_is_no_broken_reference(folder):
    write(folder / "observations.md", "- Ines plays chess\n  - [src: session:z | tier0_ref: msg_id:9]\n")
    assert broken(folder) == []


def test_beliefs_that_rest_on_each_other_are_circular(folder):
    nodes = [{"node": a, "inferred": f"Belief {a}", "tier1_refs": [b]} for a, b in ("xy", "yx")]
    write(folder / "neural-graph/beliefs.json", nodes)
    assert ["is circular" in message for _, message in broken(folder)] == [True]
