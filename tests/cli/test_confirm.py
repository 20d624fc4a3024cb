"""The stage confirm: trials of clean builds decide, whatever the search was led to believe."""
from pathlib import Path

import pytest

from project import git

BUILD = 'sh "$OJB_RECIPE_DIR/build.sh"'
# Every build but the first in a workspace gets the mark "stale".
MARK_STALE = {"run": f"{BUILD}; if [ -e built ]; then touch out/stale; fi; touch built"}
# The numbers of the commits that a build holds, such as 0125.
LISTED = """$(ls "$marks" | grep -x 'vm-.' | tr -dc 0-9)"""


def names(project, result):
    return [f"vm-{project.commits['vm'].index(c['commit'])}" for c in result["culprits"]]


def test_a_culprit_is_proven_by_two_builds_that_the_revert_stage_reuses(project):
    project.repository("vm", 8).plant("has vm-5")
    early = project.hunt()
    assert (project.culprit(early), early["confirmed"]) == ("vm-5", False)
    assert early["headline"].endswith("(not confirmed)")

    result = project.json("resume", "--until", "confirm")
    proof = result["culprit"]["proof"]
    assert result["confirmed"] and result["confidence"] >= 0.99
    assert result["builds"] == early["builds"] + 2
    assert proof["applied"] and proof["failing"]["passes"] == 0 < proof["failing"]["failures"]
    assert proof["removed"] and proof["passing"]["failures"] == 0 < proof["passing"]["passes"]
    assert "the good end with only this commit applied failed" in project.run("status").stdout

    later = project.json("resume", "--until", "revert")
    assert later["culprit"]["revert"] == "fixes"
    assert (later["builds"], later["runs"]) == (result["builds"], result["runs"])


def test_the_early_announcement_says_that_it_is_not_confirmed(project):
    project.repository("vm", 4).plant("has vm-2")
    progress = project.run(*project.ranges()).stderr
    name = f"vm {project.commits['vm'][2][:10]}"
    assert progress.index(f"{name}, not confirmed") < progress.index(f"the culprit is {name}")


@pytest.mark.heavy
@pytest.mark.parametrize("bad", ["has vm-3 && ! has stale", "has vm-3 || has stale",
                                 "has vm-3 && { ! has stale || has vm-6; }"])
def test_stale_output_is_set_aside_and_the_hunt_goes_on(project, bad):
    project.repository("vm", 8).plant(bad, build=MARK_STALE)
    result = project.hunt(until="confirm")
    assert (project.culprit(result), result["confirmed"]) == ("vm-3", True)
    assert project.json("resume")["runs"] == result["runs"]


@pytest.mark.heavy
def test_the_ends_are_compared_in_clean_builds_before_a_range_is_cleared(project):
    project.repository("vm", 4).plant("has vm-3 || has stale", build=MARK_STALE)
    result = project.hunt()
    assert (project.culprit(result), result["confirmed"]) == ("vm-3", False)
    assert "set aside" in result["warnings"][0]
    assert project.culprit(project.json("status")) == "vm-3"

    result = project.plant("true").hunt(until="confirm", status=1)
    assert result["status"] == "not-in-range" and "the good end failed" in result["notes"]["verdict"]
    assert project.json("resume", status=1)["runs"] == result["runs"]


def test_a_build_that_hides_the_failure_does_not_shift_the_blame(project):
    project.repository("vm", 8).plant("has vm-4 && ! { has vm-3 && ! has vm-5; }")
    result = project.hunt(until="confirm")
    assert (names(project, result), result["confirmed"]) == (["vm-4"], True)


def test_builds_that_hide_the_failure_make_up_no_story(project):
    """By the builds that end at 3, 4 and 5, and the bad end without 6, it looks as if 6 did it."""
    hiding = "0123 01234 012345 01234578"
    project.repository("vm", 8).plant(f"has vm-3 && ! echo {hiding} | grep -qw {LISTED}")
    result = project.hunt(until="confirm")
    assert (names(project, result), result["confirmed"]) == (["vm-3"], True)
    assert "hardly show it" in result["warnings"][-1]


@pytest.mark.heavy
def test_a_culprit_that_needs_an_earlier_commit_is_proven_by_its_removal(project):
    project.repository("vm", 6).plant("has vm-2 && has vm-5")
    result = project.hunt(until="confirm")
    proof = result["culprit"]["proof"]
    assert (project.culprit(result), proof["applied"], proof["removed"]) == ("vm-5", False, True)


def test_without_an_intervention_the_result_says_what_it_rests_on(project):
    gap = "{ has vm-3 && ! has vm-2; } || { has vm-4 && ! has vm-3; }"
    project.repository("vm", 5).plant("has vm-3", broken=gap)
    result = project.hunt(until="confirm")
    assert (project.culprit(result), result["confirmed"]) == ("vm-3", True)
    assert "rests on these two builds" in result["notes"]["confirm"]


@pytest.mark.heavy
def test_a_later_commit_that_is_run_by_itself_is_built_once(project):
    gap = "{ has vm-2 && ! has vm-1; } || { has vm-3 && ! has vm-2; }"
    project.repository("vm", 8).plant("has vm-2", broken=gap)
    assert project.culprit(project.hunt("--jobs", 2, until="confirm")) == "vm-2"
    built = [event["candidate"]["vm"] for event in project.json("log")["events"]
             if event["kind"] == "build" and event["question"].startswith("confirm")]
    later = [commit for commit in built if commit in project.commits["vm"][3:8]]
    assert later and len(later) == len(set(later))


@pytest.mark.heavy
@pytest.mark.parametrize("causes", [[2, 6], [1, 4, 8]])
def test_all_causes_are_listed(project, causes):
    project.repository("vm", 8).plant(" || ".join(f"has vm-{n}" for n in causes))
    result = project.hunt(until="confirm")
    assert names(project, result) == [f"vm-{n}" for n in causes]
    assert result["culprit"] == result["culprits"][0]
    assert all(culprit["confirmed"] for culprit in result["culprits"])


@pytest.mark.heavy
def test_a_cause_that_was_fixed_is_only_a_note(project):
    project.repository("vm", 12).plant("{ has vm-2 && ! has vm-9; } || has vm-11")
    result = project.hunt(until="confirm")
    assert names(project, result) == ["vm-11"]
    assert project.commits["vm"][2][:10] + " brought the same failure" in result["warnings"][-1]


@pytest.mark.heavy
def test_a_change_that_was_reverted_and_landed_again_blames_the_second_landing(project):
    repo = project.repository("vm", 6).root / "vm"
    git(repo, "revert", "--no-edit", "-m", "1", project.commits["vm"][2])
    git(repo, "revert", "--no-edit", "HEAD")
    result = project.plant("has vm-2").json("--vm", f"{project.commits['vm'][0]}..main",
                                            "--until", "confirm")
    assert [c["commit"] for c in result["culprits"]] == [git(repo, "rev-parse", "HEAD")]


def settings_history(project, length, files, test, **keys):
    """Commit N holds files(N), which are shell settings that the test reads."""
    script = ""
    for n in range(length + 1):
        script += (f"commit refs/heads/main\ncommitter Test <test@example.org> {1_600_000_000 + n} "
                   f"+0000\ndata <<END\nChange {n}\nEND\n")
        for name, text in {**files(n), f"note{n}": ""}.items():
            script += f"M 644 inline {name}\ndata <<END\n{text}\nEND\n"
    git(project.root, "init", "-q", "-b", "main", "vm")
    git(project.root / "vm", "fast-import", "--quiet", text=script)
    project.commits["vm"] = git(project.root / "vm", "rev-list", "--reverse", "main").split()
    project.recipe = {
        "components": {"vm": {"repo": "vm"}},
        "build": {"run": "mkdir -p out; cat vm/*.sh >out/all", "product": "out", "cost": "20m"},
        "test": {"run": f'. "$OJB_PRODUCT/all"; {test}', "cost": "2m", **keys}}
    project.save()
    return project


# The first build of a bisection fails in each, which leads the search to the first arrival.
COMES_BACK = {
    "the same line": lambda n: {"a.sh": f"BUG={int(1 <= n < 6 or n >= 7)}"},
    "a switch elsewhere": lambda n: {"a.sh": f"BUG={int(n >= 1)}", "b.sh": "BUG=0" * (n == 6)},
    "all commits conflict": lambda n: {"a.sh": f"V={n}\nBUG={int(1 <= n < 6 or n >= 7)}"},
}


@pytest.mark.parametrize("history", COMES_BACK)
def test_a_failure_that_came_back_blames_its_return(project, history):
    settings_history(project, 8, COMES_BACK[history], "[ $BUG = 0 ]")
    result = project.hunt(until="confirm")
    assert (names(project, result), result["confirmed"]) == (["vm-7"], True)
    assert project.commits["vm"][1][:10] + " brought the same failure" in result["warnings"][-1]


def test_a_second_cause_is_found_although_the_first_cannot_be_reverted(project):
    settings_history(project, 6, lambda n: {"a.sh": f"A={int(n >= 2)} # {n >= 3}",
                                            "b.sh": f"B={int(n >= 5)}"}, "[ $A$B = 00 ]")
    assert names(project, project.hunt(until="confirm")) == ["vm-2", "vm-5"]


@pytest.mark.heavy
def test_no_commit_is_blamed_if_only_the_good_ends_build_hides_the_failure(project):
    project.repository("vm", 8).plant("[ $(ls \"$marks\" | wc -l) -gt 1 ]")
    result = project.hunt(until="confirm", status=1)
    assert result["culprit"] is None and "older than the range" in result["notes"]["verdict"]


@pytest.mark.heavy
def test_a_second_cause_is_found_although_most_builds_need_the_first(project):
    project.repository("vm", 8).plant("has vm-2 || has vm-6",
                                      broken="has vm-4 && ! has vm-2 && ! has vm-8")
    assert names(project, project.hunt(until="confirm")) == ["vm-2", "vm-6"]


@pytest.mark.heavy
def test_an_older_fault_that_some_builds_show_less_blames_no_commit(project):
    """The builds that would prove commit 5 fail once in twelve runs, and all others always."""
    faint = f"echo 0123 01234 01234678 | grep -qw {LISTED}"
    project.repository("vm", 8).plant(
        f'! {faint} || {{ echo >>"$OJB_RECIPE_DIR/faint"; '
        '[ $(($(wc -l <"$OJB_RECIPE_DIR/faint") % 12)) = 4 ]; }')
    ran = project.run(*project.ranges(), status=1)
    assert "the likeliest culprit is" in ran.stderr and ran.stdout.startswith("Not in range")


@pytest.mark.heavy
def test_a_higher_confidence_finds_an_older_fault_out_that_two_builds_hide(project):
    project.repository("vm", 8).plant(f"! echo 0123 01234 01234678 | grep -qw {LISTED}")
    result = project.hunt("--confidence", 0.995, until="confirm", status=1)
    assert (result["culprit"], result["status"]) == (None, "not-in-range")


@pytest.mark.heavy
def test_a_machine_that_goes_bad_among_the_further_builds_is_not_taken_for_an_older_fault(project):
    bad = '! [ -e "$OJB_RECIPE_DIR/mended" ] && [ $(wc -l <"$OJB_RECIPE_DIR/builds") -gt 6 ]'
    project.repository("vm", 8).plant(f"has vm-5 || {{ {bad}; }}")
    result = project.hunt("--confidence", 0.995, until="confirm", status=1)
    assert result["status"] == "inconclusive" and "now fail" in result["notes"]["verdict"]
    project.write("mended", "")
    assert names(project, project.json("resume")) == ["vm-5"]


AFTER_FOUR_RUNS = '[ -e "$OJB_RECIPE_DIR/mended" ] || [ $(wc -l <"$OJB_RECIPE_DIR/runs") -le 4 ]'


@pytest.mark.heavy
@pytest.mark.parametrize("bad, why", [(f"has vm-6 && {{ {AFTER_FOUR_RUNS}; }}", "stopped showing"),
                                      (f"has vm-6 || ! {{ {AFTER_FOUR_RUNS}; }}", "now fail")])
def test_a_hunt_ends_when_the_machine_changes_and_goes_on_once_it_is_mended(project, bad, why):
    project.repository("vm", 8).plant(bad)
    result = project.hunt(until="confirm", status=1)
    assert result["status"] == "inconclusive" and why in result["notes"]["verdict"]
    project.write("mended", "")
    assert project.culprit(project.json("resume")) == "vm-6"


def test_a_wrong_verdict_is_set_aside(project):
    project.repository("vm", 4).plant("has vm-2")
    project.run("start", *project.ranges(), "--until", "commit")
    for word, n in (("bad", 4), ("good", 2), ("bad", 3)):
        project.run(word, "--at", project.commits["vm"][n], status=None)
    assert project.culprit(project.json("status")) == "vm-3"
    result = project.json("resume", "--until", "confirm")
    assert project.culprit(result) == "vm-2"


def slow_down(project, steps):
    """The score is 1000, plus the steps of the commits that a build has, plus noise of up to 8."""
    sums = "".join(f"! has vm-{n} || score=$((score + {size})); " for n, size in steps.items())
    noise = '$(($(wc -l <"$OJB_RECIPE_DIR/runs") * 7919 % 9))'
    return project.plant("false", before=f"score=1000; {sums}echo ms=$((score + {noise})); exit 0",
                         test={"metric": r"ms=(\d+)"})


@pytest.mark.heavy
def test_each_step_of_a_slowdown_has_its_size_and_its_scores(project):
    result = slow_down(project.repository("vm", 8), {2: 60, 6: 140}).hunt(until="confirm")
    assert names(project, result) == ["vm-2", "vm-6"]
    assert [c["step"] for c in result["culprits"]] == pytest.approx([60, 140], abs=8)
    side = result["culprit"]["proof"]["passing"]
    assert 1000 <= side["score_low"] <= side["score"] <= side["score_high"] <= 1008
    assert "middle half" in result["notes"]["confirm"] and not result["warnings"]


@pytest.mark.heavy
@pytest.mark.parametrize("scores, steps", [([10, 10, 50, 50, 70, 70], {"vm-2": 40, "vm-4": 20}),
                                           ([10, 50, 50, 50, 50, 10, 50, 50], {"vm-6": 40})])
def test_steps_that_rewrite_one_line_are_told_apart(project, scores, steps):
    settings_history(project, len(scores) - 1, lambda n: {"a.sh": f"T={scores[n]}"}, "echo ms=$T",
                     metric=r"ms=(\d+)")
    result = project.hunt(until="confirm")
    assert dict(zip(names(project, result), (c["step"] for c in result["culprits"]))) == steps


@pytest.mark.heavy
def test_a_gradual_creep_blames_no_commit(project):
    slow_down(project.repository("vm", 6), dict.fromkeys(range(1, 7), 40))
    result = project.hunt(until="confirm", status=1)
    assert result["culprit"] is None and "creeps gradually" in result["notes"]["verdict"]


def by_hand(project, bad, *options, slip=None):
    """Gives a verdict on each candidate, wrongly the first time on `slip`. Returns all answers."""
    project.run("start", *project.ranges())
    tasks = []
    while (task := project.json("next", *options, status=None))["candidate"]:
        commit = task["candidate"]["vm"]
        if task["workspace"]:
            fails = Path(task["workspace"], "vm/marks", f"vm-{bad}").exists()
        else:
            fails = project.commits["vm"].index(commit) >= bad
        if slip is not None and commit == project.commits["vm"][slip]:
            fails, slip = not fails, None
        tasks.append(task)
        project.run("bad" if fails else "good", status=None)
        assert len(tasks) < 30
    return [*tasks, task]


def test_a_person_is_asked_for_the_two_confirming_builds(project):
    *_, first, second, result = by_hand(project.repository("vm", 8).plant("false"), 5)
    assert (first["status"], first["confirmed"], first["clean"]) == ("found", False, True)
    assert first["purpose"].startswith("the good end with only")
    assert second["purpose"].startswith("the bad end without")
    assert (project.culprit(result), result["confirmed"]) == ("vm-5", True)
    assert project.json("status")["confirmed"] and not project.json("undo")["confirmed"]
    assert project.json("good")["confirmed"]


def test_a_slip_on_a_confirming_build_is_outvoted(project):
    project.repository("vm", 4).plant("false").run("start", *project.ranges())
    slipped = False
    for _ in range(25):
        task = project.json("next", "--no-checkout", status=None)
        if not task["candidate"]:
            break
        fails = project.commits["vm"].index(task["candidate"]["vm"]) >= 2
        if fails and task["clean"] and not slipped:
            fails, slipped = False, True
        project.run("bad" if fails else "good", status=None)
    assert slipped and (project.culprit(task), task["confirmed"]) == ("vm-2", True)


@pytest.mark.heavy
@pytest.mark.parametrize("options", [[], ["--no-checkout"]])
def test_a_slip_is_found_out_by_hand_too(project, options):
    result = by_hand(project.repository("vm", 8).plant("false"), 3, *options, slip=4)[-1]
    assert (project.culprit(result), result["confirmed"]) == ("vm-3", True)


def by_name(project, bad):
    """A person who can get only the range's own commits, of which those in `bad` fail."""
    project.run("start", *project.ranges(), "--until", "confirm")
    for _ in range(40):
        task = project.json("next", "--no-checkout", status=None)
        if not task["candidate"]:
            return task
        number = project.commits["vm"].index(task["candidate"]["vm"])
        project.run("bad" if number in bad else "good", status=None)
    raise AssertionError("the session does not end")


@pytest.mark.heavy
def test_a_failure_that_came_back_is_found_out_with_published_commits_alone(project):
    result = by_name(project.repository("vm", 8).plant("false"), {2, 3, 4, 7, 8})
    assert (names(project, result), result["confirmed"]) == (["vm-7"], True)


@pytest.mark.heavy
def test_one_later_build_that_passes_leaves_a_person_with_the_suspects(project):
    result = by_name(project.repository("vm", 8).plant("false"), {2, 3, 4, 5, 7, 8})
    assert result["culprit"] is None
    assert all(project.commits["vm"][n][:10] in result["notes"]["verdict"] for n in (2, 7))
