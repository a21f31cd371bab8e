"""An OpenAI-compatible server on loopback, whose answers and faults a test chooses."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockBot:
    """`answer` takes a request's body. It gives a reply, or a status and the body to send."""

    def __init__(self, answer):
        self.answer, self.requests, self.keys = answer, [], set()
        self.most_at_once = self._at_once = 0
        self._lock = threading.Lock()

    def respond(self, request, key):
        with self._lock:
            self.requests.append(request)
            self.keys.add(key)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            answer = self.answer(request)
        finally:
            with self._lock:
                self._at_once -= 1
        if isinstance(answer, tuple):
            return answer
        message = {"role": "assistant", "content": answer}
        return 200, {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}


@contextmanager
def mock_bot(answer):
    bot = MockBot(answer)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = 404, {"error": "no such path"}
            if self.path == "/v1/chat/completions":
                status, body = bot.respond(request, self.headers["Authorization"])
            is_text = isinstance(body, str)
            content = (body if is_text else json.dumps(body)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if is_text else "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        bot.url = f"http://127.0.0.1:{server.server_port}/v1"
        try:
            yield bot
        finally:
            server.shutdown()
