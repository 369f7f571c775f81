"""A real HTTP server on loopback, which answers from a table and misbehaves on request."""

import json
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    # Send half of the body, then hang up.
    cut: bool = False
    # Without a length, the reply ends when the connection does.
    framed: bool = True


@dataclass
class Request:
    time: float
    path: str
    query: dict
    headers: dict


def as_json(value, status=200):
    return Reply(json.dumps(value), status, {"Content-Type": "application/json"})


class Server(ThreadingHTTPServer):
    """`pages` maps a path to a reply or to a function of the request. `faults` come first, once."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.faults, self.log = {}, defaultdict(list), []
        self.latency = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that hangs up is part of the tests."""

    def asked(self, part=""):
        """The paths requested so far that contain `part`."""
        return [request.path for request in self.log if part in request.path]

    def answer(self, request):
        self.log.append(request)
        faults = self.faults.get(request.path)
        reply = faults.pop(0) if faults else self.pages.get(request.path, Reply("Not here", 404))
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        request = Request(time.monotonic(), unquote(url.path), query, dict(self.headers))
        reply = self.server.answer(request)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        time.sleep(reply.delay + self.server.latency)
        self.close_connection = reply.cut or not reply.framed
        with suppress(OSError):
            self.send_response(reply.status)
            length = {"Content-Length": len(body)} if reply.framed else {}
            for name, value in (length | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if reply.cut else body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
