"""Kills, shortages and company: nothing is lost, and nobody is wrongly blamed."""
import itertools
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from jenkins_stand_in import Jenkins
from project import BINARY, alive, wait_for
from test_jenkins import Farm

# Every step takes minutes, so by default the sweep takes evenly spaced ones.
KILLS = int(os.environ.get("OJBISECT_KILLS", "16"))
SHIM = {"LD_PRELOAD": str(BINARY.parent / "tests/faults/kill-at.so")}
IS_WHOLE = 'has vm-0 || echo >>"$OJB_RECIPE_DIR/half-made"'
HOLD = ('if [ -e "$OJB_RECIPE_DIR/hold" ] && has vm-2 && ! has vm-4; then '
        'echo $$ >>"$OJB_RECIPE_DIR/held"; '
        'while [ -e "$OJB_RECIPE_DIR/hold" ]; do sleep 0.02; done; fi')


@pytest.fixture
def vm(project):
    return project.repository("vm", 4)


def start_held(vm, *args):
    """Starts a hunt and waits until HOLD has stopped it."""
    vm.write("hold", "")
    process = vm.start(*vm.ranges(), "--until", "commit", "--quiet", *args)
    wait_for(lambda: vm.lines("held"))
    return process


def processes_in(folder):
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            if os.readlink(f"/proc/{pid}/cwd").startswith(str(folder)) and alive(pid):
                found.append(pid)
        except OSError:
            continue
    return found


@pytest.mark.heavy
def test_a_kill_at_any_step_is_resumed_to_the_same_answer(project):
    project.repository("vm", 3, inner=2).plant("has vm-2-2", before=IS_WHOLE)
    project.env = {**SHIM, "KILL_COUNT": str(project.root / "steps")}
    whole = project.json(*project.ranges())
    steps = int(project.lines("steps")[0])
    assert steps > 100 and whole["confirmed"]

    for step in range(1, steps, max(1, steps // KILLS)):
        shutil.rmtree(project.state)
        project.write("runs", "")
        project.env = {**SHIM, "KILL_AT": str(step)}
        killed = project.start(*project.ranges())
        killed.communicate()
        project.env = {}
        began = project.run("status", status=None).returncode != 2
        result = project.json("resume") if began else project.json(*project.ranges())
        assert answer(result) == answer(whole) and result["culprit"]["revert"] == "fixes", step
        assert len(project.lines("runs")) - result["runs"] in (0, 1), step
        assert project.lines("half-made") == [], step
        wait_for(lambda: not processes_in(project.root), seconds=10)


def answer(result):
    """What does not depend on how many runs were made."""
    return result["confirmed"], result["settings"], sorted(
        (culprit["commit"], culprit["inner_commit"] or "") for culprit in result["culprits"])


def progress(project):
    """The numbers of sessions, and of builds and runs that have been recorded."""
    try:
        with closing(sqlite3.connect(f"file:{project.state}/ojbisect.db?mode=rw", uri=True)) as db:
            return db.execute("SELECT (SELECT count(*) FROM sessions), (SELECT count(*) FROM runs) "
                              "+ (SELECT count(*) FROM builds WHERE outcome = 'built')").fetchone()
    except sqlite3.OperationalError:
        return 0, 0


def hunt_through_kills(project):
    """Kills each process of one session a little later than the last, until it gets further."""
    stride, step, reached = max(1, 500 // KILLS), 1, (0, 0)
    for kills in itertools.count():
        project.env = {**SHIM, "KILL_AT": str(step)}
        done = project.run(*(["resume"] if reached[0] else project.ranges()), "--json", status=None)
        if done.returncode != -signal.SIGKILL:
            assert done.returncode == 0 and kills > 10, done.stderr
            assert project.lines("half-made") == []
            return json.loads(done.stdout)
        before, reached = reached, progress(project)
        step = step + stride if reached == before else max(1, step - 2 * stride + kills % stride)


@pytest.mark.heavy
def test_kills_throughout_a_hunt_in_the_tree_lose_neither_of_two_causes(project):
    project.repository("vm", 3, inner=2).plant("has vm-1-2 || has vm-3-1", before=IS_WHOLE,
                                               test={"in_tree": True})
    confirmed, _, culprits = answer(hunt_through_kills(project))
    assert confirmed
    assert {commit for commit, _ in culprits} == {project.commits["vm"][n] for n in (1, 3)}


@pytest.mark.heavy
def test_kills_throughout_a_hunt_that_provokes_keep_its_setting(project):
    eager = ('if [ "$EAGER" ] && has vm-2-2; then '
             "echo java.lang.IllegalStateException: planted; exit 1; fi")
    project.repository("vm", 3, inner=2).plant(
        "has vm-2-2", every=12, before=f"{IS_WHOLE}\n{eager}",
        test={"settings": {"eager": {"env": {"EAGER": "yes"}}}})
    assert answer(hunt_through_kills(project)) == (
        True, ["eager"], [(project.commits["vm"][2], project.inner["vm-2-2"])])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("during", ["build", "run"])
def test_a_signal_ends_the_job_and_the_hunt_resumes(vm, number, during):
    vm.plant("has vm-3", **({"before": HOLD} if during == "run" else {"broken": HOLD + "; false"}))
    process = start_held(vm)
    process.send_signal(number)
    message = process.communicate()[1]
    if number != signal.SIGKILL:
        assert process.returncode == 128 + number and "ojbisect resume 1" in message
    wait_for(lambda: not alive(vm.lines("held")[0]))
    (vm.root / "hold").unlink()
    result = vm.json("resume")
    assert (vm.culprit(result), result["broken_builds"]) == ("vm-3", [])
    assert result["runs"] == len(vm.lines("runs")) - (during == "run")


def test_a_session_has_one_owner_but_may_be_watched(vm):
    process = start_held(vm.plant("has vm-3", before=HOLD))
    assert "already running" in vm.run("resume", status=2).stderr
    status = vm.json("status")
    assert (status["status"], status["busy"]) == ("running", True)
    (vm.root / "hold").unlink()
    assert process.wait() == 0


def test_hunts_share_a_state_folder_from_its_first_moment(project):
    project.repository("vm", 8).plant("has vm-$OJB_TARGET")
    hunts = {n: project.start(*project.ranges(), "--target", n, "--quiet") for n in (2, 5, 7)}
    for n, process in hunts.items():
        out, err = process.communicate()
        assert process.returncode == 0, err
        assert project.commits["vm"][n][:10] in out


@pytest.mark.parametrize("trouble, cause", [("cp /bin/sh /dev/full", "disk is full"),
                                            ("kill -KILL $$", "memory"),
                                            ("kill -TERM $$", "memory")])
def test_a_build_that_runs_short_is_never_a_broken_commit(vm, trouble, cause):
    vm.write("short", "")
    vm.plant("has vm-3", broken=f'[ -e "$OJB_RECIPE_DIR/short" ] && ! has vm-4 && ! {trouble}')
    assert cause in vm.run(*vm.ranges(), "--until", "commit", status=3).stderr
    (vm.root / "short").unlink()
    result = vm.json("resume")
    assert (vm.culprit(result), result["broken_builds"]) == ("vm-3", [])


def test_a_commit_whose_build_is_always_killed_can_be_skipped(project):
    project.repository("vm", 8).plant("has vm-7", broken="has vm-3 && ! has vm-6 && kill -KILL $$")
    done = project.run(*project.ranges(), "--until", "commit", "--json", status=3)
    for _ in range(3):
        if done.returncode == 3:
            project.run(*re.search(r"ojbisect (skip .*)", done.stderr)[1].split())
            done = project.run("resume", "--json", status=None)
    assert project.culprit(json.loads(done.stdout)) == "vm-7"


def test_a_test_that_fails_on_another_full_disk_is_no_evidence(vm):
    vm.write("short", "")
    vm.plant("has vm-4", before='[ ! -e "$OJB_RECIPE_DIR/short" ] || has vm-4 || '
                                'cp /bin/sh /dev/full || exit 1')
    assert "disk is full" in vm.run(*vm.ranges(), "--until", "commit", status=3).stderr
    (vm.root / "short").unlink()
    result = vm.json("resume")
    assert (vm.culprit(result), result["warnings"]) == ("vm-4", [])


def test_nothing_starts_with_less_than_min_free(vm):
    vm.plant("has vm-3", storage={"min_free": "900T"})
    assert "storage.min_free" in vm.run(*vm.ranges(), status=3).stderr
    assert vm.lines("builds") == []


@pytest.mark.parametrize("during", ["build", "run"])
def test_a_disk_that_really_fills_up_blames_nobody(vm, during):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode != 0:
        pytest.skip("no mount namespace for a small file system")
    fill = ('[ -e "$OJB_RECIPE_DIR/once" ] && ! has vm-3 && rm "$OJB_RECIPE_DIR/once" && '
            '! cat /dev/zero 2>/dev/null >"$OJB_RECIPE_DIR/small/filler"')
    vm.write("once", "")
    vm.plant("has vm-3", storage={"min_free": "1M"},
             **({"before": fill + " && exit 1"} if during == "run" else {"broken": fill}))
    script = """mkdir small && mount -t tmpfs -o size=16M small small
        "$@" --state small/state; echo $? >first
        rm small/filler; "$1" resume --state small/state --quiet"""
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, "sh", BINARY, *vm.ranges(),
                           "--until", "commit"], cwd=vm.root, capture_output=True, text=True,
                          check=False)
    assert vm.lines("first") == ["3"] and "full" in done.stderr, done.stderr
    assert done.returncode == 0 and vm.commits["vm"][3][:10] in done.stdout, done.stderr


def spoil_pages(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


def make_newer(path):
    store = sqlite3.connect(path)
    store.execute("PRAGMA user_version = 999")
    store.close()


@pytest.mark.parametrize("spoil, cause", [
    (spoil_pages, "damaged"), (lambda path: path.write_text("some notes\n" * 99), "damaged"),
    (lambda path: path.write_text(""), "damaged"), (make_newer, "newer version")])
def test_a_database_that_cannot_be_trusted_is_left_alone(vm, spoil, cause):
    vm.plant("has vm-3").hunt()
    database = vm.state / "ojbisect.db"
    spoil(database)
    before = database.read_bytes()
    for args in (["status"], ["resume"], vm.ranges()):
        done = vm.run(*args, status=None)
        assert done.returncode in (2, 3) and cause in done.stderr
    assert database.read_bytes() == before


def test_a_farm_job_whose_supervisor_was_killed_is_stopped(project):
    with Jenkins() as jenkins:
        farm = Farm(project, jenkins)
        farm.grinder.hold = True
        process = farm.start(1)
        wait_for(lambda: any(seen.path.startswith("/ci/job/Grinder/1/")
                             for seen in jenkins.requests))
        [orphan] = farm.grinder.running
        supervisor = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
        os.kill(int(supervisor), signal.SIGKILL)
        wait_for(lambda: len(farm.grinder.builds) == 2, seconds=30)
        assert orphan not in farm.grinder.running
        farm.grinder.hold = False
        assert process.wait(60) == 0


def test_a_moved_state_folder_gets_a_new_manifest_and_no_more_work(vm):
    vm.plant("has vm-2", handoff={"engine": {"run": 'echo >>"$OJB_RECIPE_DIR/engine"'}})
    before = vm.hunt(until="handoff")
    vm.state = vm.state.rename(vm.root / "elsewhere")
    after = vm.json("resume")
    manifest = json.loads(Path(after["handoff"]["manifest"]).read_text())
    assert Path(manifest["culprit"]["product"], "vm-2").exists()
    assert (after["builds"], after["runs"]) == (before["builds"], before["runs"])
    assert len(vm.lines("engine")) == 1
