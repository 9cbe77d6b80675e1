from datetime import UTC, datetime

import pytest

from memaudit.audit.sources.file_writes import file_writes

WITNESSED = "SELECT DISTINCT m.text FROM memories m JOIN links ON memory_id = id WHERE method = 'witnessed'"
COMMANDS = [
    ("cat >> a.md <<'EOF'\n- It's > 5\nEOF", [("a.md", "append", "- It's > 5")]),
    ("cat <<EOF | tee -a a.md >/dev/null\n- Tea\nEOF", [("a.md", "append", "- Tea")]),
    ("# don't forget\necho '- Tea' >> a.md 2>&1", [("a.md", "append", "- Tea")]),
    ("echo '>' Tea > a.md", [("a.md", "replace", "> Tea")]),
    ("echo \"$(cat <<'EOF'\n- Tea\nEOF\n)\" >> a.md", [("a.md", "append", "- Tea")]),
    ("printf -- '- %s\\n' Tea Milk >> a.md", [("a.md", "append", "- Tea\n- Milk\n")]),
    ("F=a.md; cd memory && echo 'Is $F' >> \"$F\"", [("memory/a.md", "append", "Is $F")]),
    ("echo Tea >> memory/$(date +%Y-%m-%d).md", [("memory/2026-03-02.md", "append", "Tea")]),
    ('DAY=$(date "+%F"); echo Tea >> "${DAY}.md"', [("2026-03-02.md", "append", "Tea")]),
    ("sed -i 's/8am/9am/' a.md", [("a.md", "edit", "9am")]),
    ("mv /tmp/a.md memory", [("memory/a.md", "move", "")]),
    ("echo A > b.md; note T >> a.md", [("b.md", "replace", "A"), ("a.md", "script", "echo A > b.md; note T >> a.md")]),
    ("grep '>' a.md 2>/dev/null", []),
]


@pytest.mark.parametrize(("command", "expected"), COMMANDS)
def test_what_a_shell_command_writes(command, expected):
    writes = file_writes("exec", {"command": command}, "", when=datetime(2026, 3, 2, tzinfo=UTC))
    assert [(write.path, write.mode, write.text) for write in writes] == expected


CALLS = {
    "write": [("write", {"file_path": "C:\\Users\\ines\\ws\\MEMORY.md", "content": "- Ines drinks tea."})],
    "edits": [("edit", {"path": "MEMORY.md", "edits": [{"oldText": "- X", "newText": "- Ines drinks tea."}]})],
    "patch": [("apply_patch", {"input": "*** Begin Patch\n*** Update File: MEMORY.md\n@@\n+- Ines drinks tea.\n"})],
    "script": [("exec", {"command": "python -c \"open('MEMORY.md', 'a').write('- Ines drinks tea.')\""})],
    "write, then move": [
        ("write", {"path": "/tmp/new", "content": "- Ines drinks tea."}),
        ("exec", {"command": "mv /tmp/new MEMORY.md"}),
    ],
}


@pytest.mark.parametrize("failed", [False, True])
@pytest.mark.parametrize("calls", CALLS.values(), ids=CALLS)
def test_only_a_call_that_worked_is_a_witness(agent, ask, calls, failed):
    agent.file("MEMORY.md", "- Ines drinks tea.")
    chat = agent.chat().owner("I drink tea.")
    for tool, arguments in calls:
        chat.tool(tool, arguments, failed=failed)
    assert ask(WITNESSED, agent.root) == ([] if failed else ["Ines drinks tea."])


def test_a_write_in_a_memory_flush_appends(agent, ask):
    agent.file("MEMORY.md", "- Ines cycles.\n")
    chat = agent.chat().owner("I drink tea.").notes("Ines drinks tea.").owner("Pre-compaction memory flush.")
    chat.tool("write", {"path": "MEMORY.md", "content": "- Ines cycles."}, "Appended content to MEMORY.md.")
    assert "Ines drinks tea." in ask(WITNESSED, agent.root)
