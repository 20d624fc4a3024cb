"""Merges of every kind, submodules, and stretches that cannot be tested."""
import random

import pytest

from graphs import Graph, random_graph


@pytest.fixture
def graph(project):
    return Graph(project.root / "p")


def hunt(project, span, test, *args, build="true", until="inside", status=0, **component):
    project.recipe = {"components": {"p": {"repo": "p", "path": ".", **component}},
                      "build": {"run": build, "cost": "20m"},
                      "test": {"run": f'cd "$OJB_PRODUCT"; {test}', "cost": "1m"}}
    project.save()
    return project.json("--p", span, "--until", until, *args, status=status)


def named(result):
    return result["culprit"]["inner_subject"] or result["culprit"]["subject"]


def suspects(result):
    return {suspect["subject"] for suspect in result["suspects"]}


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


@pytest.mark.parametrize("untestable", ["-e m1 -a -e t4 -a ! -e m2", "-e merge -a ! -e m3"])
def test_a_merge_that_cannot_be_tested_has_its_commits_tested(project, graph, untestable):
    graph.add("m0").line("t1 t2 t3 t4", "m0").add("m1", "m0").add("merge", "m1", "t4", conf="a")
    graph.add("m2", "merge", conf="b").add("m3", "m2").write()
    test = f"[ {untestable} ] && exit 125; [ -e m2 -a ! -e merge ] && exit 125; test ! -e t2"
    result = hunt(project, "m0..m3", test)
    assert (result["culprit"]["subject"], named(result)) == ("merge", "t2")


@pytest.mark.parametrize("culprit", ["a2", "b1", "inner", "c2"])
def test_nested_and_octopus_merges_are_gone_through(project, graph, culprit):
    graph.add("m0").line("a1 a2", "m0").line("b1 b2", "a1").add("inner", "a2", "b2")
    graph.line("c1 c2", "m0").add("m1", "m0").add("octopus", "m1", "inner", "c2").write()
    assert named(hunt(project, "m0..octopus", f"test ! -e {culprit}")) == culprit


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


def broken_stretch(graph, length=6):
    """m3 breaks the build, and `mend` mends it by rewriting the same line."""
    last = f"m{2 + length}"
    graph.line("m0 m1 m2", conf="fine").line(" ".join(f"m{n + 3}" for n in range(length)), "m2",
                                            conf="broken")
    graph.line("mend end", last, conf="mended").write()


@pytest.mark.parametrize("culprit", ["m3", "m6", "m8", "mend"])
def test_the_commit_that_mends_the_build_is_borrowed(project, graph, culprit):
    broken_stretch(graph)
    result = hunt(project, "m0..end", f"test ! -e {culprit}", build="! grep broken conf")
    assert named(result) == culprit
    assert graph.sha("mend")[:10] in result["notes"]["commit"]
    assert named(project.json("status")) == culprit


def test_a_line_that_the_break_and_the_mend_both_wrote_blames_neither_alone(project, graph):
    broken_stretch(graph)
    result = hunt(project, "m0..end", "grep fine conf", build="! grep broken conf", status=1)
    assert result["status"] == "ambiguous" and {"m3", "mend"} <= suspects(result)


@pytest.mark.heavy
def test_the_mend_of_a_long_stretch_is_found_without_trying_all_of_it(project, graph):
    broken_stretch(graph, 100)
    result = hunt(project, "m0..end", "test ! -e m41", build="! grep broken conf", until="commit")
    assert named(result) == "m41"
    assert result["builds"] <= 45


def test_overlapping_breakages_borrow_both_mends(project, graph):
    graph.line("m0 m1", x="fine", y="fine").line("m2 m3", "m1", x="broken")
    graph.line("m4 m5", "m3", y="broken").line("m6 m7", "m5", x="mended")
    graph.line("m8 m9", "m7", y="mended").write()
    assert named(hunt(project, "m0..m9", "test ! -e m5", build="! grep broken x y")) == "m5"


def test_a_good_end_that_does_not_build_is_tested_with_the_mend(project, graph):
    graph.line("m0 m1 m2 m3", conf="broken").line("mend end", "m3", conf="mended").write()
    assert named(hunt(project, "m0..end", "test ! -e m1", build="! grep broken conf")) == "m1"
    assert hunt(project, "m0..end", "false", build="! grep broken conf", status=1)["culprit"] is None


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(6))
def test_random_histories_give_the_exact_commit(project, seed):
    _, good, bad, culprit = random_graph(project.root / "p", random.Random(seed))
    assert named(hunt(project, f"{good}..{bad}", f"test ! -e {culprit}")) == culprit
