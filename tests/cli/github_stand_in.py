"""The issues of one repository, as GitHub's REST API serves them, on loopback."""
import itertools

from loopback import Loopback, Reply

REPO, LABEL = "team/vm", "test failure"
BOT, TOKEN = "nightly-bot", "secret-for-github"


class GitHub(Loopback):
    def __init__(self):
        super().__init__()
        self.env = {"GITHUB_TOKEN": TOKEN}
        self.issues = {}
        self.comments = {}  # by issue
        self.down = False
        self.after_comment = lambda reply: reply  # may replace the answer to a new comment
        self._ids = itertools.count(3_000_000_000)  # real ones have outgrown 31 bits
        issues = f"/repos/{REPO}/issues"
        for method, pattern, answer in [
                ("GET", "/user", lambda request: {"login": BOT}),
                ("GET", issues, self._list),
                ("GET", issues + r"/(\d+)", lambda request, number: self.issues[number]),
                ("GET", issues + r"/(\d+)/comments",
                 lambda request, number: self._page(request, self.comments[number])),
                ("POST", issues + r"/(\d+)/comments", self._create),
                ("PATCH", issues + r"/comments/(\d+)", self._edit)]:
            self.route(pattern, lambda request, answer=answer: self._serve(answer, request),
                       method=method)

    def _post(self, body, author, association):
        return {"id": next(self._ids), "body": body, "user": {"login": author},
                "author_association": association}

    def open(self, body, title="A test fails", author="maintainer", association="MEMBER",
             labels=(LABEL,), **more):
        number = len(self.issues) + 1
        self.issues[number] = {
            **self._post(body, author, association), "number": number, "title": title,
            "state": "open", "labels": [{"name": label} for label in labels],
            "html_url": f"{self.url}/{REPO}/issues/{number}", **more}
        self.comments[number] = []
        return number

    def comment(self, number, body, author="maintainer", association="MEMBER"):
        self.comments[number].append(self._post(body, author, association))
        return self.comments[number][-1]

    def said(self, number):
        """The bot's comments."""
        return [post["body"] for post in self.comments[number] if post["user"]["login"] == BOT]

    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def _serve(self, answer, request):
        if self.down:
            return Reply({"message": "Unavailable"}, status=503, headers={"Retry-After": "0"})
        if request.method != "GET" and request.headers.get("authorization") != f"Bearer {TOKEN}":
            return Reply({"message": "Bad credentials"}, status=401)
        return answer(request, *map(int, request.groups))

    def _page(self, request, items, size=3):
        page = int(request.query.get("page", 1))
        labels = request.query.get("labels", "").replace(" ", "%20")
        link = f'<{self.url}{request.path}?labels={labels}&page={page + 1}>; rel="next"'
        return Reply(items[(page - 1) * size:page * size],
                     headers={"Link": link} if page * size < len(items) else {})

    def _list(self, request):
        wanted = set(filter(None, request.query.get("labels", "").split(",")))
        return self._page(request, [
            issue for issue in self.issues.values() if issue["state"] == "open"
            and wanted <= {label["name"] for label in issue["labels"]}])

    def _create(self, request, number):
        return self.after_comment(
            Reply(self.comment(number, request.json["body"], BOT, "COLLABORATOR"), status=201))

    def _edit(self, request, identity):
        for post in itertools.chain(*self.comments.values()):
            if post["id"] == identity:
                post["body"] = request.json["body"]
                return post
        return Reply({"message": "Not Found"}, status=404)
