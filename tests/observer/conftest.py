import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support import PATIENCE_SECONDS, write


class Endpoint:
    """An OpenAI-compatible server on loopback. A model is a reply, or a function of the request's handler."""

    def __init__(self, settings_file):
        self.models, self.requests, self.closing = {}, [], threading.Event()
        self._settings_file = settings_file
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.prompt = body["messages"][0]["content"]
                endpoint.requests.append((body["model"], self.prompt))
                model = endpoint.models[body["model"]]
                reply = model(self) if callable(model) else model
                if reply is not None:
                    self.send(200, json.dumps({"choices": [{"message": {"content": reply}}]}))

            def send(self, status, body=""):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def chain(self, settings="", timeouts=None, **models):
        self.models = models
        tables = (
            f'[[observer.models]]\nurl = "{self.url}"\nmodel = "{name}"\n'
            f"timeout = {(timeouts or {}).get(name, PATIENCE_SECONDS)}\n"
            for name in models
        )
        write(self._settings_file, f"[models]\nenabled = false\n[observer]\n{settings}\n{''.join(tables)}")

    @staticmethod
    def parrot(request):
        """A model that notes every message word for word."""
        return "\n".join(re.findall(r"^\[\d+\] .+", request.prompt.rpartition("Messages:")[2], re.MULTILINE))

    @property
    def sent(self):
        return "\n".join(prompt for _, prompt in self.requests)


@pytest.fixture
def endpoint(home):
    served = Endpoint(home / "state/settings.toml")
    yield served
    served.closing.set()
    served.server.shutdown()
    served.server.server_close()
