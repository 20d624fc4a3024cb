"""Merges of every kind, and submodules."""
import random

import pytest

from graphs import Graph, hunt, named, random_graph


def pull_request(graph, conflict=False, **merge):
    """t1 to t4 fork from m0, and are merged after m1."""
    graph.add("m0", NEWS="old").line("t1 t2 t3 t4", "m0", NEWS="topic" if conflict else "old")
    graph.add("m1", "m0", NEWS="main").add("merge", "m1", "t4", NEWS="both" if conflict else "main",
                                           **merge)
    graph.line("m2 m3", "merge").write()


@pytest.mark.parametrize("conflict", [False, True])
def test_a_bug_made_in_the_merge_is_the_merges(project, graph, conflict):
    pull_request(graph, conflict)
    result = hunt(project, "m0..m3", "test ! -e merge")
    assert named(result) == "merge"
    assert "The merge itself" in result["notes"]["inside"]


@pytest.mark.parametrize("culprit", ["t1", "t4"])
def test_a_pull_request_in_conflict_has_its_own_commits_tested(project, graph, culprit):
    pull_request(graph, conflict=True)
    assert named(hunt(project, "m0..m3", f"test ! -e {culprit}")) == culprit


@pytest.mark.parametrize("test, build", [("test -e m1 -a ! -e t3", "true"),
                                         ("test ! -e t3", "test -e m1")])
def test_what_the_base_of_a_pull_request_lacks_blames_none_of_its_commits(project, graph, test, build):
    pull_request(graph, conflict=True)
    assert named(hunt(project, "m1..m3", test, build=build)) == "t3"


@pytest.mark.parametrize("culprit", ["a2", "b1", "inner", "c2"])
def test_nested_and_octopus_merges_are_gone_through(project, graph, culprit):
    graph.add("m0").line("a1 a2", "m0").line("b1 b2", "a1").add("inner", "a2", "b2")
    graph.line("c1 c2", "m0").add("m1", "m0").add("octopus", "m1", "inner", "c2").write()
    assert named(hunt(project, "m0..octopus", f"test ! -e {culprit}")) == culprit


@pytest.mark.parametrize("test, culprit", [("test ! -e t2 || test -e t1 -a ! -e t3 -a ! -e t4", "t2"),
                                           ("! test -e t1 -a -e t3", "t3")],
                         ids=["hidden", "needs an earlier commit"])
def test_a_build_that_hides_the_failure_does_not_move_the_blame(project, graph, test, culprit):
    pull_request(graph)
    assert named(hunt(project, "m0..m3", test)) == culprit


def test_a_fix_is_found_inside_a_pull_request_in_conflict(project, graph):
    pull_request(graph, conflict=True)
    assert named(hunt(project, "m0..m3", "test -e t3", "--find-fix")) == "t3"


def test_from_a_good_end_in_a_pull_request_the_main_line_is_searched(project, graph):
    graph.add("m0").add("good", "m0").line("a1 a2", "m0")
    graph.add("seven", "m0", "a2", subject="Merge pull request #7 from a", marked=False)
    graph.add("eight", "seven", "good", subject="Merge pull request #8 from b", marked=False).write()
    result = hunt(project, "good..eight", "test -e good -a ! -e a2")
    assert (named(result), result["culprit"]["pull_request"]) == ("a2", None)
    assert "pull request #7" in result["notes"]["inside"]


@pytest.mark.parametrize("pins, test, culprit", [
    ("s0 s4", "test ! -e lib/side", "side"), ("s0 s4", "test ! -e bump", "bump"),
    ("s4 s0", "test -e lib/s2", "s2")])
def test_a_moved_pin_leads_into_the_submodule(project, graph, pins, test, culprit):
    lib = Graph(project.root / "lib").line("s0 s1 s2").add("side", "s1").add("s3", "s2", "side")
    lib.add("s4", "s3").write()
    old, new = (lib.sha(pin) for pin in pins.split())
    graph.add("m0", pin=old).add("bump", "m0", pin=new).add("m1", "bump").write()
    result = hunt(project, "m0..m1", test)
    assert (result["culprit"]["subject"], named(result)) == ("bump", culprit)
    assert result["culprit"]["inner_submodule"] == (None if culprit == "bump" else "lib")


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(6))
def test_random_histories_give_the_exact_commit(project, seed):
    _, good, bad, culprit = random_graph(project.root / "p", random.Random(seed))
    assert named(hunt(project, f"{good}..{bad}", f"test ! -e {culprit}")) == culprit
