"""`good REV`, `bad REV` and `skip A..B`, and a manual session inside a merge."""
from pathlib import Path

import pytest

from graphs import named
from project import git


@pytest.fixture
def started(project, graph):
    """t1 to t4 fork from m1, and m4 merges them. The range is m1..m7."""
    graph.line("m0 m1 m2 m3").line("t1 t2 t3 t4", "m1").add("m4", "m3", "t4").add("aside", "m2")
    graph.line("m5 m6 m7 m8", "m4").write()
    project.run("start", "m1..m7", cwd=graph.path)
    return project


def verdicts(project):
    return [event for event in project.json("log")["events"] if event["kind"] == "entry"]


def finish(project, culprit):
    """Answers until the session ends, and gives its result and how many answers that took."""
    for count in range(20):
        task = project.json("next")
        if not task["candidate"]:
            return task, count
        project.run("bad" if (Path(task["workspace"]) / culprit).exists() else "good")
    raise AssertionError("the session does not end")


def test_verdicts_on_revisions_alone_name_the_culprit(started):
    started.run("good", "m0", "m2")
    started.run("bad", "m8")
    started.run("bad", "m7~1")
    assert named(started.json("good", "m5")) == "m6"


@pytest.mark.heavy
@pytest.mark.parametrize("culprit", ["t1", "t3", "m4"])
def test_the_session_goes_on_inside_the_merge(started, culprit):
    assert named(finish(started, culprit)[0]) == culprit


def test_verdicts_on_the_commits_of_a_merge_count_inside_it(started):
    started.run("good", "t2", "m3")
    started.run("bad", "t3")
    result, _ = finish(started, "t3")
    assert named(result) == "t3"
    assert not any(event["question"].startswith("inside") for event in verdicts(started))


@pytest.mark.heavy
def test_undo_reopens_the_search_inside_the_merge(started):
    finish(started, "t2")
    assert started.json("undo")["culprit"]["inner_commit"] is None
    assert named(finish(started, "t2")[0]) == "t2"


def test_a_range_is_skipped_and_taken_back_as_one(started):
    started.run("skip", "m1..m4")
    assert len(verdicts(started)) == 3
    started.run("undo")
    assert verdicts(started) == []


def test_in_the_workspace_head_is_the_candidate(started, graph):
    started.run("bad", "m7")
    workspace = started.json("next")["workspace"]
    started.run("good", "HEAD", cwd=workspace)
    assert verdicts(started)[-1]["candidate"]["p"] == git(workspace, "rev-parse", "HEAD")


def test_a_verdict_that_cannot_hold_records_nothing(started):
    for words, message in [(["good", "m2", "m8"], "comes after the failing end"),
                           (["bad", "m0"], "older than the good end"),
                           (["bad", "aside"], "a branch that the failing end lacks"),
                           (["bad", "nonesuch"], "nonesuch"),
                           (["skip", "m7..m8"], "contains no commit"),
                           (["good", "m2", "--at", "m3"], "only one of them")]:
        assert message in started.run(*words, status=2).stderr
    assert verdicts(started) == []


def test_an_old_base_that_fails_blames_no_commit_of_its_branch(project, graph):
    graph.add("m0").line("t1 t2 t3", "m0").add("m1", "m0").add("merge", "m1", "t3").write()
    project.run("start", "m1..merge", cwd=graph.path)
    project.run("good", "m1")
    while (task := project.json("next", "--no-checkout"))["candidate"]:
        files = git(graph.path, "ls-tree", "--name-only", task["candidate"]["p"]).split()
        project.run("good" if "m1" in files and "t3" not in files else "bad")
    assert named(task) == "merge"
