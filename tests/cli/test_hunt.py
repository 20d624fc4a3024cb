"""The main job: from ranges to a culprit, or to the reason why there is none."""
import json
import os
import pty
import sqlite3

import pytest

from project import git


@pytest.fixture
def two(project):
    return project.repository("vm", 9).repository("opt", 6)


@pytest.mark.parametrize("mark", ["vm-1", "opt-4", "vm-9"])
def test_a_steady_failure_is_traced_to_its_merge(two, mark):
    result = two.plant(f"has {mark}").hunt()
    assert two.culprit(result) == mark
    assert result["culprit"]["pull_request"] == int(mark[-1])
    assert result["confidence"] >= 0.99
    assert (result["builds"], result["runs"]) == (len(two.lines("builds")), len(two.lines("runs")))
    assert result["builds"] <= 7


@pytest.mark.heavy
def test_a_flaky_failure_is_traced_and_its_rate_measured(two):
    result = two.plant("has opt-3", every=8).hunt()
    assert two.culprit(result) == "opt-3"
    assert 0.05 < result["rate"]["bad"] < 0.3
    assert result["evidence"]["good"]["failures"] == 0


@pytest.mark.heavy
def test_fixed_runs_bound_the_runs_of_each_candidate(two):
    result = two.plant("has vm-4", every=2).hunt("--runs", 20, "--pass-threshold", 0.8)
    assert two.culprit(result) == "vm-4"
    with sqlite3.connect(two.state / "ojbisect.db") as store:
        counts = [n for n, in store.execute("SELECT count(*) FROM runs GROUP BY point")]
    assert 16 <= max(counts) <= 20


def test_too_few_fixed_runs_name_nobody(two):
    result = two.plant("has vm-4", every=4).hunt("--runs", 4, "--pass-threshold", 1, status=1)
    assert (result["status"], result["culprit"]) == ("inconclusive", None)


def test_a_bad_end_that_never_fails_is_the_only_build(two):
    result = two.plant("false", search={"reproduce_runs": 20}).hunt(status=1)
    assert (result["status"], result["builds"], result["runs"]) == ("not-reproduced", 1, 20)


def test_a_good_end_that_fails_too_blames_nobody(two):
    result = two.plant("true").hunt(status=1)
    assert (result["status"], result["culprit"]) == ("not-in-range", None)


def test_a_budget_stops_the_hunt_and_a_new_one_finishes_it(two):
    stopped = two.plant("has vm-5").run(*two.ranges(), "--until", "commit", "--budget", "1ms",
                                        "--json", status=1)
    assert json.loads(stopped.stdout)["status"] == "out-of-budget"
    assert "unlikely to be enough" in stopped.stderr
    assert two.json("resume", status=1)["status"] == "out-of-budget"
    assert two.culprit(two.json("resume", "--budget", "100h")) == "vm-5"


@pytest.mark.heavy
def test_resume_goes_on_to_a_higher_confidence_and_a_later_stage(two):
    first = two.plant("has vm-5", every=3).hunt("--confidence", 0.9)
    assert two.json("resume")["runs"] == first["runs"]
    second = two.json("resume", "--confidence", 0.9999, "--until", "revert")
    assert second["confidence"] >= 0.9999 > first["confidence"]
    assert (two.culprit(second), second["culprit"]["revert"]) == ("vm-5", "fixes")


def test_a_session_keeps_its_recipe(two):
    two.plant("has vm-5").hunt("--budget", "1ms", status=1)
    two.write("ojbisect.yaml", "not: [a recipe")
    assert two.culprit(two.json("resume", "--budget", "100h")) == "vm-5"


def test_the_repositories_of_the_user_are_only_read(two):
    def look():
        return [git(two.root / name, *command) for name in two.commits
                for command in (["for-each-ref"], ["status", "--porcelain", "--branch"],
                                ["count-objects"], ["worktree", "list"])]
    before = look()
    two.plant("has vm-5").hunt(until="handoff")
    assert look() == before


def test_an_unnamed_component_is_held_at_the_date_of_the_bad_end(two):
    vm = two.commits["vm"]
    done = two.plant("has vm-2 && has opt-3 && ! has opt-4").run(
        "--vm", f"{vm[0]}..{vm[4]}", "--until", "commit", "--json")
    assert two.culprit(json.loads(done.stdout)) == "vm-2"
    assert f"opt: held at {two.commits['opt'][3][:10]}" in done.stderr
    assert done.stderr.count(two.commits["opt"][3][:10]) == 1


def test_the_result_shows_the_pull_request_and_the_evidence(two):
    two.plant("has vm-5").recipe["components"]["vm"]["web"] = "https://forge.example/team/vm"
    two.save()
    done = two.run(*two.ranges(), "--until", "commit")
    assert "https://forge.example/team/vm/pull/5" in done.stdout
    assert "Last good" in done.stdout
    assert "\033" not in done.stderr and "\r" not in done.stderr


@pytest.mark.heavy
def test_a_terminal_gets_one_line_that_is_redrawn(two):
    two.plant("has vm-5", before="sleep 0.11").env = {"TERM": "xterm", "NO_COLOR": "1"}
    ours, theirs = pty.openpty()
    process = two.start(*two.ranges(), "--until", "commit", stderr=theirs)
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError):  # which is how a terminal ends
        while True:
            shown += os.read(ours, 4096)
    assert process.wait() == 0
    for part in (b" suspects left, ", b" so far, about ", b" to go: testing ", b"\033[K\r"):
        assert part in shown
    assert b"\033[0m" not in shown


def test_quiet_prints_only_the_result(two):
    done = two.plant("has vm-5").run(*two.ranges(), "--quiet")
    assert done.stderr == "" and two.commits["vm"][5][:10] in done.stdout


def test_mistakes_are_named_before_any_build(two):
    good, bad = two.plant("has vm-5").commits["vm"][0], two.commits["vm"][-1]
    for args, words in [
        (["--vm", f"{good}..deadbeef1"], ["deadbeef1"]),
        (["--vm", f"{bad}..{good}"], [good[:7], bad[:7]]),
        (["--vn", f"{good}..{bad}"], ["--vn", "--vm"]),
        (["--vm", good], ["range"]),
        (["--vm", "a..b", "--vm", "c..d"], ["twice"]),
        (["--jobs", 2], ["no range"]),
        ([*two.ranges(), "--confidence", "1.5"], ["--confidence", "1.5"]),
        ([*two.ranges(), "--until", "done"], ["done", "handoff"]),
        ([*two.ranges(), "--fail-on", "("], ["--fail-on"]),
        (["resume", "first"], ["first"]),
        (["resume", 7], ["no session 7"]),
    ]:
        message = two.run(*args, status=2).stderr
        assert all(word in message for word in words), message
    assert two.lines("builds") == []


@pytest.mark.parametrize("section", ["build", "test"])
def test_a_missing_command_is_named_before_any_clone(two, section):
    del two.plant("true").recipe[section]["run"]
    two.save()
    assert f"no {section} command" in two.run(*two.ranges(), status=2).stderr
    assert not two.state.exists()
