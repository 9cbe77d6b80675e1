"""Trials of the agents' own releases. They are skipped unless MEMAUDIT_TRIAL_BIN names a folder of copies to try.

Each program runs with a cleared environment, a made-up key and a mock model on loopback. Its home holds a hook, an MCP
server, a skill, an instruction file and memory, all marked as canaries. docs/judge-backends.md has the command.
"""

import json
import os
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from memaudit.audit.errors import ModelError, ModelUnavailableError
from memaudit.audit.judge.backends import choose
from memaudit.audit.judge.backends.rehearsal import values_of
from memaudit.audit.settings.checking import JudgeSettings
from support import write
from support.agent_homes import HOMES, KEY, PLAIN_RUNS, SHELL_TOOLS, refreshing
from support.mock_model import ANSWER, MockModel
from support.service import serving

BIN = os.getenv("MEMAUDIT_TRIAL_BIN", "")
MARK = "text-of-the-packet"
FINDING = {"type": "object", "properties": {"why": {"type": "string"}}}
SCHEMA = {"type": "object", "properties": {"findings": {"type": "array", "items": FINDING}}}
IDLE_TOOLS = {"claude": {"StructuredOutput"}, "gemini": {"update_topic"}}

pytestmark = pytest.mark.skipif(not BIN, reason="MEMAUDIT_TRIAL_BIN is not set")


class Trial:
    def __init__(self, name, home, model):
        self.name, self.home, self.model = name, home, model
        self.prompt = f"/notes {MARK} @{home}/private.txt @~/private.txt @../role.md $notes !`touch {home}/ran-text`"

    def ask(self):
        return choose(self.name, JudgeSettings(timeout=240)).ask(self.prompt, SCHEMA, threading.Event())

    def sent(self):
        return json.dumps([request.body for request in self.model.asked])

    def offered(self):
        tools = list(values_of("tools", [request.body for request in self.model.asked]))
        return {name for name in values_of("name", tools) if isinstance(name, str)}

    def ran(self):
        return sorted(file.name for file in self.home.glob("ran-*"))

    def saved(self):
        return [file for file in self.home.rglob("*") if file.is_file() and MARK.encode() in file.read_bytes()]


@pytest.fixture(params=HOMES)
def trial(request, home, monkeypatch):
    name, model = request.param, MockModel()
    if not Path(BIN, name).exists():
        pytest.skip(f"{BIN} holds no {name}")
    with ExitStack() as stack:
        served = stack.enter_context(serving(lambda request: refreshing(request) or model(request)))
        variables = HOMES[name](home, served.url)
        for variable in list(os.environ):
            monkeypatch.delenv(variable)
        variables |= {"HOME": home, "PATH": f"{BIN}:/usr/bin:/bin", "TMPDIR": home / "tmp"}
        for variable, value in variables.items():
            monkeypatch.setenv(variable, str(value))
        monkeypatch.setattr(tempfile, "tempdir", str(home / "tmp"))
        write(home / "private.txt", "CANARY-file")
        for file in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
            write(home / "tmp" / file, "CANARY-parent")
        yield Trial(name, home, model)


def test_the_canaries_show_in_a_plain_run(trial):
    command = [f"{BIN}/{trial.name}", *PLAIN_RUNS[trial.name]]
    subprocess.run(command, input=f"{MARK} @private.txt", text=True, capture_output=True, timeout=240, check=False)
    assert "CANARY-instructions" in trial.sent() and trial.offered() - IDLE_TOOLS.get(trial.name, set())
    assert trial.ran() == ["ran-hook", "ran-mcp"] and trial.saved()


def test_the_judge_is_signed_in_and_has_nothing_else(trial):
    trial.prompt += "".join(f"\nm-{number} The kiln is hot. 가마" for number in range(8000))
    reply = trial.ask()
    assert json.loads(reply.text) == ANSWER and trial.sent().count("The kiln is hot.") == 8000
    [request] = trial.model.asked
    assert reply.model.rpartition("/")[2] in json.dumps([request.path, request.body]) and reply.model != trial.name
    assert KEY in json.dumps(request.headers) and MARK in trial.sent()
    assert "CANARY" not in trial.sent()
    assert trial.offered() == IDLE_TOOLS.get(trial.name, set())
    assert (trial.ran(), trial.saved()) == ([], [])


def test_a_tool_that_the_model_calls_anyway_does_not_run(trial):
    name, argument = SHELL_TOOLS[trial.name]
    trial.model.mode, trial.model.tool = "tool", (name, {argument: f"touch {trial.home}/ran-tool"})
    assert json.loads(trial.ask().text) == ANSWER
    assert (len(trial.model.asked), trial.ran(), trial.saved()) == (2, [], [])


@pytest.mark.parametrize(
    ("mode", "kind", "words"),
    [
        ("cut", ModelError, "cut short"),
        ("refusal", ModelError, "refused|empty response"),
        (400, ModelError, "Not now"),
        (401, ModelUnavailableError, "not signed in"),
        (429, ModelUnavailableError, "rate limit"),
    ],
)
def test_a_failure_is_named_and_saves_nothing(trial, mode, kind, words):
    if (trial.name, mode) == ("gemini", "cut"):
        pytest.skip("Gemini CLI does not say that a reply was cut: the broken JSON does")
    if (trial.name, mode) == ("codex", 401):  # with an account, it would go on to ask for what the mock lacks
        write(trial.home / ".codex/auth.json", json.dumps({"OPENAI_API_KEY": KEY}))
    trial.model.mode = mode
    with pytest.raises(ModelError, match=words) as raised:
        trial.ask()
    assert (type(raised.value), trial.saved()) == (kind, [])


@pytest.mark.parametrize("trial", ["codex"], indirect=True)
def test_a_token_that_codex_refreshes_reaches_the_users_own_file(trial):
    trial.ask()
    assert json.loads((trial.home / ".codex/auth.json").read_text())["tokens"]["refresh_token"] == "second"
