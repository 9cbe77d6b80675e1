import pytest

from support import tree_bytes, write


@pytest.mark.parametrize(
    "name", ["clawdbot-2026.1", "jsonl-2026.3", "sqlite-2026.9", "claude-code", "total-recall", "three-tier"]
)
def test_every_file_is_listed_and_none_is_touched(unpack, ask, tmp_path, name):
    root = unpack(name)
    before = tree_bytes(tmp_path)
    assert ask("SELECT path FROM sources WHERE path NOT LIKE '../%' ORDER BY 1", root) == sorted(tree_bytes(root))
    assert ask("SELECT problem FROM sources WHERE problem NOTNULL", root) == []
    assert tree_bytes(tmp_path) == before


@pytest.mark.parametrize(
    "path", ["credentials", "agents/main/agent/auth-profiles.json", "workspace/.env", "workspace/token.json"]
)
def test_credentials_are_never_read(agent, ask, path):
    agent.file("MEMORY.md", "- Tea")
    write(agent.root / path, {"role": "user", "content": "sk-123"})
    assert ask("SELECT path FROM sources WHERE note = 'credentials are never read'", agent.root) == [path]


def test_what_is_left_out_has_a_reason(agent, ask, tmp_path):
    for path in ("MEMORY.md", "README.md", "node_modules/a.md", "photo.png"):
        agent.file(path, "- Tea")
    agent.file("odd.jsonl", [{"a": 1}])
    (agent.folder / "bank.md").symlink_to(write(tmp_path / "secrets/bank.md", "PIN"))
    (agent.folder / "loop.md").symlink_to("loop.md")
    query = "SELECT path, coalesce(problem, note) FROM sources WHERE NOT records AND path NOT LIKE '../%' ORDER BY 1"
    assert ask(query, agent.folder) == [
        ("README.md", "project documentation, not memory"),
        ("bank.md", "credentials are never read"),
        ("loop.md", "the link leads nowhere"),
        ("node_modules", "code, not memory"),
        ("odd.jsonl", "no reader knows this format"),
        ("photo.png", "neither memory nor a transcript"),
    ]
