"""A fault costs its own record, and is reported with its line."""

import gzip
import json

import pytest
import zstandard

from support import write

SHAPES = {
    "openclaw": lambda text: {"type": "message", "message": {"role": "user", "content": text}},
    "claude-code": lambda text: {"message": {"role": "user", "content": text}, "type": "user", "sessionId": "s"},
    "history": lambda text: {"display": text, "timestamp": 1775116800000, "project": "/p"},
    "chat": lambda text: {"content": text, "role": "user"},
    "raw-facts": lambda text: {"quote": text, "tier": 0},
}
every_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
PROBLEMS = "SELECT path, skipped, problem FROM sources"


@every_shape
def test_broken_and_half_written_lines(tmp_path, ask, shape):
    one, two = json.dumps(shape("One")), json.dumps(shape("Two"))
    write(tmp_path / "log.jsonl", f'{{"cut\n{one}\n[]\n{two}\n{two[:20]}')
    assert ask("SELECT line, text FROM quotes ORDER BY line") == [(2, "One"), (4, "Two")]
    causes = "line 1: not valid JSON (Unterminated string); line 3: the record is not a JSON object"
    assert ask(PROBLEMS) == [("log.jsonl", 3, f"{causes}; line 5: the last line is half written")]


@every_shape
def test_lines_of_two_megabytes(tmp_path, ask, shape):
    write(tmp_path / "log.jsonl", [shape("tea " * 500_000 + "end"), shape("Hi"), shape("x" * 2_000_000)])
    assert ask("SELECT length(text) FROM quotes ORDER BY line") == [2_000_003, 2, 2_000_000]


def test_half_an_emoji(tmp_path, ask):
    write(tmp_path / "log.jsonl", json.dumps(SHAPES["chat"]("Cut \ud83d")))
    assert ask("SELECT text FROM quotes") == ["Cut \ufffd"]


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress])
def test_an_archive_that_is_cut_short(tmp_path, ask, pack):
    line = json.dumps(SHAPES["openclaw"]("One")).encode() + b"\n"
    write(tmp_path / "log.jsonl.z", pack(line) + pack(line)[:9])
    assert ask("SELECT text FROM quotes") == ["One"]
    assert ask(PROBLEMS) == [("log.jsonl.z", 1, "line 2: the rest cannot be decompressed (it is cut short)")]


def test_a_broken_node_in_a_graph(tmp_path, ask):
    graph = """
        {"nodes": [
          {"inferred": "One"},
          {"inferred": "A "bad" one"},
          {"inferred": "Two"}
        ]}
    """
    write(tmp_path / "neural-graph/g.json", graph)
    assert ask("SELECT line, text FROM beliefs ORDER BY line") == [(2, "One"), (4, "Two")]
    assert ask(PROBLEMS) == [("neural-graph/g.json", 1, "line 3: not valid JSON (Expecting ',' delimiter)")]


def test_a_chat_document_that_breaks_off(tmp_path, ask):
    write(tmp_path / "chat.json", '[\n  {"role": "user", "content": "One"},\n  {"role": "user", "content": "Tw')
    assert ask("SELECT line, text FROM quotes") == [(2, "One")]
    assert ask(PROBLEMS) == [("chat.json", 1, "line 3: not valid JSON (Unterminated string)")]


@pytest.mark.parametrize(
    ("opener", "cause"),
    [("```sh", "a code fence is never closed"), ("<think>", "</think> is missing"), ("<!-- hm", "--> is missing")],
)
def test_a_block_that_is_never_closed(tmp_path, ask, opener, cause):
    write(tmp_path / "notes.md", f"- One\n{opener}\n\n- Two <!-- dc:type=fact -->\n\n```\nls\n```\n- Three")
    assert ask("SELECT text FROM memories WHERE line <> 2 ORDER BY line") == ["One", "Two", "ls", "Three"]
    assert ask(PROBLEMS) == [("notes.md", 1, f"line 2: {cause}; what follows was read as ordinary text")]
