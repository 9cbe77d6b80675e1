import json
import sys
import threading

import pytest

from memaudit.audit.judge.backends import choose
from memaudit.audit.settings.checking import JudgeSettings
from support import write

FAKE = """
import json, os, pathlib, sys, time, tomllib, urllib.request
here = pathlib.Path(__file__).parent
script = json.loads((here / "script.json").read_text())
arguments = sys.argv[1:]
if arguments and arguments[0] in script["inquiries"]:
    print(script["inquiries"][arguments[0]])
    sys.exit()
prompt, scratch = sys.stdin.buffer.read().decode(), pathlib.Path.cwd().parent
if prompt == "This is a rehearsal.":
    settings = tomllib.loads((scratch / "codex/config.toml").read_text())
    url = settings["model_providers"]["rehearsal"]["base_url"]
    urllib.request.urlopen(url, json.dumps(script["rehearsal"]).encode())
files = {str(file.relative_to(scratch)): file.read_text() for file in scratch.rglob("*") if file.is_file()}
seen = {"arguments": arguments, "prompt": prompt, "folder": os.getcwd(), "files": files, "variables": dict(os.environ)}
(here / "seen.json").write_text(json.dumps(seen))
for name, text in script["replaces"].items():
    (scratch / "new").write_text(text)
    (scratch / "new").replace(scratch / name)
time.sleep(script["sleep"])
print("A notice.", *map(json.dumps, script["events"]), sep="\\n")
sys.exit(script["code"])
"""
CATALOGUE = {"models": [{"slug": "big", "tool_mode": "code_mode_only", "shell_type": "unified_exec"}]}
RESOLVED = {"agent": {"memaudit": {"permission": {"*": "deny"}}}, "share": "disabled"}
INQUIRIES = {
    "claude": {"--version": "2.1.358 (Claude Code)"},
    "codex": {
        "--version": "codex-cli 0.177.3",
        "features": "shell_tool  stable  true\nnext_years_tool  under development  true\nsteer  removed  true",
        "debug": json.dumps(CATALOGUE),
    },
    "gemini": {"--version": "0.72.0"},
    "opencode": {"--version": "1.19.5", "debug": json.dumps(RESOLVED)},
}


class Programs:
    """A PATH that holds only fakes, which print the events that they are given and note how they were run."""

    def __init__(self, folder):
        self.folder, self.cancel = folder, threading.Event()

    def install(self, name, events=(), inquiries=None, **script):
        write(self.folder / name, f"#!{sys.executable} -S{FAKE}").chmod(0o755)
        usual = {"code": 0, "sleep": 0, "replaces": {}, "rehearsal": {"model": "big", "tools": []}}
        given = {"events": list(events), "inquiries": INQUIRIES.get(name, {}) | (inquiries or {})}
        write(self.folder / "script.json", json.dumps(usual | script | given))

    def ask(self, name, prompt="Read this.", **settings):
        return choose(name, JudgeSettings(**settings)).ask(prompt, {"type": "object", "properties": {}}, self.cancel)

    @property
    def was_asked(self):
        return (self.folder / "seen.json").exists()

    @property
    def seen(self):
        return json.loads((self.folder / "seen.json").read_text())


@pytest.fixture
def programs(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home / "bin"))
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "GEMINI_CLI_HOME", "OPENCODE_CONFIG"):
        monkeypatch.delenv(name, raising=False)
    write(home / ".config/opencode/opencode.jsonc", '{"model": "acme/big", /* mine */ "mcp": {"mail": {}}}')
    return Programs(home / "bin")
