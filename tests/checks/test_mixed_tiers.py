from support import write


def test_quotes_and_inferences_among_observations(tmp_path, findings_in):
    write(tmp_path / "observations.md", "- User said: 'I cycle'\n- She is probably fit\n- The kiln is electric\n")
    assert sorted(findings_in(tmp_path, "mixed-tiers")) == [
        ("low", "observations.md is meant for observations, but holds 1 inference."),
        ("low", "observations.md is meant for observations, but holds 1 verbatim quote."),
    ]


def test_a_models_words_among_quotes(tmp_path, findings_in):
    quotes = ["User said: 'I will probably cycle'", "This suggests that she is fit"]
    write(tmp_path / "raw-facts.jsonl", [{"ts": "2026-03-01T10:00:00Z", "quote": quote} for quote in quotes])
    assert findings_in(tmp_path, "mixed-tiers") == [
        ("medium", "raw-facts.jsonl is meant for verbatim quotes, but holds 1 entry in a model's own words.")
    ]
