"""Sessions in which a person does the testing."""
import json
import re
import shlex
from pathlib import Path

import pytest

from loopback import Loopback
from project import git


@pytest.fixture
def manual(project):
    """A started session over two components. Their first point is the bad end."""
    project.repository("vm", 6).repository("opt", 4).plant("has vm-4")
    project.json("start", *project.ranges(), "--until", "commit")
    return project


def at(project, vm, opt):
    return ["--at", f"vm={project.commits['vm'][vm][:9]},opt={project.commits['opt'][opt][:9]}"]


def position(project, candidate, name="vm"):
    return project.commits[name].index(candidate[name])


def entries(project):
    return [event for event in project.json("log")["events"] if event["kind"] == "entry"]


def work_through(project, answer, *options, status=0):
    """Answers each `next` with the command that `answer` gives, and returns the result."""
    for _ in range(40):
        process = project.start("next", "--json", *options)
        task = json.loads(process.communicate()[0])
        if not task["candidate"]:
            assert process.returncode == status
            return task
        assert (process.returncode, task["status"]) == (0, "running")
        project.start(*answer(task)).communicate()
    raise AssertionError("the session does not end")


def test_counts_lead_to_the_culprit_without_a_build_or_a_run(manual):
    def answer(task):
        assert task["advised_runs"] >= 1
        return "record", "--runs", 25, "--failures", 9 * (position(manual, task["candidate"]) >= 4)

    result = work_through(manual, answer, "--no-checkout")
    assert manual.culprit(result) == "vm-4"
    assert (result["builds"], result["runs"]) == (0, 0)
    assert result["reported_runs"] == 25 * len(entries(manual))
    assert manual.lines("builds") == manual.lines("runs") == []
    assert re.search("passed all 25 runs\n.*failed 9 of 25 runs", manual.run("next").stdout)


def test_verdicts_lead_to_the_culprit_and_need_no_commands(project):
    project.repository("vm", 8)
    project.write("ojbisect.yaml", "components: {vm: {repo: vm}}")
    project.run("start", *project.ranges(), "--until", "commit")
    result = work_through(
        project, lambda task: ["bad" if position(project, task["candidate"]) >= 3 else "good"],
        "--no-checkout")
    assert project.culprit(result) == "vm-3"
    assert result["confidence"] < 1
    assert re.search("Last good .*, called good\n +First bad .*, called bad",
                     project.run("status").stdout)
    assert "none" in project.run("next", "--build", status=2).stderr


def test_a_skipped_parent_leaves_a_group(project):
    project.repository("vm", 5).plant("false").run("start", *project.ranges())

    def answer(task):
        place = position(project, task["candidate"])
        return ["skip" if place == 2 else "bad" if place > 2 else "good"]

    result = work_through(project, answer, "--no-checkout", status=1)
    assert result["status"] == "ambiguous"
    assert {s["commit"] for s in result["suspects"]} == set(project.commits["vm"][2:4])


def test_next_checks_out_and_works_from_a_subfolder(project):
    project.env["OJBISECT_STATE"] = None
    project.repository("vm", 6).plant("has vm-4").run("start", *project.ranges())
    project.run("next")
    project.run("bad", cwd=project.root / "vm/marks")
    task = project.json("next", cwd=project.root / "vm/marks")
    place, sources = position(project, task["candidate"]), Path(task["workspace"]) / "vm"
    assert 0 < place < 6
    assert (sources / f"marks/vm-{place}").exists()
    assert not (sources / f"marks/vm-{place + 1}").exists()
    assert git(project.root / "vm", "rev-parse", "HEAD") == project.commits["vm"][-1]
    assert project.json("next", cwd=sources)["candidate"] == task["candidate"]


def test_next_builds_and_passes_over_what_does_not_build(project):
    project.repository("vm", 6).plant("false", broken="has vm-1 && ! has vm-5")
    project.run("start", *project.ranges())
    project.run("record", "--failures", 20, "--runs", 20, "--at", project.commits["vm"][6])
    task = project.json("next", "--build")
    place = position(project, task["candidate"])
    assert place in (0, 5) and task["broken_builds"]
    assert (Path(task["product"]) / f"vm-{place}").exists()
    assert project.lines("runs") == []


def test_undo_restores_the_belief_and_the_candidate(manual):
    assert "nothing to undo" in manual.run("undo", status=2).stderr
    manual.run("record", "--failures", 9, "--runs", 20, *at(manual, 6, 4))
    asked = manual.json("next")
    manual.run("good")
    assert manual.json("next")["candidate"] != asked["candidate"]
    undone = manual.json("undo")
    assert undone["suspects"] == asked["suspects"]
    manual.run("bad")
    assert [(e["outcome"], e["candidate"]) for e in entries(manual)[1:]] == \
        [("bad", asked["candidate"])]


def test_a_verdict_against_an_earlier_one_is_pointed_out(manual):
    assert "warning" not in manual.run("good", *at(manual, 3, 2)).stderr
    assert "called good before" in manual.run("bad", *at(manual, 3, 2)).stderr


def test_a_good_verdict_on_a_candidate_that_failed_can_be_cancelled(project):
    line = project.repository("vm", 8).plant("false").commits["vm"]
    project.run("start", *project.ranges())
    for words in (["bad", "--at", line[6]], ["good", "--at", line[5]],
                  ["record", "--failures", 12, "--runs", 25, "--at", line[5]]):
        text = project.start(*words).communicate()[0]
    assert f"vm {line[5][:10]} was called good, but has failed" in text
    result = project.json("bad", "--at", line[5])
    assert (result["status"], result["warnings"]) == ("running", [])
    assert result["suspects"][0]["commit"] in line[1:6]


def test_results_that_fit_no_single_change_name_no_culprit(project):
    project.repository("vm", 6).plant("false").run("start", *project.ranges())
    for place, failures in ((6, 30), (1, 0), (2, 30), (4, 0), (5, 30)):
        project.start("record", "--failures", failures, "--runs", 60,
                      "--at", project.commits["vm"][place]).communicate()
    result = project.json("status", status=1)
    assert result["culprit"] is None and "no single change" in result["warnings"][0]
    project.start("undo").communicate()
    assert project.json("undo")["warnings"] == []


def test_results_go_to_any_candidate_in_the_range(manual):
    git(manual.root / "vm", "tag", "nightly", manual.commits["vm"][5])
    manual.run("record", "--failures=2", "--runs=7", "--host", "far-1",
               "--at", f"opt={manual.commits['opt'][0]},vm=nightly")
    [entry] = entries(manual)
    assert entry["candidate"] == {"vm": manual.commits["vm"][5], "opt": manual.commits["opt"][0]}
    assert (entry["failures"], entry["runs"], entry["host"]) == (2, 7, "far-1")


def test_mistakes_record_nothing(manual):
    counts, opt = ["record", "--failures", 1, "--runs", 2], f"opt={manual.commits['opt'][1]}"
    for words, message in [
            (counts, "no candidate yet"),
            (["record", "--runs", 2], "missing result"),
            (["record", "--failures", 3, "--runs", 2], "more failures than runs"),
            (["record", "--failures", 0, "--runs", 0], "--runs: invalid number"),
            (["record", "--failures", -1, "--runs", 5], "--failures: invalid number"),
            ([*counts, "--log", "-"], "drop --failures"),
            ([*counts, "--at", opt], "no commit of 'vm'"),
            ([*counts, "--at", f"{opt},jit=main"], "unknown component 'jit'"),
            ([*counts, "--at", f"{opt},vm={manual.inner['vm-2-1']}"], "outside the range"),
            ([*counts, "--at", f"{opt},vm=nonesuch"], "nonesuch"),
            (["skip", *at(manual, 6, 4)], "cannot skip the failing end"),
            (["good", "--session", 7], "no session 7")]:
        assert message in manual.run(*words, status=2).stderr
    assert entries(manual) == []


def test_resume_takes_over_and_hands_back(manual):
    manual.run("record", "--failures", 30, "--runs", 30, *at(manual, 4, 4))
    manual.run("record", "--failures", 0, "--runs", 30, *at(manual, 2, 4))
    result = manual.json("resume", "--until", "commit")
    assert manual.culprit(result) == "vm-4"
    assert result["builds"] <= 3 and result["reported_runs"] == 60
    assert manual.json("next")["candidate"] is None


def test_a_person_takes_over_a_hunt_that_ran_out_of_budget(project):
    project.repository("vm", 6).plant("has vm-2", before="sleep 0.05")
    assert project.hunt("--budget", "1ms", status=1)["status"] == "out-of-budget"
    result = work_through(
        project, lambda task: ["record", "--runs", 20, "--failures",
                               20 * (position(project, task["candidate"]) >= 2)], "--no-checkout")
    assert project.culprit(result) == "vm-2"


def test_a_grind_in_between_does_not_take_the_results(manual):
    candidate = manual.json("next")["candidate"]
    manual.run("grind", *at(manual, 6, 4), "--runs", 1)
    assert manual.json("bad")["session"] == 1
    assert "no hunt" in manual.run("bad", "--session", 2, status=2).stderr
    assert manual.json("log", 1)["events"][0]["candidate"] == candidate


def test_suggested_commands_reach_the_same_state_folder(project):
    project.repository("vm", 3).plant("false")
    result = project.json("start", *project.ranges(), "--state", "my state")
    assert project.json(*shlex.split(result["next"][0]["command"])[1:])["candidate"]


@pytest.fixture
def openj9(project):
    project.repository("openj9", 4).repository("omr", 3)
    project.plant("false", test={"target": "jitt"}, vars={"jdk": 17, "platform": "s390x_linux"})
    return project


def grinder(project, results, openj9=4, omr=3, host="lnx-1"):
    """A console log, with a passing iteration for each None and a failing one for each line."""
    lines = [f"Running on {host} in /home/jenkins/workspace/Grinder",
             'openjdk version "17.0.12-internal" 2024-07-16',
             f"OpenJ9   - {project.commits['openj9'][openj9][:11]}",
             f"OMR      - {project.commits['omr'][omr][:11]}"]
    for number, output in enumerate(results, 1):
        lines += [f"ITERATION: {number}/{len(results)}", "Running test jitt_0 ...",
                  output or "all is well", f"jitt_0_{'FAILED' if output else 'PASSED'}",
                  f"TOTAL: 1   EXECUTED: 1   PASSED: {int(not output)}   "
                  f"FAILED: {int(bool(output))}   DISABLED: 0   SKIPPED: 0"]
    return "".join(f"[2024-05-08T08:12:04.123Z] {line}\n" for line in lines)


NPE = "java.lang.NullPointerException: gone"
OOM = "java.lang.OutOfMemoryError: Java heap space"


def test_next_gives_the_parameters_for_jenkins(openj9):
    openj9.run("start", *openj9.ranges())
    task = openj9.json("next", "--no-checkout")
    text = openj9.run("next", "--no-checkout").stdout
    assert task["workspace"] is None
    for line in (f"OPENJ9_SHA={openj9.commits['openj9'][4]}", f"OMR_SHA={openj9.commits['omr'][3]}",
                 "Java17=true", "PLATFORMS=s390x_linux", "TARGET=jitt",
                 f"ITERATIONS={task['advised_runs']}"):
        assert f"  {line}\n" in text
    assert task["parameters"]["grinder"]["SDK_RESOURCE"] == "customized"
    assert "OPENJ9_REPO" not in task["parameters"]["build"]


def test_suggested_commands_keep_what_the_report_said(openj9):
    del openj9.recipe["test"]["target"]
    openj9.save()
    openj9.write("failure.log", grinder(openj9, [NPE]))
    openj9.run("start", *openj9.ranges(), "--report", "failure.log")
    openj9.run("record", "--log", "failure.log")
    grind, hunt = [line for line in openj9.run("report").stdout.splitlines() if "--target" in line]
    assert "ojbisect grind" in grind and "--target jitt" in grind and "--var jdk=17" in grind
    assert "--report" not in grind and str(openj9.root / "failure.log") in shlex.split(hunt)
    assert "failure.log" not in openj9.run("report", "--format", "markdown").stdout


def test_a_log_names_its_candidate_and_counts_once(openj9):
    openj9.run("start", *openj9.ranges(), "--fail-on", r"^java\.lang\.NullPointer")
    openj9.run("next", "--no-checkout")
    log = grinder(openj9, [None, NPE, OOM, None, NPE], openj9=2, omr=1)
    openj9.write("unix.log", log)
    (openj9.root / "windows.log").write_bytes(b"\xef\xbb\xbf" + log.replace("\n", "\r\n").encode())
    assert "1 run left out: another failure" in openj9.run("record", "--log", "unix.log").stderr
    [entry] = entries(openj9)
    assert (entry["failures"], entry["runs"], entry["host"]) == (2, 4, "lnx-1")
    assert entry["candidate"] == {"openj9": openj9.commits["openj9"][2],
                                  "omr": openj9.commits["omr"][1]}
    assert "recorded already" in openj9.run("record", "--log", "windows.log", status=2).stderr
    openj9.run("undo")
    openj9.run("record", "--log", "windows.log")
    assert [{**again, "ended": 0} for again in entries(openj9)] == [{**entry, "ended": 0}]


def test_a_log_of_two_hosts_is_one_step_to_undo(openj9):
    openj9.run("start", *openj9.ranges())
    log = grinder(openj9, [NPE, None]) + grinder(openj9, [None] * 3, host="lnx-2")
    result = openj9.json("record", "--log", "-", stdin=log)
    assert [(h["host"], h["failures"], h["runs"]) for h in result["hosts"]] == \
        [("lnx-1", 1, 2), ("lnx-2", 0, 3)]
    assert openj9.json("undo")["hosts"] == []


def test_the_address_of_a_jenkins_build_stands_for_its_log(openj9):
    openj9.run("start", *openj9.ranges())
    with Loopback() as jenkins:
        jenkins.route(r"/job/Grinder/(\d+)/consoleText",
                      lambda request: grinder(openj9, [NPE] * int(request.groups[0])))
        for page in ("1/", "2/console", "3"):
            openj9.run("record", "--log", f"{jenkins.url}/job/Grinder/{page}")
        assert "404" in openj9.run("record", "--log", f"{jenkins.url}/gone", status=2).stderr
    assert [entry["failures"] for entry in entries(openj9)] == [1, 2, 3]


def test_logs_that_are_no_evidence_or_of_another_candidate_are_refused(openj9):
    openj9.recipe["test"]["require"] = "JIT is on"
    openj9.save()
    openj9.run("start", *openj9.ranges())
    end = f"openj9={openj9.commits['openj9'][4]},omr={openj9.commits['omr'][3]}"
    failing = grinder(openj9, [NPE], openj9=1)
    for log, options, message in [
            ("nothing of note\n", [], "no run of jitt"),
            (failing.replace("jitt", "other"), [], "no run in '-' passed or showed the failure"),
            (grinder(openj9, [None]), [], "lacks test.require"),
            (failing, ["--at", end], "but --at names"),
            (failing.replace(openj9.commits["openj9"][1][:11], "abcdef01234"), [], "outside"),
            (failing + grinder(openj9, [None], openj9=2), [], "several commits of 'openj9'")]:
        assert message in openj9.run("record", "--log", "-", *options, stdin=log, status=2).stderr
    assert "absent.log" in openj9.run("record", "--log", "absent.log", status=2).stderr
    assert entries(openj9) == []
