"""Stand-ins on loopback for the servers that run language models."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Response(NamedTuple):
    status: int
    body: object = ""
    headers: tuple = ()


HANG_UP = Response(0)


class ChatServer(ThreadingHTTPServer):
    """`script` takes a prompt's last line, and gives a text, a text with the reason for stopping, or a `Response`."""

    def __init__(self, script, kind="openai", models=("tiny",)):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.kind = script, kind
        self.models = {name: {} for name in models}
        """Each with what its entry in the server's list has besides the name."""
        self.usage, self.props = {}, {}
        self.requests, self.chats = [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    @property
    def sources(self):
        return [chat["messages"][-1]["content"].splitlines()[-1] for chat in self.chats]

    def respond(self, path, body):
        if path == ("/api/chat" if self.kind == "ollama" else "/v1/chat/completions"):
            self.chats.append(body)
            return self._chat(self.script(body["messages"][-1]["content"].splitlines()[-1]), body)
        listed = [{"id": name, "owned_by": self.kind, **entry} for name, entry in self.models.items()]
        tags = [{"name": name, "digest": name, **entry} for name, entry in self.models.items()]
        own = {
            "ollama": {"/api/version": {"version": "0.24.0"}, "/api/tags": {"models": tags}, "/api/show": self.props},
            "llamacpp": {"/props": self.props},
            "lmstudio": {"/api/v0/models": {"data": listed}},
        }
        routes = {"/v1/models": {"data": listed}, **own.get(self.kind, {})}
        if path in routes:
            return Response(200, routes[path])
        return Response(200 if self.kind == "lmstudio" else 404, {"error": "Unexpected endpoint"})

    def _chat(self, answer, body):
        if isinstance(answer, Response):
            return answer
        text, reason = (answer, "stop") if isinstance(answer, str) else answer
        for stop in body.get("options", body).get("stop", ()):
            text, reason = (text.partition(stop)[0], "stop") if stop in text else (text, reason)
        message = {"role": "assistant", "content": text}
        if self.kind == "ollama":
            return Response(200, {"message": message, "done": True, "done_reason": reason, **self.usage})
        return Response(200, {"choices": [{"message": message, "finish_reason": reason}], "usage": self.usage})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, dict(self.headers)))
        status, body, headers = self.server.respond(self.path, json.loads(sent) if sent else None)
        if status:
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
