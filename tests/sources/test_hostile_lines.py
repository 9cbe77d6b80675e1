"""Each line took minutes or hours in a pattern that backtracked, so a relapse shows as a run that never ends."""

import json

import pytest

from memaudit.audit.sources.contract import Reading, SourceFile
from memaudit.audit.sources.file_writes import file_writes
from memaudit.audit.sources.registry import Readers
from support import write


def megabyte_of(unit):
    return unit * (1_000_000 // len(unit))


def read(location, content):
    reader = next(r for r in Readers.installed().readers if r.claims(SourceFile(write(location, content), "")))
    reader.read(SourceFile(location, location.name), reading := Reading())
    return reading


@pytest.mark.parametrize("unit", [" ", "a", "`", "<!-- dc:", "[score=", ".md"])
def test_markdown(tmp_path, unit):
    line = megabyte_of(unit)
    text = f"---\na: {'[' * 100_000}\n---\n---{line}x\n{line}x\n- a{line}x [src: {line}]\n\n- Last"
    assert read(tmp_path / "notes.md", text.encode()).memories[-1].text == "Last"


@pytest.mark.parametrize("unit", ["\n", " (untrusted", "id:", "<<<EXTERNAL_UNTRUSTED_CONTENT"])
def test_openclaw_messages(tmp_path, unit):
    texts = [f"[Telegram {megabyte_of(unit)}x", f"[Telegram A 2026-01-02] a{megabyte_of(unit)}x"]
    records = [{"type": "message", "message": {"role": "user", "content": text}} for text in texts]
    assert len(read(tmp_path / "s.jsonl", records).turns) == 2


def test_claude_code_prompts(tmp_path):
    record = {
        "type": "user",
        "sessionId": "s",
        "message": {"content": "<command-name>" + megabyte_of("<command-args>")},
    }
    assert read(tmp_path / "s.jsonl", [record]).problem is None


def test_graph_fields(tmp_path):
    node = {"node": "a", "inferred": "Tea", "confidence": megabyte_of("1") + "x", "refs": [megabyte_of("a.")]}
    reading = read(tmp_path / "g.json", json.dumps(node).encode())
    assert (reading.memories[0].text, len(reading.problem)) == ("Tea", 309)


@pytest.mark.parametrize("unit", ["a", "<<a\n", "a=$a$a-;", "cd a;"])
def test_shell_commands(unit):
    assert file_writes("exec", {"command": f"echo Tea > a.md; {megabyte_of(unit)}"}, "")[0].text == "Tea"
