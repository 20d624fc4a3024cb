"""Histories and failures on which plain bisection goes wrong."""
import json

import pytest

from project import git


def test_commits_that_do_not_build_are_worked_around(project):
    project.repository("vm", 16).plant("has vm-12", broken="has vm-6 && ! has vm-10")
    result = project.hunt()
    assert project.culprit(result) == "vm-12"
    assert result["broken_builds"]


@pytest.mark.heavy
def test_a_group_that_nothing_separates_is_named(project):
    # The three build only together, so borrowing or reverting one of them does not help.
    broken = "{ has vm-4 || has vm-5 || has vm-6; } && ! { has vm-4 && has vm-5 && has vm-6; }"
    project.repository("vm", 10).plant("has vm-5", broken=broken)
    result = project.hunt(status=1)
    assert result["status"] == "ambiguous"
    assert {s["commit"] for s in result["suspects"]} == set(project.commits["vm"][4:7])


@pytest.mark.heavy
def test_commits_that_build_only_together_are_paired_off_the_timeline(project):
    project.repository("vm", 9).repository("opt", 9)
    project.plant("has vm-5", broken="[ $(has opt-2; echo $?) != $(has vm-8; echo $?) ]")
    assert project.culprit(project.hunt()) == "vm-5"


def test_a_fix_that_only_the_release_branch_got_is_the_culprit(project):
    repo = project.repository("vm", 6).root / "vm"
    git(repo, "checkout", "-qb", "release", project.commits["vm"][2])
    for name in ("notes", "cure", "version"):
        project.write(f"vm/marks/{name}", "")
        git(repo, "add", ".")
        git(repo, "commit", "-qm", name)
    git(repo, "tag", "v1")
    result = project.plant("! has cure && ! has old").json("--vm", "v1..main")
    assert result["culprit"]["commit"] == git(repo, "rev-parse", "v1^")
    assert result["culprit"]["fixes"]


def test_without_a_good_commit_the_whole_history_is_searched(project):
    project.repository("vm", 60).plant("has vm-41")
    result = project.json("--vm", "..main", "--until", "commit")
    assert project.culprit(result) == "vm-41"
    assert result["builds"] <= 11


@pytest.mark.heavy
def test_the_search_for_a_fix_names_the_first_passing_commit(project):
    project.repository("vm", 7, inner=3).repository("opt", 4).plant("! has vm-3-2")
    result = project.hunt("--find-fix", until="handoff")
    assert project.culprit(result) == "vm-3"
    assert result["culprit"]["inner_commit"] == project.inner["vm-3-2"]
    manifest = json.loads(open(result["handoff"]["manifest"]).read())
    assert manifest["culprit"]["candidate"]["vm"] == project.commits["vm"][3]
    assert manifest["failing"] == "parent"


def test_moving_a_test_component_needs_no_build(project):
    project.repository("vm", 1).repository("suite", 8)
    project.plant('test -e "$OJB_WORKSPACE/suite/marks/suite-5"')
    project.recipe["components"]["suite"]["role"] = "test"
    project.save()
    result = project.hunt(until="revert")
    assert (project.culprit(result), result["culprit"]["revert"]) == ("suite-5", "fixes")
    assert result["builds"] <= 2


@pytest.mark.parametrize("good, bad", [(1500, 1400), (1400, 1500)])
def test_a_slowdown_is_found_in_either_direction(project, good, bad):
    score = (f'has vm-4 && base={bad} || base={good}; '
             'echo "avg=$((base + $(wc -l <"$OJB_RECIPE_DIR/runs") * 37 % 41))"')
    project.repository("vm", 7).plant("false", before=score, test={"metric": r"avg=(\d+)"})
    assert project.culprit(project.hunt()) == "vm-4"


def test_equal_scores_are_no_slowdown(project):
    score = 'echo "avg=$((1500 + $(wc -l <"$OJB_RECIPE_DIR/runs") * 37 % 41))"'
    project.repository("vm", 7).plant("false", before=score, test={"metric": r"avg=(\d+)"},
                                      search={"reproduce_runs": 30})
    result = project.hunt(status=1)
    assert result["status"] == "not-reproduced"
    assert "do not differ" in result["notes"]["verdict"]
    assert result["builds"] == 2


def test_a_failure_that_came_twice_is_not_blamed_on_one_commit_in_silence(project):
    project.repository("vm", 12).plant("{ has vm-3 && ! has vm-6; } || has vm-10")
    project.json("start", *project.ranges(), "--until", "commit")
    for merge, failures in ((4, 30), (7, 0), (12, 30)):
        project.run("record", "--at", f"vm={project.commits['vm'][merge]}", "--failures", failures,
                    "--runs", 30, status=None)
    result = project.json("resume", status=None)
    assert any("no single change" in warning.lower() for warning in result["warnings"])
    assert result["status"] != "found" or project.culprit(result) in ("vm-3", "vm-10")


def test_failures_before_the_culprit_are_pointed_out(project):
    project.repository("vm", 4).plant("has vm-3").json("start", *project.ranges())
    project.run("record", "--at", f"vm={project.commits['vm'][2]}", "--failures", 3, "--runs", 30)
    result = project.json("resume", "--until", "commit")
    assert project.culprit(result) == "vm-3"
    assert any("only less often" in warning for warning in result["warnings"])


def test_commits_that_left_the_repository_are_named_and_can_be_fetched_back(project):
    repo = project.repository("vm", 3).plant("has vm-2").root / "vm"
    project.json("start", *project.ranges(), "--until", "commit")
    repo.rename(project.root / "saved")
    git(project.root, "init", "-q", "vm")
    assert "no longer in" in project.run("resume", status=2).stderr
    git(repo, "fetch", "-q", "../saved", "main")
    assert project.culprit(project.json("resume")) == "vm-2"
