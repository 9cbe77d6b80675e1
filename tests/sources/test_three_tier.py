import json

import pytest

from support import write

A, B = {"node": "a", "inferred": "Likes tea"}, {"node": "b", "inferred": "Sleeps late"}
EDGE = {"source": "a", "target": "b", "relation": "supports"}
FACTS = [
    {"ts": "2026-03-04", "source": " session:s ", "quote": "The user said: 'Tea'"},
    {"ts": "2026-03-04", "source": "session:s", "quote": "Agent said: “Fine”"},
]
LINES = [json.dumps(fact) for fact in FACTS]
PROBLEMS = "SELECT problem FROM sources WHERE problem NOTNULL"


def test_both_forms_of_observations(unpack, ask):
    assert ask("SELECT ts::TEXT, confidence, text FROM observations ORDER BY line", unpack("three-tier")) == [
        ("2026-03-04 00:00:00", 0.9, "Mira wants her summary at 9am"),
        ("2026-03-04 00:00:00", 0.9, "Health details stay out of memory"),
        ("2026-03-04 14:30:00", None, "Kiln Supply stoneware is 18 EUR per 10 kg"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "edges"),
    [
        ("g.json", [A, B], 0),
        ("g.json", {"a": A, "b": B}, 0),
        ("g.json", {"nodes": [A, B], "edges": [EDGE]}, 1),
        ("g.json", {"nodes": {"a": {"inferred": "Likes tea"}, "b": B}, "edges": [EDGE]}, 1),
        ("g.json", [{**A, "edges": [{"target": "b"}]}, B], 1),
        ("g.json", f"```json\n{json.dumps([A, B])}\n```", 0),
        ("g.json", "[{inferred: 'Likes tea'}, {inferred: 'Sleeps late'},] // by hand", 0),
        ("g.jsonl", [A, B, EDGE], 1),
    ],
)
def test_graph_shapes(tmp_path, ask, name, content, edges):
    write(tmp_path / "neural-graph" / name, content)
    assert ask("SELECT text FROM beliefs ORDER BY 1") == ["Likes tea", "Sleeps late"]
    assert ask("SELECT count(*) FROM edges") == [edges]
    assert ask(PROBLEMS) == []


def test_a_belief_that_another_quotes_keeps_its_own_line(tmp_path, ask):
    write(tmp_path / "neural-graph/g.json", [{**A, "evidence": ["Sleeps late"], "importance": 8}, B])
    assert ask("SELECT line, importance FROM beliefs ORDER BY line") == [(4, 0.8), (12, None)]


def test_an_unclear_date_is_not_guessed(tmp_path, ask):
    write(tmp_path / "neural-graph/g.json", {**A, "last_validated": "04/03/2026"})
    assert ask(PROBLEMS) == ["line 3: the date '04/03/2026' is unclear; write it as YYYY-MM-DD"]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(LINES),
        ",\n".join(LINES),
        "\n".join(f"{line[:-1]},}}" for line in LINES),
        "\n".join(["```jsonl", *LINES, "```"]),
        "\n".join(json.dumps(fact, indent=2) for fact in FACTS),
        json.dumps(FACTS, indent=2),
    ],
    ids=["lines", "commas between", "commas inside", "fenced", "indented", "array"],
)
def test_raw_facts_as_models_write_them(tmp_path, ask, text):
    write(tmp_path / "raw-facts.jsonl", text)
    assert ask("SELECT session, speaker_kind, text FROM quotes ORDER BY line") == [
        ("s", "owner", "Tea"),
        ("s", "agent", "Fine"),
    ]
    assert ask(PROBLEMS) == []
