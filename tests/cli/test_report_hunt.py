"""Hunts that start from a failure report, or from the logs of two builds."""
import pytest

from loopback import Loopback
from project import git

PLANTED = "java.lang.IllegalStateException: planted"
# Every third run of any candidate fails in a way of its own.
NOISE = """if [ $(($(wc -l <"$OJB_RECIPE_DIR/runs") % 3)) = 0 ]; then
    echo 'java.net.BindException: port in use'; exit 1
fi"""


@pytest.fixture
def jdk(project):
    return project.repository("openj9", 6).repository("omr", 4)


def compare(project, name, good=0, bad=-1):
    line, repository = project.commits[name], {"omr": "openj9-omr"}.get(name, name)
    return f"https://github.com/eclipse/{repository}/compare/{line[good][:11]}...{line[bad][:9]}\n"


def banner(project, index):
    return "".join(f"12:00:00  {label:8} - {project.commits[label.lower()][index][:9]}\n"
                   for label in ("OpenJ9", "OMR"))


def write_issue(project, body=""):
    project.write("issue.md", f"Some_0 fails\n\n{body}\n"
                  + compare(project, "openj9") + compare(project, "omr"))


def hunt(project, *args, **options):
    return project.json("--report", "issue.md", "--until", "commit", *args, **options)


def last_words(project, status):
    return project.run("--report", "issue.md", status=status).stderr.rpartition("ojbisect: ")[2]


def refusal(project):
    err = last_words(project, 2)
    assert not project.lines("builds")
    return err


def test_an_issue_on_github_is_all_that_is_typed(jdk):
    jdk.plant("has omr-3", before='echo "$OJB_TARGET $OJB_VAR_JDK" >>"$OJB_RECIPE_DIR/given"',
              vars={"jdk": "8"})
    with Loopback() as github:
        github.route("/repos/o/r/issues/7", {"title": "Some_0 fails on JDK17", "body": PLANTED})
        github.route(".*/comments", [{"body": compare(jdk, name)} for name in jdk.commits])
        jdk.env["GITHUB_API_URL"] = github.url
        done = jdk.run("--report", github.url + "/o/r/issues/7", "--until", "commit")
    assert jdk.culprit(jdk.json("status")) == "omr-3"
    assert set(jdk.lines("given")) == {"Some_0 17"}
    assert "comment 2:1: " in done.stderr


def test_two_logs_bound_the_hunt(jdk):
    jdk.plant("has openj9-2")
    jdk.write("good.log", banner(jdk, 0) + "Some_0_PASSED\n")
    bad = banner(jdk, -1) + PLANTED + "\nSome_0_FAILED\n"
    result = jdk.json("--good-report", "good.log", "--bad-report", "-", "--until", "commit",
                      stdin=bad)
    assert jdk.culprit(result) == "openj9-2"


def test_a_lone_banner_is_held_still_beside_a_range(jdk):
    jdk.plant("has openj9-4")
    jdk.write("issue.md", "Crash\n\n" + banner(jdk, -1) + compare(jdk, "openj9"))
    suspects = jdk.json("plan", "--report", "issue.md")["suspects"]
    assert {suspect["commit"] for suspect in suspects} == set(jdk.commits["openj9"][1:])


def test_flags_beat_the_report(jdk):
    jdk.plant("has openj9-5", before='echo "$OJB_TARGET" >>"$OJB_RECIPE_DIR/given"')
    write_issue(jdk)
    line = jdk.commits["openj9"]
    result = hunt(jdk, "--openj9", f"{line[4]}..{line[5]}", "--omr", "main", "--target", "Mine_1")
    assert (jdk.culprit(result), result["builds"]) == ("openj9-5", 2)
    assert set(jdk.lines("given")) == {"Mine_1"}


def test_a_conflict_stops_the_hunt_until_its_flag_settles_it(jdk):
    jdk.plant("has omr-2")
    write_issue(jdk, compare(jdk, "omr", 1, 2))
    err = refusal(jdk)
    assert "line 3 of issue.md" in err and "line 6 of issue.md" in err and "--omr GOOD..BAD" in err
    assert jdk.culprit(hunt(jdk, *jdk.ranges()[2:])) == "omr-2"


@pytest.mark.parametrize("first, second", [("", ""), ("Passes:\n", "Fails:\n")])
def test_git_orders_two_builds_whatever_the_words_say(jdk, first, second):
    jdk.plant("has omr-2")
    jdk.write("issue.md", f"Some_0 fails\n\n{first}{banner(jdk, -1)}\n{second}{banner(jdk, 0)}")
    assert "a guess: the older" in jdk.run("plan", "--report", "issue.md").stderr
    assert jdk.culprit(hunt(jdk)) == "omr-2"


def test_ends_that_run_both_ways_are_not_turned(jdk):
    jdk.plant("true")
    jdk.write("issue.md", "Some_0 fails\n\n" + compare(jdk, "openj9") + compare(jdk, "omr", -1, 0))
    assert "reversed range for omr" in refusal(jdk)


def test_a_sha_that_no_repository_has_is_named(jdk):
    jdk.plant("true")
    jdk.write("issue.md", f"Crash\n\nOMR: {jdk.commits['omr'][0]}..deadbeef1\n")
    err = refusal(jdk)
    assert "deadbeef1" in err and "--omr GOOD..BAD" in err


@pytest.mark.parametrize("text, message", [("How to build\n\nRun make.\n", "not a failure report"),
                                           ("Some_0 crash\n", "GOOD..BAD")])
def test_a_text_without_commits_starts_nothing(jdk, text, message):
    jdk.plant("true").write("issue.md", text)
    assert message in refusal(jdk)


def test_a_report_supplies_neither_commands_nor_repositories(jdk):
    jdk.plant("has omr-1")
    with Loopback() as stranger:
        write_issue(jdk, f"Test Name: $(touch {jdk.root}/ran)\nRunning command: touch ran\n"
                         f"{stranger.url}/o/other/compare/aaaa111...bbbb222\n")
        done = jdk.run("--report", "issue.md", "--until", "commit")
    assert not stranger.requests and not list(jdk.root.rglob("ran"))
    assert "'other', which is not a component" in done.stderr


def test_other_failures_are_counted_apart(jdk):
    jdk.plant("has openj9-3", before=NOISE)
    write_issue(jdk, PLANTED)
    result = hunt(jdk)
    assert jdk.culprit(result) == "openj9-3" and result["rate"]["good"] < 0.1
    assert "java.net.BindException" in jdk.run("report").stdout


def test_a_bad_end_that_fails_only_in_another_way_is_told(jdk):
    jdk.plant("has openj9-3")
    write_issue(jdk, "Type=Segmentation error vmState=0x00020003")
    err = last_words(jdk, 3)
    assert "another way" in err and "java.lang.IllegalStateException" in err
    # A known symptom lets the search start in the middle, and each build halves the way to the end.
    assert len(jdk.lines("builds")) <= 4
    assert jdk.culprit(hunt(jdk, "--fail-on", "IllegalState")) == "openj9-3"


@pytest.mark.parametrize("harness, passed, failed, empty", [
    ("tkg", "Some_0_PASSED", "Some_0_FAILED", "Some_0_SKIPPED"),
    ("cmdlinetester", "Test result: PASSED", "Test result: FAILED",
     "Number of FAILED tests: 0 out of 0"),
    ("stf", "Overall result: PASSED", "Overall result: **FAILED**", "Setting up"),
    ("jtreg", "Test results: passed: 1", "Test results: failed: 1",
     "Test results: no tests selected")])
def test_a_harness_is_believed_over_its_exit_status(project, harness, passed, failed, empty):
    project.repository("openj9", 3).plant(
        "false", test={"harness": harness},
        before=f"if has openj9-2; then echo '{failed}'; else echo '{passed}'; fi")
    project.write("issue.md", compare(project, "openj9"))
    assert project.culprit(hunt(project)) == "openj9-2"
    project.plant("false", before=f"echo '{empty}'", test={"harness": harness})
    assert "skipped" in last_words(project, 3)


def test_the_vm_state_is_decoded_at_the_commit_that_crashed(jdk):
    def commit_passes(*names):
        jdk.write("omr/compiler/optimizer/OMROptimizations.enum",
                  "".join(f"OPTIMIZATION({name})\n" for name in ("endOpts", *names)))
        git(jdk.root / "omr", "add", ".")
        git(jdk.root / "omr", "commit", "-qm", "List the passes")
        return git(jdk.root / "omr", "rev-parse", "HEAD")

    # Whichever build of the range crashes first, its pass 1 is another than before and after.
    commit_passes("early")
    jdk.commits["omr"] = [commit_passes("inlining", "early"), commit_passes("inlining", "other")]
    commit_passes("later", "inlining", "early")
    crash = "Type=Segmentation error vmState=0x000501ff"
    jdk.plant("false", before=f"if has openj9-2; then echo '{crash}'; exit 255; fi")
    write_issue(jdk, crash)
    assert jdk.culprit(hunt(jdk)) == "openj9-2"
    assert "JIT compiler: inlining" in jdk.run("report").stdout
