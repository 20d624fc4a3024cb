"""The issues of one repository, as GitHub's REST API serves them, on loopback.

It counts requests against an hourly limit, and lists the newest issue first unless told otherwise.
An app's token belongs to no user, comments with the association NONE, and can expire.
"""
import itertools
import time
from urllib.parse import urlencode

from loopback import Loopback, Reply

REPO, LABEL = "team/vm", "test failure"
BOT, TOKEN = "nightly-bot", "secret-for-github"
APP = "github-actions[bot]"


class GitHub(Loopback):
    def __init__(self):
        super().__init__()
        self.env = {"GITHUB_TOKEN": TOKEN}
        self.login = BOT  # or APP
        self.token = TOKEN  # the one that is valid now
        self.left = 5000  # requests in this hour
        self.refused = 0  # requests beyond the limit
        self.page = 3  # the most items on a page, which is 100 on GitHub
        self.issues = {}
        self.comments = {}  # by issue
        self.down = False
        self.after_comment = lambda reply: reply  # may replace the answer to a new comment
        self._ids = itertools.count(3_000_000_000)  # real ones have outgrown 31 bits
        self._clock = itertools.count(1_700_000_000)
        issues = f"/repos/{REPO}/issues"
        for method, pattern, answer in [
                ("GET", "/user", self._user),
                ("GET", issues, self._list),
                ("GET", issues + r"/(\d+)", lambda request, number: self.issues[number]),
                ("GET", issues + r"/(\d+)/comments",
                 lambda request, number: self._page(request, self.comments[number])),
                ("POST", issues + r"/(\d+)/comments", self._create),
                ("PATCH", issues + r"/comments/(\d+)", self._edit)]:
            self.route(pattern, lambda request, answer=answer: self._serve(answer, request),
                       method=method)

    def _now(self):
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(next(self._clock)))

    def _post(self, body, author, association):
        return {"id": next(self._ids), "body": body, "author_association": association,
                "user": {"login": author, "type": "Bot" if author.endswith("[bot]") else "User"},
                "updated_at": self._now()}

    def open(self, body, title="A test fails", author="maintainer", association="MEMBER",
             labels=(LABEL,), **more):
        number = len(self.issues) + 1
        self.issues[number] = {
            **self._post(body, author, association), "number": number, "title": title,
            "state": "open", "labels": [{"name": label} for label in labels], "comments": 0,
            "html_url": f"{self.url}/{REPO}/issues/{number}", **more}
        self.comments[number] = []
        return number

    def comment(self, number, body, author="maintainer", association="MEMBER"):
        self.comments[number].append(self._post(body, author, association))
        self.issues[number].update(comments=len(self.comments[number]), updated_at=self._now())
        return self.comments[number][-1]

    def said(self, number):
        """The bot's comments."""
        return [post["body"] for post in self.comments[number]
                if post["user"]["login"] == self.login]

    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def _serve(self, answer, request):
        given = request.headers.get("authorization")
        if self.down:
            return Reply({"message": "Unavailable"}, status=503, headers={"Retry-After": "0"})
        if given != f"Bearer {self.token}" and (given or request.method != "GET"):
            return Reply({"message": "Bad credentials"}, status=401)
        if self.left:
            self.left -= 1
            reply = answer(request, *map(int, request.groups))
        else:
            self.refused += 1
            reply = Reply({"message": "API rate limit exceeded"}, status=403)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        reply.headers.update({"X-RateLimit-Remaining": self.left,
                              "X-RateLimit-Reset": int(time.time()) + 3600})
        return reply

    def _user(self, request):
        if self.login == APP:
            return Reply({"message": "Resource not accessible by integration"}, status=403)
        return {"login": self.login}

    def _page(self, request, items):
        page = int(request.query.get("page", 1))
        size = min(self.page, int(request.query.get("per_page", 30)))
        query = urlencode({**request.query, "page": page + 1})
        link = {"Link": f'<{self.url}{request.path}?{query}>; rel="next"'}
        return Reply(items[(page - 1) * size:page * size],
                     headers=link if page * size < len(items) else {})

    def _list(self, request):
        wanted = set(filter(None, request.query.get("labels", "").split(",")))
        issues = [issue for issue in self.issues.values() if issue["state"] == "open"
                  and wanted <= {label["name"] for label in issue["labels"]}]
        oldest_first = request.query.get("direction") == "asc"
        return self._page(request, issues if oldest_first else issues[::-1])

    def _create(self, request, number):
        if len(request.json["body"]) > 65536:
            return Reply({"message": "Validation Failed"}, status=422)
        association = "NONE" if self.login == APP else "COLLABORATOR"
        return self.after_comment(
            Reply(self.comment(number, request.json["body"], self.login, association), status=201))

    def _edit(self, request, identity):
        """GitHub does not promise that an edit changes the issue's own updated_at."""
        for post in itertools.chain(*self.comments.values()):
            if post["id"] == identity:
                post.update(body=request.json["body"], updated_at=self._now())
                return post
        return Reply({"message": "Not Found"}, status=404)
