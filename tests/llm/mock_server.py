"""A scripted OpenAI-compatible server on 127.0.0.1, for faults that a real one does not show."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def says(content, finish="stop", usage=None, **message):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    return Response({"choices": [choice], "usage": usage or {"total_tokens": 100}})


def plays(card, reason="It came to mind."):
    return says({"card": card, "reason": reason})


def fails(status, message="It went wrong.", headers=None, **error):
    return Response({"error": {"message": message, **error}}, status, headers or {})


class MockServer(ThreadingHTTPServer):
    """`script` holds responses, or functions of the request. The last one repeats."""

    request_queue_size = 64

    def __init__(self, listening=True):
        super().__init__(("127.0.0.1", 0), _Handler, bind_and_activate=listening)
        if not listening:
            self.server_bind()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = [plays("purple")]
        self.models = Response({"data": [{"id": "mock"}]})
        self.requests = []
        self.headers = []
        self.released = threading.Event()
        self._lock = threading.Lock()

    def held(self, response):
        """A step that answers only once `released` is set."""
        return lambda request: self.released.wait() and response

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return step(request) if callable(step) else step

    @property
    def question(self):
        return self.requests[-1]["messages"][-1]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(self.server.models)

    def do_POST(self):
        self._send(
            self.server.respond(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        )

    def _send(self, response):
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        is_text = isinstance(response.body, str)
        body = (response.body if is_text else json.dumps(response.body)).encode()
        kind = "text/html" if is_text else "application/json"
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in {"content-type": kind, **response.headers}.items():
                self.send_header(name, value)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *args):
        pass
