"""Jenkins's remote API on loopback, with the habits that trip its clients.

It drops undeclared parameters, merges equal requests that wait, answers with no more than `tree`
selects, shows a result before a build is over, misstates its own URL and discards old builds. A
pipeline can survive `stop`. The jobs that OpenJ9 has on it are in openj9_farm.py.
"""
import base64
import re
import threading
import time
from dataclasses import dataclass, field
from urllib.parse import unquote

from loopback import Loopback, Reply

USER, TOKEN = "bot", "secret-for-jenkins"
MISSING = Reply("Not Found", status=404)
STAMP = "[2024-05-08T08:12:04.123Z] "
PLANTED = "java.lang.IllegalStateException: planted"


def select(value, tree):
    """What `?tree=a,b[c]` leaves of a value."""
    if isinstance(value, list):
        return [select(item, tree) for item in value]
    if not isinstance(value, dict):
        return value
    wanted, depth, start = {}, 0, 0
    for at, letter in enumerate(tree + ","):
        depth += (letter == "[") - (letter == "]")
        if letter == "," and depth == 0:
            name, _, inner = tree[start:at].partition("[")
            wanted[name], start = inner[:-1], at + 1
    return {name: select(value[name], inner) for name, inner in wanted.items() if name in value}


def console(target, failures, host="agent1", banner=""):
    """A test job's log. Each iteration is None for a pass, or else what its failure prints."""
    lines = [f"Running on {host} in /home/jenkins/workspace/Grinder", *banner.splitlines()]
    for number, failure in enumerate(failures, 1):
        lines += [f"ITERATION: {number}/{len(failures)}", f"Running test {target}_0 ...",
                  failure or "all is well", f"{target}_0_{'FAILED' if failure else 'PASSED'}",
                  f"TOTAL: 1   EXECUTED: 1   PASSED: {int(not failure)}   "
                  f"FAILED: {int(bool(failure))}   DISABLED: 0   SKIPPED: 0"]
    return "".join(f"{STAMP}{line}\r\n" for line in lines)


def actions(parameters):
    return [{}, {"parameters": [{"name": name, "value": value}
                                for name, value in parameters.items()]}]


@dataclass
class Build:
    result: str = "SUCCESS"
    console: str = ""
    artifacts: dict = field(default_factory=dict)  # path: bytes
    description: str | None = None
    building: bool = True
    number: int = 0
    item: object = None
    parameters: dict = field(default_factory=dict)
    timestamp: int = field(default_factory=lambda: int(1000 * time.time()))
    duration: int = 60000
    catches: int = 0  # so many times the pipeline catches what `stop` or `term` throws into it
    signals: list = field(default_factory=list)  # "stop", "term" and "kill", as they came
    shown: float = 0.5  # the share of its console that is written while it runs


@dataclass
class Item:
    id: int
    job: object
    parameters: dict
    cancelled: bool = False
    build: Build | None = None

    @property
    def waiting(self):
        return not self.cancelled and not self.build



@dataclass
class Job:
    name: str
    defaults: dict  # of the declared parameters; a list holds choices
    work: object  # from parameters to a Build
    builds: list = field(default_factory=list)
    agents: int = 100  # builds at once
    hold: bool = False  # builds do not end
    buildable: bool = True
    keep: int = 1000  # builds
    made: int = 0

    @property
    def running(self):
        return [build for build in self.builds if build.building]

    def add(self, build):
        self.made += 1
        build.number = self.made
        self.builds.append(build)
        self.builds[:-self.keep] = [old for old in self.builds[:-self.keep] if old.building]
        return build


class Jenkins(Loopback):
    def __init__(self):
        super().__init__()
        self.root = self.url + "/ci"
        self.env = {"JENKINS_USER": USER, "JENKINS_TOKEN": TOKEN}
        self.jobs = {}
        self.items = []
        self.down = False
        self.may_cancel = True  # the permission Job/Cancel
        self.forgetful = False  # of items that have left the queue
        self.after_request = lambda reply: reply  # may replace the answer to buildWithParameters
        self.lock = threading.RLock()
        job = r"/ci((?:/job/[^/]+)+)/"
        for method, pattern, answer in [
                ("GET", job + "api/json", self._job),
                ("POST", job + "buildWithParameters", self._request),
                ("GET", job + r"(\d+)/(api/json|consoleText|artifact/.+)", self._build),
                ("GET", job + r"(\d+)/(logText/progressiveText)", self._build),
                ("POST", job + r"(\d+)/(stop|term|kill)", self._build),
                ("GET", "/ci/queue/api/json", self._queue),
                ("GET", r"/ci/queue/item/(\d+)/api/json", self._item),
                ("POST", "/ci/queue/cancelItem", self._cancel)]:
            self.route(pattern, lambda request, answer=answer: self._serve(answer, request),
                       method=method)

    def job(self, name, defaults=(), work=None):
        self.jobs[name] = Job(name, dict(defaults), work)
        return self.jobs[name]

    def complete(self, job, form):
        """The parameters that a build gets."""
        parameters = {name: form.get(name, default[0] if isinstance(default, list) else default)
                      for name, default in job.defaults.items()}
        return {name: str(value).lower() == "true" if isinstance(job.defaults[name], bool) else value
                for name, value in parameters.items()}

    def enqueue(self, job, form):
        """Returns the item, and whether it is new."""
        parameters = self.complete(job, form)
        with self.lock:
            for item in self.items:
                if item.waiting and item.job is job and item.parameters == parameters:
                    return item, False
            self.items.append(Item(len(self.items) + 1, job, parameters))
            return self.items[-1], True

    def waiting(self):
        return [item for item in self.items if item.waiting]

    def _serve(self, answer, request):
        login = "Basic " + base64.b64encode(f"{USER}:{TOKEN}".encode()).decode()
        if self.down:
            return Reply("Please wait while Jenkins is restarting", status=503)
        if request.headers.get("authorization") != login:
            return Reply("Unauthorized", status=401)
        with self.lock:
            for item in self.waiting():
                if len(item.job.running) < item.job.agents:
                    item.build = item.job.add(item.job.work(item.parameters))
                    item.build.item, item.build.parameters = item, item.parameters
            groups = list(request.groups)
            if groups and groups[0].startswith("/job/"):
                groups[0] = self.jobs.get(unquote(re.sub("/job/", "/", groups[0])[1:]))
            reply = answer(request, *groups) if all(groups) else MISSING
        if isinstance(reply, dict) and "tree" in request.query:
            return select(reply, request.query["tree"])
        return reply

    def _describe(self, build):
        return {"number": build.number, "building": build.building, "result": build.result,
                "duration": 0 if build.building else build.duration,
                "timestamp": build.timestamp, "description": build.description,
                "queueId": build.item.id if build.item else -1,
                "actions": actions(build.parameters),
                "artifacts": [{"relativePath": path} for path in build.artifacts]}

    def _job(self, request, job):
        definitions = [{"name": name, **({"choices": default} if isinstance(default, list) else {})}
                       for name, default in job.defaults.items()]
        return {"name": job.name.split("/")[-1], "buildable": job.buildable,
                "nextBuildNumber": job.made + 1,
                "property": [{}, {"parameterDefinitions": definitions}],
                "builds": [self._describe(build) for build in job.builds[::-1][:100]]}

    def _request(self, request, job):
        if not job.buildable or not job.defaults:
            return Reply(status=400 if job.buildable else 409)
        item, new = self.enqueue(job, request.form)
        return self.after_request(Reply(status=201 if new else 303, headers={
            "Location": f"{self.url}/behind-a-proxy/queue/item/{item.id}/"}))

    def _build(self, request, job, number, part):
        build = next((build for build in job.builds if build.number == int(number)), None)
        if not build:
            return MISSING
        if request.method == "POST":
            return self._interrupt(build, part)
        text = build.console.encode()
        text = text[:int(len(text) * build.shown)] if build.building else text
        if part == "consoleText":
            return text
        if part == "logText/progressiveText":
            return Reply(text[int(request.query["start"]):], headers={"X-Text-Size": len(text)})
        if part != "api/json":
            return build.artifacts.get(unquote(part.removeprefix("artifact/")), MISSING)
        description = self._describe(build)
        build.building &= job.hold
        return description

    def _interrupt(self, build, how):
        if not self.may_cancel:
            return Reply(f"{USER} is missing the Job/Cancel permission", status=403)
        build.signals.append(how)
        if build.building and (how == "kill" or len(build.signals) > build.catches):
            build.building, build.result = False, "ABORTED"
        return Reply(status=302, headers={"Location": "."})

    def _queue(self, request):
        return {"items": [{"id": item.id, "task": {"name": item.job.name.split("/")[-1]},
                           "actions": actions(item.parameters)} for item in self.waiting()]}

    def _item(self, request, number):
        item = self.items[int(number) - 1]
        if self.forgetful and not item.waiting:
            return MISSING
        return {"cancelled": item.cancelled, "actions": actions(item.parameters),
                "executable": item.build and {"number": item.build.number}}

    def _cancel(self, request):
        item = self.items[int(request.query["id"]) - 1]
        if not item.waiting:
            return MISSING
        if not self.may_cancel:
            return Reply("Item is not cancellable", status=422)
        item.cancelled = True
        return Reply(status=204)
