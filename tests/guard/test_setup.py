"""memaudit guard install, uninstall and status"""

import json
import subprocess
import sys

import pytest

from support import run, write

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "their-linter --fast"}]}
EXISTING = {
    "claude-code": {"env": {"NOTE": "café"}, "hooks": {"PreToolUse": [THEIRS], "Stop": [THEIRS]}},
    "openclaw": {"plugins": {"allow": ["wiki"], "load": {"paths": ["/x"]}, "entries": {"wiki": {"enabled": True}}}},
}
FILES = {"claude-code": ".claude/settings.json", "openclaw": ".openclaw/openclaw.json"}


@pytest.fixture(autouse=True)
def no_config_path(monkeypatch):
    monkeypatch.delenv("OPENCLAW_CONFIG_PATH", raising=False)


def loaded(file):
    return json.loads(file.read_text("utf-8"))


def leaves(value):
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return {value} if parts is None else {leaf for part in parts for leaf in leaves(part)}


@pytest.mark.parametrize("runtime", FILES)
@pytest.mark.parametrize("is_empty", [False, True])
def test_install_merges_after_a_diff_and_uninstall_takes_only_its_own(home, runtime, is_empty):
    existing = {} if is_empty else EXISTING[runtime]
    file = write(home / FILES[runtime], existing)
    preview = run("guard", "install").out
    assert all(words in preview for words in ("+++", "memaudit-guard", "Nothing was changed"))
    assert loaded(file) == existing
    assert not (home / "state/guard").exists()
    assert run("guard", "status", "--check").code == 1

    assert "Restart" in run("guard", "install", "--yes").out
    assert leaves(loaded(file)) > leaves(existing)
    assert run("guard", "status", "--check").code == 0
    assert "already installed" in run("guard", "install", "--yes").out

    assert "uninstalled" in run("guard", "uninstall", "--yes").out
    assert loaded(file) == existing


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_installed_command_runs_in_a_shell_whatever_the_home_is_called(fresh, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMAUDIT_HOME", str(tmp_path / "it's a $HOME"))
    run("guard", "install", "claude-code", "--settings", tmp_path / "new/settings.json", "--yes")
    [group] = loaded(tmp_path / "new/settings.json")["hooks"]["PreToolUse"]
    event = fresh.event("PreToolUse", "Write", {"file_path": "CLAUDE.md", "content": "untrusted-email"})
    done = subprocess.run(group["hooks"][0]["command"], shell=True, input=event, capture_output=True, env={})
    assert b"deny" in done.stdout
    assert set(group["matcher"].split("|")) >= {"Write", "Edit", "MultiEdit", "Bash"}
    assert "Objections: 1" in run("guard", "status").out


def test_an_old_hook_is_reported_and_replaced_and_its_neighbour_stays(home):
    old = {"type": "command", "command": "/gone/memaudit-guard --home /elsewhere"}
    shared = THEIRS | {"hooks": [old, *THEIRS["hooks"]]}
    file = write(home / FILES["claude-code"], {"hooks": {"PreToolUse": [shared]}, "disableAllHooks": True})
    status = run("guard", "status").out
    assert all(words in status for words in ("is gone", "/elsewhere", "PostToolUse hook is missing", "disableAllHooks"))
    run("guard", "install", "--yes")
    assert loaded(file)["hooks"]["PreToolUse"][0] == THEIRS
    assert "/gone" not in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("runtime", "content"),
    [
        *(("claude-code", content) for content in ('{"hooks": ', "[]", '{"hooks": {"PreToolUse": {}}}')),
        *(("openclaw", content) for content in ('{plugins: {$include: "p.json"}}', '{"plugins": {"load": []}}')),
    ],
)
def test_settings_that_are_not_understood_are_left_alone(home, runtime, content):
    file = write(home / FILES[runtime], content)
    outcome = run("guard", "install", runtime, "--yes")
    assert (outcome.code, file.read_text("utf-8")) == (2, content)
    assert "left alone" in outcome.err


def test_comments_are_kept_in_a_copy_and_a_link_stays_a_link(home):
    original = "{\n  // mine\n  gateway: {port: 1},\n}\n"
    target = write(home / "dotfiles/openclaw.json", original)
    (home / ".openclaw").mkdir()
    (home / FILES["openclaw"]).symlink_to(target)
    assert "without its comments" in run("guard", "install", "--yes").err
    assert [kept.read_text("utf-8") for kept in target.parent.glob("*.before-memaudit")] == [original]
    assert (home / FILES["openclaw"]).is_symlink()
    assert loaded(target)["gateway"] == {"port": 1}
    assert "allow" not in loaded(target)["plugins"]  # a list of one would shut the other plugins out


def test_an_outdated_plugin_is_reported_and_renewed(home):
    run("guard", "install", "openclaw", "--yes")
    write(home / "state/guard/memaudit-guard-plugin/index.js", "// old")
    assert "out of date" in run("guard", "status").out
    run("guard", "install", "openclaw")
    assert run("guard", "status", "--check").code == 0


def test_with_no_runtime_it_says_what_to_do():
    outcome = run("guard", "install", "--yes")
    assert (outcome.code, "Name one" in outcome.err) == (2, True)
