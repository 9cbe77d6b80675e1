import pytest

from support import run

CONTRACT = {
    "quotes": "id session ts speaker speaker_kind text path line",
    "memories": "id tier scope text context path line end_line ts standing autoloaded confidence current_confidence "
    "provenance state corrected_text",
    "observations": "id tier text",
    "beliefs": "id tier text",
    "links": "memory_id target_id target_tier method score rank",
    "traces": "memory_id quote_id method score rank",
    "findings": "id rule severity score status message",
    "finding_memories": "finding_id memory_id",
    "finding_quotes": "finding_id quote_id",
    "edges": "source_id target_id relation",
    "memory_versions": "memory_id version ts text actor",
    "trail": "seq ts actor action target_id why before after",
    "runs": "id started as_of models complete",
    "sources": "path format records skipped problem",
}


@pytest.fixture
def sql(agent):
    agent.file("MEMORY.md", "- =HYPERLINK(1) \x1b[2J [/bold] a|b\n")
    return lambda query, *flags: run("sql", query, "-w", agent.folder, *flags)


def test_every_view_has_its_columns(sql):
    for view, columns in CONTRACT.items():
        described = {row["column_name"] for row in sql(f"DESCRIBE {view}", "--format", "json").json}
        assert set(columns.split()) <= described, view


def test_json_is_one_array_of_objects_with_times_in_utc(sql):
    rows = sql("SELECT 1.5 AS n, TIMESTAMPTZ '2026-03-02 10:00+02' AS ts, NULL AS nothing", "--format", "json").json
    assert rows == [{"n": 1.5, "ts": "2026-03-02T08:00:00Z", "nothing": None}]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("table", "=HYPERLINK(1) <U+001B>[2J [/bold] a|b"),
        ("csv", "'=HYPERLINK(1) <U+001B>[2J [/bold] a|b"),
        ("markdown", r"| =HYPERLINK(1) \<U+001B\>\[2J \[/bold\] a\|b |"),
        ("json", r'"=HYPERLINK(1) \u001b[2J [/bold] a|b"'),
    ],
)
def test_hostile_text_stays_text(sql, output, expected):
    assert expected in sql("SELECT text FROM memories", "--format", output).out


def test_nothing_but_one_select_runs_and_no_file_is_reached(sql, home):
    private, copy = home / "private.txt", home / "copy.csv"
    private.write_text("private")
    for query in (
        "DELETE FROM trail",
        "SELECT 1; SELECT 2",
        "SET enable_external_access = true",
        f"COPY memories TO '{copy}'",
        f"ATTACH '{copy}'",
        f"FROM read_text('{private}')",
        f"FROM glob('{home}/*')",
        "SELECT nonsense",
    ):
        outcome = sql(query)
        assert (outcome.code, outcome.out, outcome.err[:6]) == (2, "", "error:"), query
        assert "Traceback" not in outcome.err
    assert not copy.exists()
