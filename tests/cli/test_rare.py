"""Making a rare failure frequent, finding what it needs, and telling whether it is gone."""
import shlex
import signal

import pytest

from project import wait_for
from traces import runs

PLANTED = "echo java.lang.IllegalStateException: planted; exit 1"
SETTINGS = {name: {"options": [f"-X{name}"]} for name in ("a", "b", "c")}
# These count their calls, so that no test depends on chance. Each finds its own line in the count,
# because other runs may add theirs at the same time.
HELPERS = """
given() { case " $OJB_OPTIONS " in *" $1 "*) ;; *) false ;; esac; }
every() {
    echo $$ >>"$OJB_RECIPE_DIR/count-$2"
    awk "/^$$\\$/ { n = NR } END { exit n % $1 != 0 }" "$OJB_RECIPE_DIR/count-$2"
}
"""


def one_build(project, script, **test):
    project.write("jdk/release", "")
    project.write("test.sh", HELPERS + script)
    project.recipe = {"test": {"run": 'sh "$OJB_RECIPE_DIR/test.sh"', **test}}
    project.save()


def plant(project, script, every=30, test=None, **sections):
    """Merge 5 of 8 brings a rare failure."""
    project.repository("vm", 8).plant("has vm-5", every=every, before=HELPERS + script,
                                      test={"settings": SETTINGS, **(test or {})}, **sections)


def provoke_bad_end(project):
    """A hunt takes the setting from this session, even where it would not have been worth a check."""
    project.run("provoke", "--at", f"vm={project.commits['vm'][-1]}")


def table(result):
    return {" ".join(row["settings"]): row for row in result["provoking"]["tried"]}


def test_options_and_settings_reach_the_test_in_their_order(project):
    one_build(project, 'echo "$OJB_OPTIONS/$HEAP" >>"$OJB_RECIPE_DIR/seen"', options=["-Xown"],
              settings={**SETTINGS, "tight": {"env": {"HEAP": "small"}}})
    grind = ["grind", "--product", "jdk", "--runs", 1]

    project.run(*grind)
    result = project.json(*grind, "--setting", "b", "--setting", "tight", "--setting", "a")
    project.run(*grind, "--option", "-Xone", "--option", "-Xtwo")
    project.run(*grind, "--option", "")

    assert project.lines("seen") == ["-Xown/", "-Xown -Xb -Xa/small", "-Xone -Xtwo/", "/"]
    assert result["settings"] == ["b", "tight", "a"]
    assert "the recipe has a, b, c, tight" in project.run(*grind, "--setting", "d", status=2).stderr
    assert "'ojbisect provoke' first" in project.run(*grind, "--setting", "part", status=2).stderr


def test_provoke_combines_settings_and_passes_over_another_failure(project):
    one_build(project, f"""
        if given -Xa; then echo java.lang.OutOfMemoryError; exit 1; fi
        if given -Xb && given -Xc || {{ given -Xb && every 5 b; }} || every 60 any; then {PLANTED}; fi
        """, settings=SETTINGS)

    result = project.json("provoke", "--product", "jdk")

    assert result["settings"] == ["b", "c"]
    assert table(result)["a"]["failures"] == 0 < table(result)["a"]["others"]
    command = shlex.split(result["next"][0]["command"])
    again = project.json(*command[1:])
    assert again["failures"] > 0 == again["passes"]


def test_provoke_names_no_setting_if_none_helps(project):
    one_build(project, f"if every 7 any; then {PLANTED}; fi", settings=SETTINGS)

    result = project.json("provoke", "--product", "jdk")

    assert result["settings"] == []
    assert set(table(result)) == {"", "a", "b", "c"}
    assert "no setting helps" in result["headline"]


def test_a_vm_that_refuses_a_setting_has_not_failed(project):
    one_build(project, """
        if given -Xa; then
            echo 'JVMJ9VM007E Command-line option unrecognised: -Xa'
            echo 'Error: Could not create the Java Virtual Machine.'; exit 1
        fi
        ! { given -Xb || every 10 any; }""", settings=SETTINGS)

    result = project.json("provoke", "--product", "jdk")

    assert result["settings"] == ["b"]
    assert table(result)["a"]["failures"] == 0 < table(result)["a"]["others"]


@pytest.mark.heavy
def test_a_setting_under_which_the_test_hangs_is_given_up(project):
    one_build(project, f"given -Xa && sleep 600; if given -Xb || every 10 any; then {PLANTED}; fi",
              settings=SETTINGS)

    result = project.json("provoke", "--product", "jdk")

    assert result["settings"] == ["b"]
    assert table(result)["a"]["others"] == table(result)["a"]["runs"]


@pytest.mark.heavy
def test_passing_runs_are_cut_short_when_failures_come_early(project):
    one_build(project, f"if every 2 any; then {PLANTED}; fi; sleep 4")

    result = project.json("provoke", "--product", "jdk", "--jobs", 4, "--runs", 24)

    assert table(result)["short"]["others"] == 0 < table(result)["short"]["failures"]
    assert any(run["outcome"] == "pass" and run["seconds"] < 4 for run in runs(project))


HARNESS = """
echo "Testing: slow"; sleep 0.6; echo "Test result: PASSED"
echo "Testing: quick"
echo "Running command: /bin/sh \\"$OJB_PRODUCT/java\\" -cp \\"$OJB_RUN_DIR\\" 'a \\$b'"
if output=$(sh "$OJB_PRODUCT/java" -cp "$OJB_RUN_DIR" 'a $b'); then echo "Test result: PASSED"
else echo "Test result: FAILED"; echo " [OUT] $output"; fi
"""


def test_a_subtest_runs_by_itself_on_any_build(project):
    one_build(project, HARNESS, harness="cmdlinetester")
    for jdk in ("jdk", "other jdk"):
        project.write(f"{jdk}/java", HELPERS + f"""
            [ "$2 $3" = "$OJB_RUN_DIR a \\$b" ] || exit 127
            echo '{jdk}' >>"$OJB_RECIPE_DIR/used"
            if every 2 any; then {PLANTED}; fi""")

    result = project.json("provoke", "--product", "jdk", "--jobs", 2, "--runs", 30, "--extra", "image=jdk")
    fastest = shlex.split(result["next"][0]["command"])[1:]
    assert {"part", "--extra"} <= set(fastest) and project.json(*fastest)["failures"] > 0
    project.run("grind", "--product", "other jdk", "--setting", "part", "--runs", 2)

    assert table(result)["part"]["others"] == 0 < table(result)["part"]["failures"]
    assert project.lines("used")[-2:] == ["other jdk"] * 2
    assert all("Testing:" not in open(run["log"]).read() for run in runs(project))


def test_a_hunt_provokes_and_checks_the_culprit_as_reported(project):
    plant(project, f"if has vm-5 && given -Xb; then {PLANTED}; fi", test={"cost": "20m"})

    result = project.hunt(until="confirm")

    assert (project.culprit(result), result["settings"]) == ("vm-5", ["b"])
    assert result["provoking"]["as_reported"] is True
    assert result["runs"] < 150
    assert "b c" not in table(result) and "b a" not in table(result)
    assert "--setting b" in project.run("status").stdout


@pytest.mark.heavy
@pytest.mark.parametrize("woken", ["true", "has vm-2", "has vm-7"],
                         ids=["everywhere", "by an earlier commit", "by a later commit"])
def test_a_setting_that_wakes_another_bug_is_dropped(project, woken):
    plant(project, f"if {woken} && given -Xb; then {PLANTED}; fi", every=6)

    result = project.hunt(until="confirm")

    assert (project.culprit(result), result["settings"]) == ("vm-5", [])
    assert result["provoking"]["dropped"] == ["b"]


@pytest.mark.heavy
def test_a_setting_that_wakes_a_bug_does_not_hide_that_the_failure_is_older(project):
    project.repository("vm", 4).plant(
        "true", every=3, test={"settings": SETTINGS},
        before=HELPERS + f"if given -Xb; then has vm-3 || exit 0; {PLANTED}; fi")

    result = project.hunt(until="confirm", status=1)

    assert (result["status"], result["provoking"]["dropped"]) == ("not-in-range", ["b"])


@pytest.mark.heavy
@pytest.mark.parametrize("until, broken", [("commit", "false"), ("confirm", "has vm-7 && ! has vm-6")],
                         ids=["unconfirmed", "no transplant"])
def test_a_later_bug_that_a_setting_wakes_has_to_win_a_trial_without_it(project, until, broken):
    project.repository("vm", 8).plant(
        'has vm-5 && every 4 "$(ls "$marks" | wc -l)"', broken=broken, test={"settings": SETTINGS},
        before=HELPERS + f"if given -Xb; then has vm-7 || exit 0; {PLANTED}; fi")
    provoke_bad_end(project)

    result = project.hunt(until=until)

    assert (project.culprit(result), result["provoking"]["dropped"]) == ("vm-5", ["b"])


@pytest.mark.heavy
def test_suspects_that_no_build_separates_are_checked_without_the_setting(project):
    plant(project, f"if given -Xb; then has vm-7 || exit 0; {PLANTED}; fi", every=6,
          broken="has vm-7 && ! has vm-8")
    provoke_bad_end(project)

    result = project.hunt()

    assert (project.culprit(result), result["provoking"]["dropped"]) == ("vm-5", ["b"])


def test_the_result_says_what_was_shown_without_the_setting(project):
    plant(project, f"if has vm-5 && given -Xb; then {PLANTED}; fi", every=4)

    def said(*args):
        return " ".join(project.run(*project.ranges(), "--until", "confirm", *args).stdout.split())

    assert "The answer holds under this setting." in said("--setting", "b")
    assert not [run for run in runs(project) if run["question"].startswith("reported")]
    assert "The failure also showed without it." in said()
    project.recipe["test"]["cost"] = "3h"
    project.save()
    assert "too rarely to rule out that the good end has it too" in said()


@pytest.mark.heavy
def test_a_steady_failure_is_not_provoked_nor_one_whose_recipe_forbids_it(project):
    plant(project, 'echo "$OJB_OPTIONS" >>"$OJB_RECIPE_DIR/seen"', every=1)
    assert project.hunt()["settings"] == []
    project.plant("has vm-5", every=5, before='echo "$OJB_OPTIONS" >>"$OJB_RECIPE_DIR/seen"',
                  test={"settings": SETTINGS}, search={"provoke": False})
    assert project.culprit(project.hunt()) == "vm-5"

    assert set(project.lines("seen")) == {""}


def test_a_hunt_that_is_killed_while_it_provokes_goes_on(project):
    plant(project, f"""if given -Xb && every 1 b && [ ! -e "$OJB_RECIPE_DIR/go" ]; then sleep 60; fi
                       if has vm-5 && given -Xb; then {PLANTED}; fi""", test={"cost": "20m"})
    process = project.start(*project.ranges(), "--until", "confirm")
    wait_for(lambda: project.lines("count-b"))
    process.send_signal(signal.SIGKILL)
    process.wait()
    project.write("go", "")

    result = project.json("resume")

    assert (project.culprit(result), result["settings"]) == ("vm-5", ["b"])


@pytest.mark.heavy
def test_earlier_sessions_give_a_hunt_its_rate_and_its_setting(project):
    plant(project, f"if has vm-5 && given -Xb; then {PLANTED}; fi", every=10)
    at = ["--at", f"vm={project.commits['vm'][-1]}"]

    project.run("grind", *at, "--runs", 20)
    hunt = project.run(*project.ranges(), "--until", "commit")
    assert "taking the rate 2/20 from session 1" in hunt.stderr

    project.run("provoke", *at)
    hunt = project.run(*project.ranges(), "--until", "commit")
    assert "starting with the setting b from session 3" in hunt.stderr
    assert not [run for run in runs(project) if run["question"].startswith("provoke")]

    hunt = project.run(*project.ranges(), "--until", "commit", "--option", "-Xanother-test")
    assert "from session" not in hunt.stderr


def test_a_finished_jdk_gives_its_hint_by_the_commits_that_it_names(project):
    project.repository("openj9", 2).plant("has openj9-2", every=3)
    for name, commit in (("jdk", project.commits["openj9"][-1]), ("older", project.commits["openj9"][1])):
        project.write(f"{name}/openj9-2", "")
        project.write(f"{name}/release", f'SOURCE="OpenJDK:0123abc OpenJ9:{commit[:9]} OMR:4567def"\n')
        project.run("grind", "--product", name, "--runs", 6)

    assert "taking the rate 2/6 from session 1" in project.run(*project.ranges(), "--until", "commit").stderr


def test_isolate_finds_single_jit_items_and_ends_with_a_command_that_fails(project):
    one_build(project, f"""case $OJB_OPTIONS in *-Xdebug*-Xjit:*'{{a,b}}(count=1,x)'*) {PLANTED};; esac""",
              options=["-Xgcpolicy:balanced -Xdebug", "-Xjit:enableOSR,{a,b}(count=1,x),verbose",
                       "--add-opens a/b=c"])

    result = project.json("isolate", "--product", "jdk")

    assert result["options"] == ["-Xdebug", "-Xjit:{a,b}(count=1,x)"]
    assert len(result["given"]) == 6
    assert project.json(*shlex.split(result["next"][0]["command"])[1:])["passes"] == 0


def test_isolate_tells_which_parts_of_the_vm_are_needed(project):
    one_build(project, '"$OJB_PRODUCT/bin/java" Test')
    project.write("jdk/bin/java", f"""#!/bin/sh
        case $_JAVA_OPTIONS in *-Xint* | *-Xshareclasses:none*) exit 0;; esac; {PLANTED}""").chmod(0o755)

    result = project.json("isolate", "--product", "jdk")

    assert {part["name"]: part["needed"] for part in result["features"]} == \
        {"JIT": True, "AOT": False, "GC policy": False, "shared class cache": True}


def test_isolate_clears_no_part_of_a_vm_that_it_did_not_reach(project):
    one_build(project, PLANTED)
    project.write("jdk/bin/java", "").chmod(0o755)

    result = project.json("isolate", "--product", "jdk")

    assert {part["needed"] for part in result["features"]} == {None}


@pytest.mark.parametrize("before, after, verdict", [
    ("1/60", "0/500", "undecided"), ("6/60", "0/500", "fixed"), ("30/60", "5/500", "rarer"),
    ("100/500", "95/500", "same"), ("1/200", "30/100", "worse"), ("0/10", "0/10", "undecided")])
def test_compare_judges_counts(project, before, after, verdict):
    result = project.json("compare", "--before", before, "--after", after,
                          status=int(verdict == "undecided"))

    assert result["verdict"] == verdict
    assert not project.state.exists()


def test_the_runs_that_compare_asks_for_would_just_decide(project):
    def compare(after):
        return project.json("compare", "--before", "1/60", "--after", f"0/{after}", status=None)

    more = compare(500)["more_runs"]["after"]

    assert [compare(499 + more)["verdict"], compare(500 + more)["verdict"]] == ["undecided", "fixed"]


@pytest.mark.parametrize("text, message", [("7/5", "failures/runs"), ("1/0", "failures/runs"),
                                           ("nowhere", "is not a count")])
def test_compare_refuses_what_is_no_count(project, text, message):
    assert message in project.run("compare", "--before", text, "--after", "0/9", status=2).stderr


@pytest.mark.heavy
def test_compare_runs_two_builds_in_turns_and_goes_by_the_symptom(project):
    one_build(project, f"""echo "${{OJB_PRODUCT##*/}}" >>"$OJB_RECIPE_DIR/order"
        if [ ! -e "$OJB_PRODUCT/fix" ]; then if every 2 old; then {PLANTED}; fi
        elif every 3 new; then echo java.net.BindException; exit 1; fi""")
    project.write("fixed/fix", "")

    result = project.json("compare", "--before", "jdk", "--after", "fixed")

    assert result["verdict"] == "fixed" and result["after"]["others"] > 0
    assert project.lines("order")[2:8] == ["jdk", "fixed"] * 3
    assert project.json("compare", "--before", "10/20", "--after", "jdk")["verdict"] == "same"
