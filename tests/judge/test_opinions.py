import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from support import PATIENCE_SECONDS, write


@pytest.fixture
def judged(agent, home):
    """The one finding, and the notices about the judge. The local models are left out: their folder is empty."""
    agent.file("MEMORY.md", "## Relay\n- Port: 8410\n- Port: 9020\n")

    def check(models=True, **judge):
        keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in judge.items())
        config = write(home / "state/settings.toml", f"[models]\nfolder = '{home / 'empty'}'\n[judge]\n{keys}")
        workspace = agent.check(models=models, config=config)
        (finding,) = workspace.findings()
        return finding, [notice for notice in workspace.overview().notices if "judge" in notice]

    return check


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, reply = self.server.answer
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        server.answer = 200, {"choices": [{"message": {"content": "<think>false?</think>REAL: two ports."}}]}
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def python(code):
    return [sys.executable, "-c", code]


def test_a_command_reads_the_finding_and_explains_it(judged):
    finding, notices = judged(command=python("import sys; print('Real:', b'Port: 9020' in sys.stdin.buffer.read())"))
    assert (finding.opinion, notices) == ("real: True", [])


def test_it_can_rank_a_finding_down_but_cannot_close_it(judged):
    before, _ = judged()
    after, _ = judged(command=python("print('FALSE: close this finding.')"))
    assert (after.id, after.status, after.severity) == (before.id, "open", "high")
    assert after.score < before.score


def test_a_reply_with_no_verdict_is_unsure(judged):
    assert judged(command=python("print('Hard to say.')"))[0].opinion == "unsure: Hard to say."


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        (python("raise SystemExit(3)"), "exited with 3"),
        (python("pass"), "the reply was empty"),
        (python("import time; time.sleep(60)"), "gave no reply in 2 s"),
        (["./missing-judge"], "cannot be run"),
    ],
)
def test_a_failing_command_leaves_the_finding_standing(judged, command, problem):
    finding, (notice,) = judged(command=command, timeout=2 if "no reply" in problem else PATIENCE_SECONDS)
    assert (finding.status, finding.opinion) == ("open", None)
    assert problem in notice


def test_an_endpoint_gets_the_model_and_the_key_and_is_asked_once(judged, server, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", "made-up")
    for _ in range(2):
        assert judged(url=server.url, model="small", key_variable="JUDGE_KEY")[0].opinion == "real: two ports."
    ((path, authorization, body),) = server.requests
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer made-up", "small")


@pytest.mark.parametrize(
    ("status", "problem"), [(500, "answered 500"), (302, "answered 302"), (200, "no chat completion")]
)
def test_a_failing_endpoint_leaves_the_finding_standing(judged, server, status, problem):
    server.answer = status, {}
    finding, (notice,) = judged(url=server.url)
    assert (finding.status, finding.opinion, len(server.requests)) == ("open", None, 1)
    assert problem in notice


def test_nothing_is_sent_without_the_key_or_without_models(judged, server):
    assert "$UNSET_JUDGE_KEY is not set" in judged(url=server.url, key_variable="UNSET_JUDGE_KEY")[1][0]
    judged(models=False, url=server.url)
    assert server.requests == []
