"""The openj9 engine, on the stand-in VM that tests/bench/narrow_vm.c describes."""
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from project import BINARY, SOURCE, wait_for

METHOD = "app/C5.run([ILjava/lang/String;)V"
PLANTED = ([METHOD], "warm", 7, "pass7", 3)
REFUSE = "echo '<JIT: fatal error, invalid command line>'; exit 1"


@pytest.fixture(scope="session")
def jdk(tmp_path_factory):
    folder, toy = tmp_path_factory.mktemp("jdk"), SOURCE / "data/demo/opt"
    subprocess.run(["cc", f"-I{toy}", "-o", folder / "vm", SOURCE / "tests/bench/narrow_vm.c",
                    toy / "options.c", toy / "compilation.c"], check=True)
    return folder


def vm(settings=""):
    return f'"$OJB_PRODUCT/vm" {settings}'


def when(option, action):
    """The start of a command, for runs that have the option."""
    return f'case "$TR_Options $_JAVA_OPTIONS" in *{option}*) {action};; esac; '


@pytest.fixture
def narrow(project, jdk):
    def run(command, *args, status=0, test=None):
        project.recipe = {"test": {"run": command, "cost": "1m", **(test or {})},
                          "search": {"reproduce_runs": 10}}
        project.save()
        return project.json("narrow", "--product", jdk, *args, status=status)
    return run


def answer(result):
    found = result["narrow"]
    return tuple(found[name] for name in
                 ("methods", "opt_level", "opt_index", "opt_name", "opt_sub_index"))


def reproduce(result):
    command = result["narrow"]["reproduce"]
    assert "\n" not in command
    return subprocess.run(command, shell=True, capture_output=True, text=True,
                          env={**os.environ, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}).stdout


def fails_each_time(result):
    return re.search(r"\b(\d+) of \1 runs failed", reproduce(result))


def test_a_steady_failure_ends_with_logs_a_reproducer_and_a_workaround(narrow, jdk):
    result = narrow(vm("methods=503 passes=120 pass=97"))
    found = result["narrow"]
    assert answer(result) == ([METHOD], "warm", 97, "pass97", 3)
    assert result["runs"] <= 66
    assert found["needs_aot"] is False and found["disabling_avoids"] is True
    assert "Planted" in Path(found["bad_log"]).read_text()
    assert "Planted" not in Path(found["good_log"]).read_text()
    changes = [line for line in Path(found["diff"]).read_text().splitlines()
               if line[0] in "+-" and line[:3] not in ("+++", "---")]
    assert changes == ["+[*]  97.3    O^O Planted in node [*]"]

    assert "AssertionError" in reproduce(result)
    option = found["workaround"].removeprefix("-Xjit:")
    assert "(disableOpts={pass97}),dontInline={" in option
    subprocess.run([jdk / "vm", "passes=120", "pass=97", f"own={option}"], check=True)


def test_the_reproducer_follows_the_state_folder(project, jdk):
    project.repository("vm", 1).plant("false", build={"run": f"mkdir -p out && cp {jdk}/vm out"},
                                      test={"run": vm()})
    project.json("grind", "--at", "vm=main", "--runs", 1)
    project.json("narrow", "--product", project.json("builds", "list")["builds"][0]["path"])
    project.state = project.state.rename(project.root / "it's moved")
    result = project.json("status")
    assert "AssertionError" in reproduce(result) and Path(result["narrow"]["diff"]).exists()


@pytest.mark.heavy
def test_a_failure_in_one_run_of_three(narrow):
    assert answer(narrow(vm('every=3 counter="$OJB_RECIPE_DIR/counter"'))) == PLANTED


def test_a_failure_without_compiled_code_is_not_jit(narrow):
    result = narrow(vm("method=0") + "; false", status=1)
    assert result["status"] == "not-jit" and result["narrow"]["methods"] is None


def test_a_failure_that_only_the_interpreter_avoids_is_not_called_not_jit(narrow):
    result = narrow(when("-Xint", "exit 0") + vm("method=0") + "; false", status=1)
    assert result["status"] == "inconclusive" and "passes with -Xint" in result["narrow"]["note"]


def test_a_compiler_crash_that_the_options_miss_is_not_called_not_jit(narrow):
    result = narrow(vm("method=0") + "; env -i " + vm("crash=1"), status=1)
    assert result["status"] == "inconclusive" and "OJB_JIT_OPTIONS" in result["narrow"]["note"]


def test_a_vm_that_starts_others_does_not_clear_the_jit(narrow):
    result = narrow(vm("method=0 child=1") + "; env -i " + vm(), status=1)
    assert result["status"] == "inconclusive" and "starts other" in result["narrow"]["note"]


def test_a_harness_that_may_keep_the_options_does_not_clear_the_jit(narrow):
    command = vm("method=0") + "; env -i " + vm() + " || echo 'Test results: failed: 1'; exit 2"
    result = narrow(command, status=1, test={"harness": "jtreg"})
    assert result["status"] == "inconclusive" and "harness" in result["narrow"]["note"]


@pytest.mark.parametrize("dlt", [1, 2])
def test_a_loop_in_progress_is_told_from_the_ordinary_compilation(project, narrow, dlt):
    found = narrow(vm(f"dlt={dlt}"))["narrow"]
    # The loop is compiled at hot, which says nothing about the method.
    assert found["opt_level"] == "warm" and "fixed levels" not in project.run("log").stdout
    assert (found["transformation"], found["dlt"]) == ("O^O Planted in node [*]", dlt == 2)
    changes = re.findall(r"(?m)^[-+](?![-+]).*", Path(found["diff"]).read_text())
    assert changes == ["+[*]   7.3    O^O Planted in node [*]"]


def test_compilations_that_cannot_be_told_apart_name_no_transformation(narrow):
    result = narrow(when("disableDynamicLoop", REFUSE) + vm("dlt=1"))
    assert answer(result) == PLANTED and "2 times" in result["narrow"]["note"]
    assert (result["narrow"]["transformation"], result["narrow"]["diff"]) == (None, None)


def test_the_workaround_is_for_the_inlined_callee_and_can_be_pasted(project, narrow, jdk):
    found = narrow(vm("caller=2"))["narrow"]
    assert (found["methods"], found["callee"]) == ([METHOD.replace("5", "2")], METHOD)
    pasted = re.search(r"Workaround +(.*)", project.run("report").stdout)[1]
    script = f'set -- {pasted}; "$0" caller=2 "own=${{1#-Xjit:}}"'
    assert "C5" in pasted and subprocess.run(["sh", "-c", script, jdk / "vm"]).returncode == 0


def test_a_failure_that_needs_timing_is_searched_synchronously(narrow):
    # The first run fails, as if by chance, and no other would without the option.
    luck = 'late=0; mkdir "$OJB_RECIPE_DIR/once" 2>/dev/null && late=100; '
    result = narrow(luck + vm("late=$late"))
    assert answer(result) == PLANTED and result["runs"] <= 66
    assert "AssertionError" in reproduce(result)


def test_a_test_that_passes_is_not_reproduced(narrow):
    result = narrow(vm("method=0"), status=1)
    assert (result["status"], result["runs"]) == ("not-reproduced", 10)


def test_options_that_never_reach_the_vm_give_no_answer(narrow):
    result = narrow("env -u TR_Options " + vm(), status=1)
    assert result["status"] == "inconclusive" and "OJB_JIT_OPTIONS" in result["narrow"]["note"]


def test_two_methods_that_fail_only_together(narrow):
    result = narrow(vm("also=9"))
    assert answer(result) == ([METHOD, METHOD.replace("5", "9")], *PLANTED[1:])


def test_no_workaround_is_given_that_does_not_work(narrow):
    found = narrow(vm() + " && " + vm("method=9"))["narrow"]
    assert found["methods"] == [METHOD] and found["workaround"].startswith("-Xjit:disableOpts=")
    found = narrow(vm() + " && " + vm("method=9 pass=2"))["narrow"]
    assert (found["workaround"], found["disabling_avoids"]) == (None, False)
    assert "other methods" in found["note"]


def test_a_failure_that_fades_is_found_by_exclusion(narrow):
    result = narrow(vm("methods=30 crowd=20"))
    assert answer(result) == PLANTED and result["narrow"]["faded"]


def test_a_named_method_is_tried_first(narrow):
    plain = narrow(vm("methods=500 method=333"))
    hinted = narrow(vm("methods=500 method=333"), "--method", "app.C333::run")
    assert answer(hinted) == answer(plain) and hinted["runs"] <= plain["runs"] - 4


def test_a_crash_in_the_compiler_leaves_no_line_in_the_log(narrow):
    result = narrow(vm("crash=1 level=hot methods=500"))
    assert answer(result) == ([METHOD], "hot", *PLANTED[2:])
    assert result["runs"] <= 30


def test_a_crash_that_names_no_method_needs_one_given(narrow):
    command = vm("crash=1") + " >out || { grep -v Method_being out; exit 1; }"
    assert "--method" in narrow(command, status=1)["narrow"]["note"]
    assert answer(narrow(command, "--method", METHOD)) == PLANTED


def test_failing_at_index_zero_is_an_answer(narrow):
    found = narrow(vm("pass=0"))["narrow"]
    assert (found["opt_index"], found["opt_name"], found["good_log"]) == (0, None, None)
    assert found["workaround"].startswith("-Xjit:exclude=")


def test_limits_that_miss_the_method_are_not_taken_for_index_zero(narrow):
    result = narrow('TR_Options=${TR_Options%%,\\{*} ' + vm(), status=1)
    assert result["status"] == "inconclusive" and answer(result)[:3] == ([METHOD], "warm", None)


def test_of_several_recompilations_the_faulty_one_is_searched(narrow):
    command = f'{vm("level=hot")}; status=$?; {vm("level=scorching pass=99")}; exit $status'
    assert answer(narrow(when("optLevel", "exit 0") + command)) == ([METHOD], "hot", *PLANTED[2:])


def test_a_pass_that_is_wrong_without_any_transformation(narrow):
    assert answer(narrow(vm("sub=0 level=very-hot"))) == ([METHOD], "veryHot", 7, "pass7", 0)


@pytest.mark.parametrize("shy, sub_index", [(1, 3), (2, None)])
def test_a_failure_that_hides_from_logs(narrow, shy, sub_index):
    result = narrow(vm(f"shy={shy}"))
    assert answer(result) == (*PLANTED[:4], sub_index)
    assert "Tracing hides" in result["narrow"]["note"] and "AssertionError" in reproduce(result)


def test_another_failure_at_some_indices_is_no_evidence(narrow):
    assert answer(narrow(vm("passes=20 pass=14 other=6 until=11")))[2] == 14
    hidden = narrow(vm("other=6 until=7"), status=1)
    assert hidden["status"] == "ambiguous" and answer(hidden)[:3] == ([METHOD], "warm", None)


def test_a_long_stretch_of_other_failures_is_stepped_over(narrow):
    result = narrow(vm("passes=120 pass=97 other=30 until=79"))
    assert answer(result)[2] == 97 and result["runs"] <= 66


def test_failures_of_no_known_kind_are_told_apart_by_their_last_words(narrow):
    command = (vm("passes=20 pass=14 other=6 until=11") + ' >out && exit; grep -q Memory out && '
               'echo "no room" || echo "wrong sum $$"; exit 1')
    assert answer(narrow(command))[2] == 14


def test_another_failure_without_aot_does_not_show_that_aot_is_needed(narrow):
    result = narrow(when("-Xnoaot", "echo java.lang.OutOfMemoryError; exit 1") + vm("aot=1"))
    assert answer(result) == PLANTED and result["narrow"]["needs_aot"] is None


@pytest.mark.parametrize("aot, needed", [(1, False), (2, True)])
def test_whether_it_needs_aot(narrow, aot, needed):
    result = narrow(vm(f"aot={aot}"))
    assert answer(result) == PLANTED and result["narrow"]["needs_aot"] is needed
    assert (result["narrow"]["workaround"] == "-Xnoaot") is needed
    assert result["narrow"]["disabling_avoids"] is True


@pytest.mark.parametrize("name, key", [
    ("p/Caf\u00e9$1.it's {a}, b|c([[Lx;)[I", None),
    ("p/C.m(" + "Ljava/lang/Object;" * 70 + ")V", None),
    ("p/C$$Lambda$#/@.run()V", "p/C$$Lambda$*/*.run()V"),
], ids=["punctuation", "long", "lambda"])
def test_awkward_names(narrow, name, key):
    assert answer(narrow(vm(shlex.quote(f"name={name}")))) == ([key or name], *PLANTED[1:])


def test_a_lambda_whose_number_comes_back_at_times_is_no_rare_failure(narrow):
    count = 'echo >>"$OJB_RECIPE_DIR/runs"; n=$(($(wc -l <"$OJB_RECIPE_DIR/runs") % 5)); '
    result = narrow(count + vm("'name=p/C$$Lambda$'$n'/@.run()V'"))
    assert answer(result) == (["p/C$$Lambda$*/*.run()V"], *PLANTED[1:]) and result["runs"] <= 66


def test_a_failure_that_needs_the_tests_own_subset(narrow):
    result = narrow(when("'}('", "exit 0") + when("'}{'", "exit 0") + vm())
    assert answer(result) == PLANTED and "AssertionError" in reproduce(result)
    assert result["narrow"]["workaround"] == "-Xjit:disableOpts={pass7}"


def test_the_tests_own_options_survive(narrow):
    test = {"env": {"TR_Options": "${OJB_JIT_OPTIONS},exclude={app/C3.*}"}}
    command = 'case $TR_Options in "exclude={app/C3.*}"*) ;; *) exit 0;; esac; '
    result = narrow(command + vm("'own=exclude={app/C2.*}'"), test=test)
    assert answer(result) == PLANTED and fails_each_time(result)


def test_a_harness_and_a_server_that_are_vms_too(narrow):
    server = {"name": "jitserver", "run": vm("method=0 methods=3") + "; echo up; exec sleep 99",
              "ready": {"output": "up"}}
    harness = vm("method=0 methods=20") + " && env -u TR_Options "
    result = narrow(harness + vm('own="$OJB_JIT_OPTIONS"'), test={"services": [server]})
    assert answer(result) == PLANTED
    assert fails_each_time(result)
    found = result["narrow"]
    found["reproduce"] = found["reproduce"].replace("SubIndex=3", "SubIndex=2")
    assert re.search(r"\b0 of \d+ runs failed", reproduce(result))


def test_a_pass_needs_no_proof_of_a_compilation_that_was_forbidden(narrow):
    command = vm() + ' && { grep -h C5 "$OJB_RUN_DIR"/../vlog*; true; }'
    assert answer(narrow(command, test={"require": "C5"})) == PLANTED


def test_rejected_options_are_no_test_failure(project, jdk):
    command = 'TR_Options=$(echo "$TR_Options" | sed s/limitFile/limitFlie/) ' + vm()
    done = project.run("narrow", "--product", jdk, "--test", command, status=3)
    assert "rejected" in done.stderr and "limitFlie" in done.stderr
    assert project.json("status")["narrow"]["methods"] is None


@pytest.mark.parametrize("output", ["", ">/dev/null 2>&1"], ids=["shown", "hidden"])
def test_a_vm_without_the_short_log_gets_the_full_one(narrow, output):
    result = narrow(f"({when('optDetails', REFUSE)}{vm()}) {output}")
    assert answer(result) == PLANTED and "traceFull" in result["narrow"]["reproduce"]


def test_a_refused_way_to_disable_the_pass_says_nothing_of_the_pass(narrow):
    found = narrow(when("disableOpts", REFUSE) + vm())["narrow"]
    assert found["disabling_avoids"] is None and found["workaround"].startswith("-Xjit:exclude=")


def test_a_search_that_ran_out_of_budget_goes_on(project, narrow):
    assert narrow(vm(), "--budget", "0.001s", status=1)["status"] == "out-of-budget"
    assert answer(project.json("resume", "--budget", "1h")) == PLANTED


def test_the_leading_suspects_are_shown_when_the_budget_ends(project, narrow):
    slow = 'echo >>"$OJB_RECIPE_DIR/runs"; [ $(wc -l <"$OJB_RECIPE_DIR/runs") != 8 ] || sleep 8; '
    found = narrow(slow + vm(), "--budget", "8s", status=1)["narrow"]
    assert found["status"] == "out-of-budget" and found["suspects"][0]["probability"] > 0
    assert found["suspects"][0]["name"] in project.run("report", status=None).stdout


def test_a_killed_search_resumes_without_repeating_runs(project, jdk):
    hold = ('echo >>"$OJB_RECIPE_DIR/runs"; '
            '[ $(wc -l <"$OJB_RECIPE_DIR/runs") != 15 ] || exec sleep 99; ')
    project.write("ojbisect.yaml", json.dumps({"test": {"run": hold + vm()}}))
    process = project.start("narrow", "--product", jdk, "--quiet")
    wait_for(lambda: len(project.lines("runs")) == 15)
    process.kill()
    process.wait()
    result = project.json("resume")
    assert answer(result) == PLANTED and result["runs"] == len(project.lines("runs")) - 1
    assert project.json("resume")["runs"] == result["runs"]


@pytest.mark.heavy
def test_a_hunt_hands_off_and_its_manifest_is_enough(project, jdk):
    project.repository("vm", 3).plant("false", handoff={"engine": "openj9"})
    project.recipe["test"]["run"] = f'! test -e "$OJB_PRODUCT/vm-2" || {jdk}/vm'
    project.save()
    hunt = project.hunt(until="handoff")
    assert project.culprit(hunt) == "vm-2" and answer(hunt) == PLANTED

    (project.root / "ojbisect.yaml").unlink()
    again = project.json("narrow", "--manifest", hunt["handoff"]["manifest"])
    assert answer(again) == PLANTED and again["builds"] == 0


def test_the_manifest_of_a_fix_leads_to_the_parent(project, jdk):
    project.repository("vm", 2).plant("false")
    project.recipe["test"]["run"] = f'test -e "$OJB_PRODUCT/vm-2" || {jdk}/vm'
    project.save()
    hunt = project.hunt("--find-fix", until="handoff")
    assert answer(project.json("narrow", "--manifest", hunt["handoff"]["manifest"])) == PLANTED


@pytest.mark.parametrize("args, message", [
    ([], "exactly one of"),
    (["--product", "missing", "--test", "true"], "'missing'"),
    (["--product", ".", "--test", "true", "--engine", "graal"], "'graal'"),
    (["--manifest", "other.json"], "not a hand-off manifest"),
    (["--replay", "other.json"], "not the replay.json"),
    (["--product", ".", "--recipe", "slow.yaml"], "slowdown"),
    (["--agent-log", "other.json"], "no output of the debug agent"),
])
def test_mistakes_start_no_session(project, args, message):
    project.write("slow.yaml", "test: {run: bench, metric: 'score=(.*)'}")
    project.write("other.json", '{"format": 2}')
    assert message in project.run("narrow", *args, status=2).stderr
    assert not project.state.exists()
