"""A JSON service on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: object


@dataclass
class Reply:
    content: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Served:
    url: str
    requests: list


@contextmanager
def serving(answer):
    """`answer` turns a Request into a Reply, or into the content of one."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = Request(
                self.command, url.path, dict(parse_qsl(url.query)), dict(self.headers), json.loads(body or "null")
            )
            requests.append(request)
            reply = answer(request)
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            data = reply.content if isinstance(reply.content, bytes) else json.dumps(reply.content).encode()
            with suppress(OSError):  # the client may have given up
                self.send_response(reply.status)
                for name, value in ({"Content-Length": len(data)} | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

        do_GET = do_POST = do_PUT = do_DELETE = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Served(f"http://127.0.0.1:{server.server_port}", requests)
        finally:
            server.shutdown()
