"""Following a long hunt: its page, notify.run, and its progress in a log."""
import json
import os
import signal

from project import wait_for

NOTE = 'echo "$OJB_EVENT $OJB_STATUS $OJB_HEADLINE" >>events; cat >text; cp "$OJB_RESULT" json'


def page(project):
    path = project.state / "sessions/1/report.html"
    return path.read_text() if path.exists() else ""


def test_the_page_is_current_while_the_hunt_runs_and_when_it_stops(project):
    project.repository("vm", 4).plant("has vm-3", notify={"run": NOTE}, before=(
        'has vm-4 || test -e "$OJB_RECIPE_DIR/go" || exec sleep 99'))
    hunt = project.start(*project.ranges(), "--quiet")
    wait_for(lambda: "planted" in page(project) and "it was testing" in page(project))
    assert 'http-equiv="refresh"' in page(project) and "<h1>Running" in page(project)
    hunt.terminate()
    hunt.communicate()
    assert "stopped by signal 15" in page(project) and "refresh" not in page(project)
    assert [line.split()[:2] for line in project.lines("events")] == [["stopped", "running"]]
    project.write("go", "")
    project.run("resume")
    assert "<h1>Culprit" in page(project) and "stopped" not in page(project)


def test_notify_hears_of_the_culprit_once_and_then_of_the_end(project):
    project.repository("vm", 4, inner=2).plant("has vm-3-2", notify={"run": NOTE})
    result = project.hunt(until="handoff")
    said = f"found {result['headline']}"
    assert project.lines("events") == [f"culprit {said}", f"ended {said}"]
    assert json.loads((project.root / "json").read_text())["culprit"] == result["culprit"]
    assert project.lines("text")[0] == result["headline"]
    project.run("resume")
    assert project.lines("events")[2:] == [f"ended {said}"]


def test_a_failing_notification_is_only_a_warning(project):
    project.repository("vm", 2).plant("has vm-2", notify={"run": "sleep 9 & echo no mail; exit 7"})
    assert "notify.run failed: it ended with status 7" in project.run(*project.ranges()).stderr
    assert project.lines(project.state / "sessions/1/notify.log") == ["no mail"]


def test_a_manual_session_has_a_page_too(project):
    project.repository("vm", 4).plant("false").run("start", *project.ranges())
    project.run("bad", "--at", project.commits["vm"][2])
    assert "called bad" in page(project)


def test_the_log_tells_how_each_build_did_and_names_no_stage(project):
    project.repository("vm", 2).plant("has vm-2", every=3)
    good, bad = (f"vm {commit[:10]}" for commit in project.commits["vm"][1:])
    lines = project.run(*project.ranges()).stderr.splitlines()
    assert f"{good}: the first run passed" in lines
    assert (f"{bad}: run 3 was the first to fail "
            "(exception java.lang.IllegalStateException)") in lines
    assert "[trying a revert] With the culprit reverted, the bad end passes." in lines


def test_a_silent_step_says_that_it_is_still_working(project):
    project.repository("vm", 2).plant("true", before="exec sleep 99")
    hunt = project.start(*project.ranges())
    lines = iter(hunt.stderr.readline, "")
    assert next(line for line in lines if "testing" in line).startswith("[finding the commit] ")
    hunt.send_signal(signal.SIGALRM)
    assert next(lines) == "still working\n"


def test_jobs_stay_in_our_scheduling_group_so_that_nice_holds(project):
    project.repository("vm", 1).plant("false", before='ps -o ni=,sid= $$ >"$OJB_RECIPE_DIR/ps"')
    project.start("grind", "--at", "vm=main", "--runs", 1, preexec_fn=lambda: os.nice(3)).wait()
    assert project.lines("ps")[0].split() == [str(min(os.nice(0) + 3, 19)), str(os.getsid(0))]
