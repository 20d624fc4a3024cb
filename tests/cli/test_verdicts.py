"""Which failure counts. The logs in tests/data/logs are excerpts of what real tools printed."""
import pytest

from project import SOURCE, wait_for
from traces import outcomes, runs

LOGS = SOURCE / "tests/data/logs"
BOTH_FAIL = (LOGS / "tkg-cmdlinetester.log").read_text()


def passing(log, subtest):
    """The log of a run in which that subtest passes, and the other still fails."""
    start = log.index("Test result: FAILED", log.index(f"Testing: {subtest}"))
    end = log.index("\n", log.index(">> Success condition", start))
    return log[:start] + "Test result: PASSED" + log[end:]


def grind(project, test, *args, status=0):
    project.recipe = {"test": test}
    project.save()
    project.run("grind", "--product", ".", "--runs", 1, *args, status=status)
    return runs(project)[0]


def plant_subtests(project, bad):
    project.write("bad.log", BOTH_FAIL)
    project.write("good.log", passing(BOTH_FAIL, "rtc002"))
    project.repository("vm", 6).plant("false", test={"harness": "tkg"}, before=f"""
        if {bad}; then cat "$OJB_RECIPE_DIR/bad.log"; else cat "$OJB_RECIPE_DIR/good.log"; fi; exit 2""")


@pytest.mark.parametrize("args", [["--fail-on", "ClassCast"], ["--fail-on", "rtc002"],
                                  ["--subtest", "rtc002"], []], ids=str)
def test_a_subtest_that_always_fails_hides_no_other(project, args):
    plant_subtests(project, "has vm-4")

    assert project.culprit(project.hunt(*args)) == "vm-4"
    if not args:
        assert "NullPointerException in rtc001" in project.run("status").stdout


def test_nor_does_it_end_the_wait_for_a_rare_one(project):
    plant_subtests(project, 'has vm-4 && [ $(($(wc -l <"$OJB_RECIPE_DIR/runs") % 12)) = 0 ]')
    project.recipe["search"] = {"provoke": False}
    project.save()

    process = project.start(*project.ranges(), "--fail-on", "ClassCast", "--quiet")
    wait_for(lambda: len(project.lines("runs")) > 12)
    process.terminate()
    process.wait()

    assert [run["outcome"] for run in runs(project)[:12]] == ["pass"] * 11 + ["fail"]


def test_a_subtest_that_did_not_run_is_no_pass(project):
    log = passing(passing(BOTH_FAIL, "rtc002"), "rtc001").replace("_0_FAILED", "_0_PASSED")
    project.write("log", log[:log.index("TEST TARGETS SUMMARY")])

    run = grind(project, {"harness": "tkg", "run": 'cat "$OJB_RECIPE_DIR/log"'},
                "--subtest", "rtc003", status=3)

    assert run["note"] == "the subtest 'rtc003' did not run"


def test_without_fail_on_the_failure_of_the_bad_end_is_hunted(project):
    project.repository("vm", 8).plant("has vm-7", before="""
        if has vm-2 && ! has vm-6; then echo java.lang.NoClassDefFoundError: Helper; exit 1; fi""")

    assert project.culprit(project.hunt()) == "vm-7"
    assert {run["outcome"] for run in runs(project) if "NoClassDef" in (run["signature"] or "")} \
        == {"other"}


def test_a_hunt_whose_older_builds_all_fail_in_another_way_has_ended(project):
    project.repository("vm", 3).plant("has vm-2", before="has vm-2 || exit 1")

    assert project.hunt("--fail-on", "planted", until="confirm", status=1)["status"] == "ambiguous"


@pytest.mark.parametrize("message", [
    'java.lang.RuntimeException: $(ls "$marks" | tr -d "\\n-" | tr 0-9 a-j)',
    'Type=Segmentation error vmState=0x000$(ls "$marks" | wc -l | cut -c1 | tr 5 4)0000'])
def test_details_that_vary_do_not_split_one_bug(project, message):
    project.repository("vm", 8).plant("false", before=f'if has vm-3; then echo "{message}"; exit 1; fi')

    assert project.culprit(project.hunt()) == "vm-3"
    assert "other" not in outcomes(project)


def server(command):
    return [{"name": "jitserver", "run": f"{command}; exec sleep 60", "ready": {"output": "^ok$"}}]


def test_a_crash_of_the_server_is_a_failure_although_the_client_passes(project):
    run = grind(project, {"run": "true", "services": server(f"cat {LOGS}/jitserver-crash.log")})

    assert (run["outcome"], run["signature"]) == ("fail", "crash vmState=0x000507ff")


def test_fail_on_does_not_match_the_methods_that_a_server_compiled(project):
    chatter = f"grep '^#JITServer\\|^ok' {LOGS}/jitserver-crash.log"
    test = {"run": "echo java.lang.IllegalStateException; exit 1", "services": server(chatter)}
    assert "compiled java/lang/Double.longBits" in (LOGS / "jitserver-crash.log").read_text()

    assert grind(project, test, "--fail-on", "Double")["outcome"] == "other"


@pytest.mark.parametrize("log, method", [("jitserver-crash.log", "RemoteCrash.price(II)I"),
                                         ("javacore.txt", "Crash.price(II)I")])
def test_the_method_of_a_crash_is_read(project, log, method):
    assert project.json("parse", LOGS / log)["failure"]["method"] == method


def test_the_processor_features_of_a_javacore_are_no_targets(project):
    project.write("javacore.txt", (LOGS / "javacore.txt").read_text() +
                  "2CIJITFEATURE  CPU features (JIT): fpu cx8 sse2 ssse3 fma sse4_1 sse4_2 popcnt\n")

    assert project.json("parse", "javacore.txt")["tests"] == []


@pytest.mark.parametrize("harness, command", [
    ("exit", "kill -KILL $$"), ("exit", "sh -c 'kill -KILL $$'; exit 1"),
    ("jtreg", "echo 'TEST: a/B.java'; echo 'TEST RESULT: Failed. Unexpected exit from test [exit code: 137]';"
              "echo 'Test results: failed: 1'; exit 2")])
def test_a_test_that_is_killed_from_outside_is_no_evidence(project, harness, command):
    run = grind(project, {"harness": harness, "run": command}, status=3)

    assert run["outcome"] == "error" and "killed from outside" in run["note"]


def test_each_iteration_of_a_local_tkg_is_a_run(project):
    variation = "echo 'Running test t_0 ...'; echo \"t_0_$result(ITER_$((n += 1)))\""
    grind(project, {"harness": "tkg", "run": f"for result in PASSED FAILED PASSED; do {variation}; done; exit 2"})

    assert outcomes(project) == ["fail", "pass", "pass"]


def test_a_skipped_jtreg_test_is_no_pass(project):
    run = grind(project, {"harness": "jtreg", "run": f"cat {LOGS}/jtreg-skipped.log"}, status=3)

    assert "skipped" in run["note"]


def test_a_vm_that_crashes_in_test_prepare_has_failed(project):
    project.repository("vm", 4).plant("false", test={"prepare": """
        if test -e "$OJB_PRODUCT/vm-3"; then
            printf 'Unhandled exception\\nType=Segmentation error vmState=0x00000000\\n'; exit 255
        fi"""})

    assert project.culprit(project.hunt()) == "vm-3"
