"""An HTTP server on 127.0.0.1 that stands in for GitHub, Jenkins or a download site.

    with Loopback() as server:
        server.route("/file", Reply("text"))
        server.route("/busy", Reply(status=429, headers={"Retry-After": "0"}), Reply("later"))
        server.route(r"/issues/(\\d+)", lambda request: {"number": int(request.groups[0])})
        run(server.url + "/file")
        assert server.requests[0].headers["authorization"] == "Bearer secret"
"""
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict  # names in lower case
    body: bytes
    groups: tuple = ()  # of the route's pattern

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))


@dataclass
class Reply:
    body: object = b""  # bytes, text, or a list or dict to send as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: int | None = None  # hang up after this many bytes of the body

    def encoded(self):
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        target = urlsplit(self.path)
        reply = self.server.loopback.answer(Request(
            self.command, target.path, dict(parse_qsl(target.query, keep_blank_values=True)),
            {name.lower(): value for name, value in self.headers.items()},
            self.rfile.read(int(self.headers.get("Content-Length", 0)))))
        body = reply.encoded()
        try:
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body[:reply.cut])
        except ConnectionError:
            pass  # clients hang up on replies that they refuse

    do_GET = do_HEAD = do_POST = do_PATCH = do_PUT = do_DELETE = answer

    def log_message(self, *args):
        pass


class Loopback:
    def __init__(self, tls=None):
        self.requests = []
        self._routes = []
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def route(self, pattern, *answers, method=None):
        """Answers the paths that match `pattern` whole, in turn; the last answer repeats.

        An answer is a Reply, a body, or a function from the Request to either. Later routes win.
        """
        self._routes.insert(0, (method, re.compile(pattern), list(answers)))

    def paged(self, pattern, items, size):
        """Serves a list as GitHub does: `size` at a time, with a Link to the next page."""
        def page(request):
            number = int(request.query.get("page", 1))
            link = {"Link": f'<{self.url}{request.path}?page={number + 1}>; rel="next"'}
            return Reply(items[(number - 1) * size:number * size],
                         headers=link if number * size < len(items) else {})
        self.route(pattern, page, method="GET")

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            for method, pattern, answers in self._routes:
                match = pattern.fullmatch(request.path)
                if match and method in (None, request.method.replace("HEAD", "GET")):
                    request.groups = match.groups()
                    answer = answers.pop(0) if len(answers) > 1 else answers[0]
                    break
            else:
                answer = Reply({"message": "Not Found"}, status=404)
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Reply) else Reply(answer)
