"""Builds and runs on another machine, which is a real sshd on the loopback interface."""
import os
import shlex
import signal
from pathlib import Path

import pytest

from project import alive, wait_for
from sshd import SSHD, Sshd
from test_narrow import PLANTED, answer, jdk  # noqa: F401
from traces import events, finish, outcomes, runs

pytestmark = pytest.mark.skipif(not SSHD, reason="sshd is not installed")

# Each of these leaves its process id in the file "pids".
STUBBORN = """sh -c 'trap "" TERM; echo $$ >>"$HERE/pids"; exec sleep 300' >/dev/null 2>&1 &
setsid sh -c 'echo $$ >>"$HERE/pids"; exec sleep 300' &
until [ "$(cat "$HERE/pids" 2>/dev/null | wc -l)" -ge 2 ]; do sleep 0.05; done
"""


@pytest.fixture(scope="module")
def running_sshd(tmp_path_factory):
    started = Sshd(tmp_path_factory.mktemp("sshd"))
    yield started
    started.stop()


@pytest.fixture
def sshd(running_sshd):
    running_sshd.reset()
    return running_sshd


@pytest.fixture
def far(tmp_path):
    return tmp_path / "far 'side'"


@pytest.fixture
def over_ssh(sshd, far):
    return {"kind": "ssh", "hosts": ["one"], "options": ["-F", str(sshd.config)], "dir": str(far),
            "poll": "100ms"}


@pytest.fixture
def grind(project, over_ssh):
    """Starts `grind` on a product with one file. $HERE lets a test show us what it saw."""
    def start(command, count=1, executor=None, **test):
        if not (project.root / "product").exists():
            project.write("product/file", "as built\n")
        project.recipe = {"test": {"run": command, "env": {"HERE": str(project.root)}, **test},
                          "executor": {"test": {**over_ssh, **(executor or {})}}}
        project.save()
        return project.start("grind", "--product", "product", "--runs", count, "--json")
    return start


def log_of(run):
    return Path(run["log"]).read_text()


def await_no_process(project):
    assert len(project.lines("pids")) >= 2
    wait_for(lambda: not any(alive(pid) for pid in project.lines("pids")), 20)


def test_a_product_is_sent_once_and_the_log_comes_back(project, grind, sshd, far):
    project.write("product/file", "as built\n")
    (project.root / "product/large").write_bytes(os.urandom(2_000_000))
    project.write("data/test.sh", 'echo "$OJB_PRODUCT in $PWD: $(cat "$OJB_PRODUCT/file")"\n'
                  'echo "[$ONLY_HERE$GITHUB_TOKEN]" >&2')
    project.env.update(ONLY_HERE="ours", GITHUB_TOKEN="secret")
    result = finish(grind('sh "$OJB_RECIPE_DIR/data/test.sh"', 4, {"jobs": 3}, inputs=["data"]))
    assert (result["passes"], result["failures"]) == (4, 0)
    assert 2_000_000 < sshd.sent < 3_000_000
    for run in runs(project):
        first, second = log_of(run).splitlines()
        assert first.count(f"{far}/") == 2 and first.endswith(": as built")
        assert (second, run["host"]) == ("[]", "one")
    assert list(far.glob("*/sessions/*/jobs/*")) == []


def test_statuses_of_the_test_are_not_taken_for_those_of_ssh(project, grind):
    project.write("statuses", "exit 255\nkill -SEGV $$\ntrap '' TERM; kill 0; exit 0\n")
    finish(grind('echo >>"$HERE/count"; eval "$(sed -n "$(wc -l <"$HERE/count")p" "$HERE/statuses")"',
                 3, fail_on="^"))
    assert [run["outcome"] for run in runs(project)] == ["fail", "fail", "pass"]


@pytest.mark.parametrize("ending, outcome", [("true", "pass"), ("sleep 300", "fail")])
def test_no_process_outlives_its_run_or_the_timeout(project, grind, ending, outcome):
    finish(grind(STUBBORN + ending, timeout="3s"))
    assert outcomes(project) == [outcome]
    await_no_process(project)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_ojbisect(project, grind, far, number):
    process = grind(STUBBORN + "sleep 300")
    wait_for(lambda: len(project.lines("pids")) == 2)
    process.send_signal(number)
    process.wait()
    await_no_process(project)
    wait_for(lambda: not list(far.glob("*/sessions/*/jobs/*")), 20)


def test_a_connection_that_is_cut_during_a_run_is_no_evidence(project, grind, sshd):
    process = grind(f'[ -e "$HERE/pids" ] && exit 0\n{STUBBORN}echo failed; sleep 300; exit 1')
    wait_for(lambda: len(project.lines("pids")) == 2)
    sshd.cut()
    result = finish(process)
    assert (result["passes"], result["failures"]) == (1, 0)
    assert "the connection to one was lost" in runs(project)[0]["note"]
    await_no_process(project)


def test_a_product_that_was_cut_on_its_way_is_never_tested(project, grind, sshd):
    for number in range(200):
        project.write(f"product/{number}", os.urandom(2048).hex())
    sshd.cut_after = 400_000
    result = finish(grind('[ "$(cat "$OJB_PRODUCT"/* | wc -c)" = 819200 ]'))
    assert (sshd.cuts, result["passes"], result["failures"]) == (1, 1, 0)


def test_a_copy_that_vanished_or_changed_here_is_sent_again(project, grind, far):
    command = 'cat "$OJB_PRODUCT"/*'
    project.write("product/kept", "kept\n")
    project.write("product/was-a-file", "old\n")
    finish(grind(command))
    (project.root / "product/was-a-file").unlink()
    project.write("product/new", "new\n")
    finish(grind(command))
    assert log_of(runs(project)[0]) == "kept\nnew\n"
    far.rename(far.with_name("gone"))
    finish(grind(command))
    assert log_of(runs(project)[0]) == "kept\nnew\n"


def test_runs_are_spread_over_the_hosts_that_answer(project, grind):
    result = finish(grind('echo >>"$HERE/started"; until [ $(wc -l <"$HERE/started") -ge 2 ]; do '
                          "sleep 0.05; done", 4, {"hosts": ["down", "one", "two"]}))
    assert result["passes"] == 4
    assert {run["host"] for run in runs(project) if run["outcome"] == "pass"} == {"one", "two"}
    lost = [run for run in runs(project) if run["outcome"] != "pass"]
    assert [run["host"] for run in lost] == ["down"] and "refused" in lost[0]["note"]


@pytest.mark.parametrize("executor, status, words", [
    ({"hosts": ["down"]}, 3, "ssh to down failed"), ({"hosts": None}, 2, "missing key 'hosts'"),
    ({"hosts": ["-oProxyCommand=false"]}, 2, "host"),
    ({"dir": "/dev/null/x"}, 2, "cannot be written")])
def test_what_cannot_work_is_said_before_the_first_run(grind, executor, status, words):
    process = grind("true", executor=executor)
    assert words in process.communicate()[1]
    assert process.returncode == status


def test_a_service_gets_a_port_there_and_is_stopped(project, grind):
    server = ("import os, socket, time; print(os.getpid(), file=open(os.environ['HERE'] + '/pids', "
              "'a'), flush=True); print('starting', flush=True); time.sleep(0.3); "
              "s = socket.create_server(('127.0.0.1', int(os.environ['OJB_PORT_WEB']))); "
              "time.sleep(300)")
    client = "import os, socket; socket.create_connection(('127.0.0.1', os.environ['OJB_PORT_WEB']))"
    service = {"name": "web", "run": f"/usr/bin/python3 -c {shlex.quote(server)}",
               "ready": {"output": "starting", "port": True}}
    result = finish(grind(f"/usr/bin/python3 -c {shlex.quote(client)}", 2, services=[service]))
    assert result["passes"] == 2 and "starting" in log_of(runs(project)[0])
    await_no_process(project)


def test_what_a_login_prints_does_not_spoil_the_files(project, grind, sshd):
    (sshd.home / ".bashrc").write_text("printf 'Welcome'\n")
    try:
        assert finish(grind('grep -q built "$OJB_PRODUCT/file"'))["passes"] == 1
    finally:
        (sshd.home / ".bashrc").unlink()


@pytest.mark.heavy
def test_a_hunt_builds_prepares_and_tests_there(project, over_ssh, sshd, far):
    # The product holds only links into the workspace, and "stale" shows an incremental build.
    build = """[ ! -e stale ] || echo incremental
touch stale && rm -rf out && mkdir out && cat vm/marks/* && ls vm/marks >list
ln -s "$PWD/list" out/absolute && ln -s ../vm/marks out/relative"""
    project.repository("vm", 4).recipe = {
        "components": {"vm": {"repo": "vm"}}, "executor": over_ssh,
        "build": {"run": build, "product": "ou[t]", "cost": "20m"},
        "test": {"prepare": 'echo vm-3 >"$OJB_TEST_DIR/bad"', "cost": "2m",
                 "run": 'cd "$OJB_PRODUCT" && ls relative | cmp - absolute || exit 127\n'
                        '! grep -qxf "$OJB_TEST_DIR/bad" absolute'}}
    project.save()
    result = project.hunt(until="confirm")
    assert project.culprit(result) == "vm-3" and result["confirmed"]
    logs = [log_of(build) for build in events(project, "build")]
    assert "incremental" in logs[1] and "incremental" not in logs[-1]
    assert {build["host"] for build in events(project, "build")} == {"one"}

    project.run("builds", "prune", "--all")
    project.write("product/file", "")
    project.run("grind", "--product", "product", "--test", "true", "--runs", 1)
    assert [path.name for path in far.rglob("absolute")] == []


def test_a_test_that_writes_into_the_product_there_decides_no_other_run(project, over_ssh):
    project.repository("vm", 2).recipe = {
        "components": {"vm": {"repo": "vm"}}, "executor": {"test": over_ssh},
        "build": {"run": "mkdir -p out && touch -d tomorrow out/from-a-fast-clock", "product": "out"},
        "test": {"run": 'cd "$OJB_PRODUCT" && [ ! -e used ] && touch used'}}
    project.save()
    result = finish(project.start("grind", "--at", "vm=main", "--runs", 3, "--json"))
    assert (result["passes"], result["failures"]) == (3, 0)
    assert "'product/used'" in result["warnings"][0]


@pytest.mark.heavy
def test_a_test_in_the_built_tree_gets_a_copy_that_refers_to_itself(project, over_ssh):
    build = """mkdir -p out && ln -sf "$PWD/vm" link-to-vm
echo "cd \\"$PWD\\" && mkdir used && [ ! -e link-to-vm/marks/vm-2 ]" >check.sh"""
    project.repository("vm", 3).recipe = {
        "components": {"vm": {"repo": "vm"}}, "executor": over_ssh,
        "build": {"run": build, "product": "out", "cost": "20m"},
        "test": {"run": "sh check.sh && [ -d used ]", "in_tree": True, "cost": "2m"}}
    project.save()
    assert project.culprit(project.hunt(until="commit")) == "vm-2"
    assert set(outcomes(project)) == {"pass", "fail"}


@pytest.mark.heavy
def test_a_hunt_finds_its_method_and_pass_there(project, over_ssh, jdk):
    build = f'mkdir -p out && cp {shlex.quote(str(jdk))}/vm out/toy && ls vm/marks >out/marks'
    project.repository("vm", 2).recipe = {
        "components": {"vm": {"repo": "vm"}}, "executor": {"test": over_ssh},
        "build": {"run": build, "product": "out", "cost": "20m"}, "handoff": {"engine": "openj9"},
        "test": {"run": '! grep -qx vm-2 "$OJB_PRODUCT/marks" || "$OJB_PRODUCT/toy"', "cost": "2m"}}
    project.save()
    result = project.hunt(until="handoff")
    assert project.culprit(result) == "vm-2" and answer(result) == PLANTED
    assert result["narrow"]["transformation"] in Path(result["narrow"]["diff"]).read_text()
    assert {run["host"] for run in runs(project)} == {"one"}
