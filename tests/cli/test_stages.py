"""What follows the culprit: inside, partner, revert and the hand-off."""
import json
from pathlib import Path

import pytest

from project import git


@pytest.mark.parametrize("inner", [1, 3, 4])
def test_the_commit_inside_the_pull_request_is_named(project, inner):
    result = project.repository("vm", 4, inner=4).plant(f"has vm-2-{inner}").hunt(until="inside")
    assert project.culprit(result) == "vm-2"
    assert result["culprit"]["inner_commit"] == project.inner[f"vm-2-{inner}"]


def test_inner_commits_that_do_not_build_borrow_their_mend(project):
    project.repository("vm", 3, inner=4).plant("has vm-2-2", broken="has vm-2-1 && ! has vm-2-4")
    assert project.hunt(until="inside")["culprit"]["inner_commit"] == project.inner["vm-2-2"]


def test_inner_commits_that_build_only_together_are_named_as_a_group(project):
    project.repository("vm", 3, inner=4)
    project.plant("has vm-2-3", broken="[ $(has vm-2-2; echo $?) != $(has vm-2-3; echo $?) ]")
    result = project.hunt(until="inside")
    assert result["culprit"]["inner_commit"] is None
    named = [project.inner[f"vm-2-{k}"][:10] in result["notes"]["inside"] for k in (1, 2, 3, 4)]
    assert named == [False, True, True, False]


@pytest.mark.heavy
def test_partners_in_two_other_components_are_named(project):
    project.repository("vm", 5).repository("opt", 4).repository("lib", 4)
    result = project.plant("has vm-5 && has opt-2 && has lib-3").hunt(until="partner")
    assert project.culprit(result) == "vm-5"
    assert {need["commit"] for need in result["culprit"]["needs"]} == {
        project.commits["opt"][2], project.commits["lib"][3]}


@pytest.mark.heavy
def test_a_low_confidence_does_not_guess_that_there_is_no_partner(project):
    project.repository("vm", 1).repository("opt", 1).plant("has vm-1 && has opt-1")
    assert len(project.hunt("--confidence", "0.6", until="partner")["culprit"]["needs"]) == 1


def test_a_culprit_that_needs_no_partner_has_none(project):
    project.repository("vm", 5).repository("opt", 5).plant("has vm-4", every=2)
    assert project.hunt(until="partner")["culprit"]["needs"] == []


@pytest.mark.parametrize("bad, verdict", [("has vm-3", "fixes"), ("has vm-6", "fixes"),
                                          ("has vm-3 || has vm-5", "still-fails")])
def test_the_revert_is_tested_on_the_bad_end(project, bad, verdict):
    result = project.repository("vm", 6).plant(bad).hunt(until="revert")
    assert result["culprit"]["revert"] == verdict
    assert len(result["culprits"]) == (2 if verdict == "still-fails" else 1)


def test_a_revert_in_conflict_is_said_to_be(project):
    repo = project.repository("vm", 4).root / "vm"
    project.write("vm/marks/vm-2", "built upon")
    git(repo, "commit", "-qam", "Build on it")
    result = project.plant("has vm-2").json("--vm", f"{project.commits['vm'][0]}..main")
    assert (project.culprit(result), result["culprit"]["revert"]) == ("vm-2", "conflicts")


def test_the_culprit_is_printed_before_the_later_stages(project):
    project.repository("vm", 4, inner=3).plant("has vm-2-2")
    progress = project.run(*project.ranges()).stderr
    assert progress.index(f"the culprit is vm {project.commits['vm'][2][:10]}") < progress.index(
        "[searching the pull request]")


def test_the_engine_gets_the_manifest_and_the_product_once(project):
    engine = ('cp "$OJB_MANIFEST" "$OJB_RECIPE_DIR/seen.json"; '
              'ls "$OJB_PRODUCT" >>"$OJB_RECIPE_DIR/seen"')
    project.repository("vm", 5).plant("has vm-3", handoff={"engine": {"run": engine}},
                                      storage={"cache": "1"})
    result = project.hunt(until="handoff")
    project.run("resume")
    manifest = json.loads((project.root / "seen.json").read_text())
    assert manifest == json.loads(Path(result["handoff"]["manifest"]).read_text())
    assert project.lines("seen").count("vm-3") == 1 and "vm-4" not in project.lines("seen")
    assert (manifest["format"], manifest["culprit"]["commit"]) == (1, project.commits["vm"][3])
    assert manifest["symptom"]["exception"] == "java.lang.IllegalStateException"
    # Both outlive a cache that has room for nothing.
    assert Path(manifest["culprit"]["product"], "vm-3").exists()
    assert Path(manifest["parent"]["product"], "vm-2").exists()
    assert not Path(manifest["parent"]["product"], "vm-3").exists()


def test_an_engine_that_fails_leaves_the_answer_standing(project):
    project.repository("vm", 3).plant("has vm-2", handoff={"engine": {"run": "exit 7"}})
    result = project.hunt(until="handoff")
    assert project.culprit(result) == "vm-2"
    assert "status 7" in result["warnings"][0]
