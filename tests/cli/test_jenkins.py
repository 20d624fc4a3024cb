"""Builds and runs on a stand-in for Jenkins."""
import io
import signal
import tarfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from jenkins_stand_in import PLANTED, TOKEN, Build, Jenkins, console
from loopback import Loopback, Reply
from project import git, wait_for
from traces import events, files_with, finish, outcomes, runs

ARCHIVE = "dist/JDK 11.tar.gz"


class Farm:
    """A build job and a test job for a project whose merge 3 of 4 is bad."""

    def __init__(self, project, jenkins):
        self.project, self.jenkins = project, jenkins
        self.broken = None
        self.fails = lambda merge, host: merge >= 3
        self.hosts = ["agent1"]
        self.mishaps = []  # functions that spoil the next test builds
        self.builder = jenkins.job("vm/Build JDK", {"VM_SHA": "", "PLATFORMS": ["ppc", "s390"]},
                                   self.build)
        self.grinder = jenkins.job("Grinder", {"SDK": "", "TARGET": "", "ITERATIONS": "1"},
                                   self.grind)
        self.executor = {
            "kind": "jenkins", "url": jenkins.root, "poll": "10ms", "jobs": 1,
            "build": {"job": self.builder.name, "artifact": "JDK*.tar.gz",
                      "parameters": {"VM_SHA": "${OJB_SHA_VM}", "PLATFORMS": "s390"}},
            "test": {"job": self.grinder.name, "iterations": 4,
                     "parameters": {"SDK": "${OJB_PRODUCT_URL}", "TARGET": "${OJB_TARGET}",
                                    "ITERATIONS": "${OJB_ITERATIONS}"}}}
        project.repository("vm", 4, inner=2).env.update(jenkins.env)
        project.recipe = {"components": {"vm": {"repo": "vm"}}, "executor": self.executor,
                          "build": {"cost": "20m"}, "test": {"target": "jitTest", "cost": "2m"}}
        project.save()

    def merge(self, parameters):
        """The last merge of which the commit has a part."""
        marks = git(self.project.root / "vm", "ls-tree", "--name-only", f"{parameters['VM_SHA']}:marks")
        return max(int(mark.split("-")[1]) for mark in marks.split())

    def build(self, parameters):
        if self.merge(parameters) == self.broken:
            return Build("FAILURE", "error: does not compile")
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            for merge in range(self.merge(parameters) + 1):
                archive.addfile(tarfile.TarInfo(f"jdk/vm-{merge}"))
        return Build(artifacts={ARCHIVE: packed.getvalue(), "dist/debug-image.tar.gz": b""})

    def grind(self, parameters):
        source = self.builder.builds[int(urlsplit(parameters["SDK"]).path.split("/")[6]) - 1]
        host = self.hosts[len(self.grinder.builds) % len(self.hosts)]
        failure = PLANTED if self.fails(self.merge(source.item.parameters), host) else None
        log = console(parameters["TARGET"], [failure] * int(parameters["ITERATIONS"]), host)
        build = Build("UNSTABLE" if failure else "SUCCESS", log)
        if self.mishaps:
            self.mishaps.pop(0)(build)
        return build

    def start(self, runs):
        """Starts to run the good end that often."""
        self.project.save()
        return self.project.start("grind", "--at", f"vm={self.project.commits['vm'][0]}",
                                  "--runs", runs, "--json")


@pytest.fixture
def farm(project):
    with Jenkins() as jenkins:
        yield Farm(project, jenkins)


def test_hunt_builds_and_tests_on_jenkins(project, farm):
    farm.executor["jobs"] = 3
    farm.broken = 1
    project.save()

    result = project.hunt(until="revert")

    assert project.culprit(result) == "vm-3"
    assert result["runs"] == sum(int(build.item.parameters["ITERATIONS"])
                                 for build in farm.grinder.builds)
    assert max(int(build.item.parameters["ITERATIONS"]) for build in farm.grinder.builds) <= 4
    assert {run["host"] for run in runs(project)} == {"agent1"}
    assert not any("/artifact/" in request.path and request.method == "GET"
                   for request in farm.jenkins.requests)
    assert result["culprit"]["inner_commit"] == project.inner["vm-3-1"]
    assert result["culprit"]["revert"] is None
    assert "where Jenkins cannot fetch them" in project.run("report").stdout
    assert not files_with(project, TOKEN)


def test_artifact_is_downloaded_for_tests_that_run_here(project, farm):
    farm.executor["test"] = {"kind": "local"}
    project.recipe["test"]["run"] = 'env; test ! -e "$OJB_PRODUCT/vm-3"'
    project.save()

    assert project.culprit(project.hunt()) == "vm-3"
    assert not farm.grinder.builds
    assert not files_with(project, TOKEN)


def test_artifact_on_another_server_gets_no_token(project, farm):
    with Loopback() as store:
        def build(parameters):
            store.route("/repository/JDK.tar.gz", farm.build(parameters).artifacts[ARCHIVE])
            return Build(description=f"<a href={store.url}/repository/JDK.tar.gz>JDK</a>")

        farm.builder.work = build
        farm.executor["test"] = {"kind": "local"}
        project.recipe["test"]["run"] = 'test -e "$OJB_PRODUCT/vm-0"'
        finish(farm.start(1))

    assert outcomes(project) == ["pass"]
    assert [request.headers.get("authorization") for request in store.requests] == [None]


def test_each_iteration_is_a_run_with_its_own_log(project, farm):
    farm.grinder.work = lambda parameters: Build("UNSTABLE", console(
        "jitTest", [None, PLANTED, None, "Segmentation error vmState=0x000501ff"], "agent7"))
    project.recipe["test"]["fail_on"] = "IllegalStateException"
    farm.executor["test"]["iterations"] = 25
    finish(farm.start(4))

    seen = runs(project)
    assert [run["outcome"] for run in seen] == ["pass", "fail", "pass", "other"]
    assert [PLANTED in Path(run["log"]).read_text() for run in seen] == [False, True, False, False]
    assert {run["host"] for run in seen} == {"agent7"}
    assert [build.item.parameters["ITERATIONS"] for build in farm.grinder.builds] == ["4"]


def abort(build):
    build.result, build.console = "ABORTED", console("jitTest", [None, PLANTED])


def lose_agent(build):
    build.result = "FAILURE"
    build.console = console("jitTest", [None, PLANTED]) + "ChannelClosedException: agent1\n"


def run_nothing(build):
    build.result, build.console = "FAILURE", "cannot download the JDK\n"


@pytest.mark.parametrize("mishap, note", [(abort, "was aborted"), (lose_agent, "lost its agent"),
                                          (run_nothing, "executed no test")])
def test_build_that_was_cut_short_is_no_evidence(project, farm, mishap, note):
    farm.mishaps = [mishap]
    finish(farm.start(4))

    assert outcomes(project) == ["error"] + ["pass"] * 4
    assert any(note in (run["note"] or "") for run in runs(project))


LONG_TRACE = "hudson.remoting.ChannelClosedException: agent1\n" + (
    "\tat hudson.remoting.RemoteInvocationHandler.invoke(RemoteInvocationHandler.java:285)\n" * 90)


@pytest.mark.parametrize("result, log", [("ABORTED", ""), ("FAILURE", LONG_TRACE)],
                         ids=["aborted", "lost agent"])
def test_interrupted_build_is_not_taken_for_a_broken_commit(project, farm, result, log):
    aborted = [Build(result, log)]
    farm.builder.work = lambda parameters: aborted.pop() if aborted else farm.build(parameters)
    finish(farm.start(1))

    assert [build["outcome"] for build in events(project, "build")] == ["error", "built"]


def test_request_cancelled_in_the_queue_is_tried_again(project, farm):
    farm.grinder.agents = 0
    process = farm.start(1)
    wait_for(lambda: [item for item in farm.jenkins.waiting() if item.job is farm.grinder])
    with farm.jenkins.lock:
        farm.jenkins.waiting()[0].cancelled = True
        farm.grinder.agents = 1
    finish(process)

    assert outcomes(project) == ["error", "pass"]


def test_outage_loses_nothing(project, farm):
    farm.executor["poll"] = "100ms"
    farm.grinder.hold = True
    process = farm.start(2)
    wait_for(lambda: farm.grinder.builds)
    farm.jenkins.down = True
    asked = len(farm.jenkins.requests)
    wait_for(lambda: len(farm.jenkins.requests) > asked + 3)
    farm.jenkins.down = farm.grinder.hold = False
    finish(process)

    assert outcomes(project) == ["pass"] * 2
    assert len(farm.grinder.builds) == 1


def test_long_outage_is_an_error_and_is_tried_again(project, farm):
    farm.executor["poll"] = "1ms"
    farm.grinder.hold = True
    process = farm.start(1)
    wait_for(lambda: farm.grinder.builds)
    farm.jenkins.down = True
    assert any("a job was lost" in line and "503" in line for line in process.stderr)
    farm.jenkins.down = farm.grinder.hold = False
    finish(process)

    assert set(outcomes(project)[:-1]) == {"error"} and outcomes(project)[-1] == "pass"


@pytest.mark.heavy
def test_farm_that_keeps_losing_jobs_stops_the_hunt(project, farm):
    farm.executor["poll"] = "1ms"
    farm.builder.work = lambda parameters: Build("ABORTED")
    project.save()

    assert "lost 10 times in a row" in project.run(*project.ranges(), status=3).stderr

    farm.builder.work = farm.build
    assert project.culprit(project.json("resume", "--until", "commit")) == "vm-3"


def test_equal_requests_are_not_merged_into_one_build(project, farm):
    farm.executor.update(jobs=4)
    farm.executor["test"]["iterations"] = farm.grinder.agents = 1
    finish(farm.start(6))

    assert outcomes(project) == ["pass"] * 6
    assert len(farm.grinder.builds) == 6


@pytest.mark.parametrize("moment", ["requested", "waiting", "running"])
def test_killed_process_finds_its_build_again(project, farm, moment):
    def kill(reply):
        if farm.jenkins.items[-1].job is farm.grinder:
            process.kill()
            process.wait()
            return Reply(status=502)
        return reply

    farm.grinder.hold = True
    farm.grinder.agents = int(moment != "waiting")
    if moment == "requested":
        farm.jenkins.after_request = kill
    process = farm.start(2)
    if moment != "requested":
        awaited = "/ci/job/Grinder/1/" if moment == "running" else "/ci/queue/item/2/"
        wait_for(lambda: any(seen.path.startswith(awaited) for seen in farm.jenkins.requests))
        process.kill()
    process.wait()
    farm.jenkins.forgetful = True
    farm.grinder.hold, farm.grinder.agents = False, 1
    project.json("resume")

    assert outcomes(project) == ["pass"] * 2
    assert len(farm.jenkins.items) == 2


def test_request_whose_answer_was_lost_is_not_repeated(project, farm):
    farm.jenkins.after_request = lambda reply: Reply(status=502)
    finish(farm.start(2))

    assert outcomes(project) == ["pass"] * 2
    assert len(farm.jenkins.items) == 2


def test_ctrl_c_stops_our_builds_only(project, farm):
    farm.executor.update(jobs=2)
    farm.executor["test"]["iterations"] = 1
    farm.grinder.hold, farm.grinder.agents = True, 2
    stranger = farm.grinder.add(Build())
    process = farm.start(2)
    wait_for(lambda: len(farm.grinder.running) == 2 and farm.jenkins.waiting())
    waiting, _ = farm.jenkins.enqueue(farm.grinder, {"TARGET": "another"})
    farm.grinder.agents = 0
    process.send_signal(signal.SIGINT)

    assert process.wait(60) == 130
    assert farm.grinder.running == [stranger]
    assert farm.jenkins.waiting() == [waiting]
    assert not {"pass", "fail"} & set(outcomes(project))


@pytest.mark.heavy
def test_failure_that_follows_the_host_blames_no_commit(project, farm):
    farm.hosts = ["sound1", "faulty", "sound2"]
    farm.fails = lambda merge, host: host == "faulty"

    result = project.hunt(status=1)

    assert result["culprit"] is None
    assert "the failure follows the host and not the commit" in result["warnings"]


@pytest.mark.heavy
def test_passes_count_only_where_the_failure_can_show(project, farm):
    farm.hosts = ["old", "old", "new"]
    farm.fails = lambda merge, host: host == "new" and merge >= 3

    assert project.culprit(project.hunt()) == "vm-3"


@pytest.mark.parametrize("side, change, message", [
    ("test", {"parameters": {"SDK": "${OJB_PRODUCT_URL}", "ITERATION": "2"}},
     "no parameter 'ITERATION': the nearest is 'ITERATIONS'"),
    ("test", {"job": "Absent"}, "no Jenkins job 'Absent'"),
    ("test", {"parameters": {"SDK": "${OJB_SHA_VM}"}}, "${OJB_PRODUCT_URL}"),
    ("build", {"parameters": {"PLATFORMS": "ppc"}}, "${OJB_SHA_VM}"),
    ("build", {"parameters": {"VM_SHA": "${OJB_SHA_VM}", "PLATFORMS": "arm"}}, "no choice 'arm'"),
    ("build", {"parameters": {"VM_SHA": "${OJB_SHA_VM}${OJB_SHA_MV}"}}, "'OJB_SHA_MV'")])
def test_wrong_settings_are_refused_before_any_build(project, farm, side, change, message):
    farm.executor[side].update(change)
    project.save()

    assert message in project.run(*project.ranges(), status=2).stderr
    assert not farm.jenkins.items


def test_disabled_job_and_wrong_token_are_named(project, farm):
    farm.grinder.buildable = False
    assert "'Grinder' is disabled" in project.run(*project.ranges(), status=2).stderr
    project.env["JENKINS_TOKEN"] = "expired"
    assert "$JENKINS_TOKEN" in project.run(*project.ranges(), status=2).stderr


def test_artifact_glob_must_match_one_file(project, farm):
    farm.executor["build"]["artifact"] = "*.tar.gz"
    project.save()

    message = project.run(*project.ranges(), status=2).stderr

    assert "matches 2 files" in message and "'debug-image.tar.gz'" in message


def test_a_console_gets_one_verdict_from_the_executor_and_from_record(project, farm):
    """The pattern starts with ^, and Jenkins puts a timestamp in front of each line."""
    log = console("jitTest", [None, PLANTED, PLANTED, None])
    farm.grinder.work = lambda parameters: Build("UNSTABLE", log)
    project.recipe["test"]["fail_on"] = "^java.lang.IllegalStateException"
    finish(farm.start(4))
    assert [run["outcome"] for run in runs(project)] == ["pass", "fail", "fail", "pass"]

    project.run("start", *project.ranges())
    [host] = project.json("record", "--log", "-", "--at", f"vm={project.commits['vm'][4]}",
                          stdin=log)["hosts"]
    assert (host["failures"], host["runs"]) == (2, 4)
