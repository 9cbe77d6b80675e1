import pytest

from support import write

LOADED = "SELECT text FROM memories WHERE autoloaded AND text NOT LIKE '@%' ORDER BY 1"


def root_with_session(home, cwd="/home/tomas/code/app", project="-app", session="s"):
    record = {"type": "user", "sessionId": "s", "cwd": cwd, "message": {"content": "Hi"}}
    return write(home / f".claude/projects/{project}/{session}.jsonl", [record]).parents[2]


def test_the_sample_project(unpack, ask):
    assert ask("SELECT text FROM beliefs WHERE path LIKE '../%' ORDER BY path, line", unpack("claude-code")) == [
        "Release on Fridays.",
        "Unit conventions: @docs/units.md",
        "`@docs/old.md` is only mentioned here, not imported.",
        "Heights are metres above chart datum.",
    ]


def test_the_whole_family(tmp_path, ask):
    files = {
        ".claude/CLAUDE.md": "- User\n- @STYLE.md",
        ".claude/STYLE.md": "Imported",
        ".claude/rules/all.md": "Rule",
        ".claude/rules/python.md": "---\npaths: ['*.py']\n---\nOn demand",
        "code/CLAUDE.local.md": "Above",
        "code/app/CLAUDE.local.md": "Local",
        "code/app/.claude/CLAUDE.md": "Project",
        "code/app/docs.md": "Not memory",
    }
    for path, text in files.items():
        write(tmp_path / path, text)
    assert ask(LOADED, root_with_session(tmp_path)) == ["Above", "Imported", "Local", "Project", "Rule", "User"]


def test_imports_stop_after_four_hops(tmp_path, ask):
    write(tmp_path / ".claude/CLAUDE.md", "@~/1.md")
    for hop in range(1, 6):
        write(tmp_path / f"{hop}.md", f"- Hop {hop}\n- @{hop + 1}.md")
    assert ask(LOADED, root_with_session(tmp_path)) == ["Hop 1", "Hop 2", "Hop 3", "Hop 4"]


def test_an_import_cannot_reach_credentials(tmp_path, ask):
    write(tmp_path / ".claude/CLAUDE.md", "@~/secrets/bank.txt")
    write(tmp_path / "secrets/bank.txt", "PIN")
    assert ask(LOADED, root_with_session(tmp_path)) == []


@pytest.mark.parametrize("cwd", ["/home/tomas", "C:\\Users\\tomas"])
def test_in_a_copy_the_home_folder_is_the_one_around_it(tmp_path, ask, cwd):
    write(tmp_path / "CLAUDE.md", "Home")
    assert ask(LOADED, root_with_session(tmp_path, cwd)) == ["Home"]


def test_a_project_folder_with_a_name_of_its_own(tmp_path, ask):
    root = root_with_session(tmp_path, project="app", session="355b1bbf-c967-45cd-ae8f-4a2708fda310")
    write(root / "plans/draft.md", "Not memory")
    assert ask("SELECT text FROM memories", root) == []


def test_a_code_project_with_a_linked_file_and_an_import_from_home(tmp_path, home, ask):
    (tmp_path / ".git").mkdir()
    (tmp_path / "CLAUDE.md").symlink_to(write(tmp_path / "AGENTS.md", "- Linked\n- @~/.claude/mine.md"))
    write(home / ".claude/mine.md", "Mine")
    assert ask(LOADED) == ["Linked", "Mine"]
