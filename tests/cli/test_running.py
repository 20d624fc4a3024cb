"""Runs: outcomes, folders, services, test material, and tests that misbehave."""
import os
import sqlite3
import sys

import pytest

from project import alive

SERVER = """
import os, socket
with open(os.environ["OJB_RECIPE_DIR"] + "/pids", "a") as pids:
    print(os.getpid(), file=pids)
listener = socket.create_server(("127.0.0.1", int(os.environ["OJB_PORT_SERVER"])))
print("ready", flush=True)
while True:
    with listener.accept()[0] as client:
        client.sendall(" ".join(os.listdir(os.environ["OJB_PRODUCT"])).encode())
"""


@pytest.fixture
def vm(project):
    return project.repository("vm", 4)


def grind(project, command, runs=1, status=0, **test):
    project.recipe = {"test": {"run": command, **test}, **project.recipe}
    project.save()
    return project.json("grind", "--product", project.root, "--runs", runs, status=status)


def outcomes(result):
    return {symptom["outcome"]: symptom["runs"] for symptom in result["symptoms"]}


def test_each_run_has_an_empty_folder_of_its_own(vm):
    vm.plant("has vm-2", before='[ -z "$(ls -A)" ] && [ "$PWD" = "$OJB_RUN_DIR" ] || exit 127; '
                                "touch left")
    assert vm.culprit(vm.hunt()) == "vm-2"
    assert len(set(vm.lines("runs"))) == len(vm.lines("runs"))


def test_other_failures_are_counted_apart(vm):
    other = '[ $(($(wc -l <"$OJB_RECIPE_DIR/runs") % 2)) = 0 ] && echo java.net.BindException && exit 1'
    result = vm.plant("has vm-3", before=other).hunt("--fail-on", "IllegalState")
    assert vm.culprit(result) == "vm-3"
    assert outcomes(result)["other"] == result["runs"] // 2


def test_a_bad_end_that_fails_only_in_another_way_says_so(vm):
    message = vm.plant("true").run(*vm.ranges(), "--fail-on", "Segfault", status=3).stderr
    assert "another way" in message and "IllegalStateException" in message
    assert len(vm.lines("runs")) == 10


@pytest.mark.parametrize("test, before, cause", [({"require": "remote"}, "", "test.require"),
                                                 ({}, "no-such-program || exit", "127")])
def test_runs_that_did_not_really_run_stop_the_hunt(vm, test, before, cause):
    vm.plant("false", before=before, test=test)
    assert cause in vm.run(*vm.ranges(), status=3).stderr


def test_status_125_skips_the_candidate(vm):
    # Commits that the hunt makes to get round the skipped one are skipped too.
    result = vm.plant("has vm-3", before="""has vm-2 && ! has vm-3 && exit 125
git -C "$OJB_RECIPE_DIR/vm" cat-file -e "$OJB_SHA_VM" || exit 125""").hunt(status=1)
    assert {s["commit"] for s in result["suspects"]} == set(vm.commits["vm"][2:4])


@pytest.mark.parametrize("test, outcome", [({}, "fail"), ({"on_timeout": "other"}, "other"),
                                           ({"fail_on": "never"}, "other")])
def test_a_timeout_counts_as_the_recipe_says(project, test, outcome):
    assert outcomes(grind(project, "sleep 600", timeout="100ms", **test)) == {outcome: 1}


def test_daemons_and_children_that_ignore_sigterm_end_with_the_run(project):
    note = 'echo $$ >>"$OJB_RECIPE_DIR/pids"; exec sleep 600'
    grind(project, f"""trap "" TERM; setsid sh -c '{note}' & sh -c '{note}' &
        until [ "$(cat "$OJB_RECIPE_DIR/pids" | wc -l)" = 2 ]; do sleep 0.01; done""")
    assert [alive(pid) for pid in project.lines("pids")] == [False, False]


def test_a_test_that_reads_standard_input_gets_none(project):
    project.recipe = {"test": {"run": "! read line"}}
    project.save()
    process = project.start("grind", "--product", ".", "--runs", 1)
    assert process.wait(timeout=120) == 0
    assert "0 of 1" in process.stdout.read()


@pytest.mark.heavy
def test_gigabytes_of_binary_output_cost_bounded_disk_and_memory(project):
    flood = "head -c 1100M /dev/zero"
    project.recipe = {"storage": {"log": "1M"}, "test": {
        "run": f"{flood}; printf '\\377\\nthe needle\\n'; {flood}; exit 1", "fail_on": "needle"}}
    project.save()
    process = project.start("grind", "--product", ".", "--runs", 1, "--quiet")
    output = process.stdout.read()
    assert os.wait4(process.pid, 0)[2].ru_maxrss < 200 * 1024
    assert "1 of 1" in output
    assert sum(f.stat().st_size for f in project.state.rglob("*.log")) < 1.1 * 2**20


def test_only_a_few_folders_with_cores_are_kept_but_every_log_is(project):
    project.recipe = {"storage": {"keep_failures": 2}}
    grind(project, "echo dumped; head -c 100000 /dev/zero >core; exit 1", runs=6)
    assert len(list(project.state.rglob("core"))) == 2
    assert [log.read_text() for log in project.state.rglob("output.log")] == ["dumped\n"] * 6


def test_jobs_run_side_by_side_unless_the_test_is_exclusive(project):
    meet = ('touch "$OJB_RECIPE_DIR/in-$$"; '
            'until [ $(ls "$OJB_RECIPE_DIR" | grep -c ^in-) -ge 4 ]; do sleep 0.01; done')
    assert grind(project, meet, runs=4, jobs=4, timeout="100s")["passes"] == 4
    project.recipe = {}
    alone = 'mkdir "$OJB_RECIPE_DIR/port" && sleep 0.05 && rmdir "$OJB_RECIPE_DIR/port"'
    assert grind(project, alone, runs=6, jobs=4, exclusive=True)["passes"] == 6


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_build_overlaps_the_runs_only_with_several_jobs(project, jobs):
    project.repository("vm", 16).plant("has vm-6", every=3, test={"cost": "10m"},
                                       before="sleep 0.0$(($$ % 5))")
    assert project.culprit(project.hunt("--jobs", jobs)) == "vm-6"
    # Jobs are numbered as they start, so one that ends after a later one has overlapped it.
    with sqlite3.connect(project.state / "ojbisect.db") as store:
        ends = store.execute("SELECT log, ended, 'run' FROM runs UNION "
                             "SELECT log, ended, 'build' FROM builds").fetchall()
    jobs_seen = [(int(log.split("/")[-2]), ended, kind) for log, ended, kind in ends if log]
    assert (jobs > 1) == any(a[0] < b[0] and a[1] > b[1] and a[2] != b[2]
                             for a in jobs_seen for b in jobs_seen)


def test_material_matches_the_product_on_a_cache_hit_too(vm):
    vm.plant("has vm-3", before='''
        for theirs in "$OJB_TEST_DIR" "$OJB_EXTRA_TEST_IMAGE"; do
            [ "$(ls "$theirs")" = "$(ls "$OJB_PRODUCT")" ] || exit 127
        done; [ "$HOME_OF_VM" = "$OJB_PRODUCT/home" ] || exit 127''',
             build={"extras": {"test_image": "vm/mar*"}},
             test={"prepare": 'cp "$OJB_WORKSPACE"/vm/marks/* "$OJB_TEST_DIR"',
                   "env": {"HOME_OF_VM": "${OJB_PRODUCT}/home"}})
    for result in (vm.hunt(), vm.hunt("--jobs", 2)):
        assert vm.culprit(result) == "vm-3" and "error" not in outcomes(result)


@pytest.mark.parametrize("ready", [{"output": "^ready$"}, {"port": True}])
def test_a_service_comes_from_the_product_and_is_always_stopped(vm, ready):
    vm.write("server.py", SERVER)
    vm.plant("bash -c 'grep -qw vm-3 </dev/tcp/127.0.0.1/$OJB_PORT_SERVER'", test={"services": [
        {"name": "server", "run": f'{sys.executable} -S "$OJB_RECIPE_DIR/server.py"',
         "ready": ready}]})
    result = vm.hunt()
    assert vm.culprit(result) == "vm-3"
    assert [alive(pid) for pid in vm.lines("pids")] == [False] * result["runs"]


def test_a_service_that_does_not_start_is_no_failure_of_the_test(vm):
    vm.plant("true", test={"services": [
        {"name": "server", "run": "echo no port; exit 2", "ready": {"output": "ready"}}]})
    message = vm.run(*vm.ranges(), status=3).stderr
    assert "'server' ended with status 2" in message and "no port" in message
    assert vm.lines("runs") == []


def test_tokens_reach_no_build_and_no_test(vm):
    vm.plant("has vm-2", before="env", broken="! env").env = {"GITHUB_TOKEN": "s3cr3t"}
    vm.hunt(until="handoff")
    assert not any(b"s3cr3t" in f.read_bytes() for f in vm.state.rglob("*") if f.is_file())


def test_a_relative_script_works_as_an_option_and_is_refused_early_in_a_recipe(vm):
    vm.plant("has vm-2", test={"run": "./test.sh"})
    (vm.root / "test.sh").chmod(0o755)
    assert "OJB_RECIPE_DIR" in vm.run(*vm.ranges(), status=2).stderr
    assert vm.lines("builds") == []
    assert vm.culprit(vm.hunt("--test", "./test.sh 2>&1")) == "vm-2"


@pytest.mark.heavy
def test_a_run_that_hangs_without_a_timeout_does_not_outlast_the_budget(project):
    project.write("ojbisect.yaml", "test: {run: sleep 600}")
    result = project.json("grind", "--product", ".", "--budget", "2s", status=1)
    assert (result["status"], result["runs"]) == ("out-of-budget", 0)
    assert "test.timeout" in result["warnings"][0]


def test_each_of_tkg_s_iterations_is_a_run(project):
    results = ["PASSED", "FAILED", "PASSED"]
    project.write("tkg.log", "Running test t_0 ...\n" + "".join(
        f"== ITERATION {n} ==\nt_0_{result}(ITER_{n})\n" for n, result in enumerate(results, 1))
        + "(success rate: 2/3)\nt_0_FAILED\n")
    project.recipe = {"test": {"harness": "tkg", "run": 'cat "$OJB_RECIPE_DIR/tkg.log"; exit 2'}}
    project.save()

    result = project.json("grind", "--product", ".", "--runs", 6, status=None)

    assert (result["passes"], result["failures"]) == (4, 2)
