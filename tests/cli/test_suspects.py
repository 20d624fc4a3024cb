"""What limits the suspects, and what is done about those that do not build."""
import pytest

from graphs import hunt, named
from project import git

COUNT = 'git rev-parse HEAD >>"$OJB_RECIPE_DIR/builds"'
BUILD = "! grep broken config"


def broken_stretch(graph):
    """m3 breaks the build, and m8 mends it."""
    graph.line("m0 m1 m2", config="fine").line("m3 m4 m5 m6 m7", "m2", config="broken")
    graph.line("m8 m9", "m7", config="mended").write()


@pytest.mark.parametrize("culprit", ["m4", "m7", "m8"])
def test_the_mend_of_the_build_is_borrowed(project, graph, culprit):
    broken_stretch(graph)
    result = hunt(project, "m0..m9", f"test ! -e {culprit}", build=BUILD)
    assert (named(result), result["confirmed"]) == (culprit, True)
    assert f'with a later fix applied: {graph.sha("m8")[:10]}' in result["notes"]["commit"]


def test_a_mend_is_borrowed_inside_a_pull_request(project, graph):
    graph.add("m0", config="fine").line("t1 t2 t3", "m0", config="broken")
    graph.add("t4", "t3", config="mended").add("m1", "m0").add("merge", "m1", "t4").write()
    assert named(hunt(project, "m0..merge", "test ! -e t2", build=BUILD)) == "t2"


def test_the_commits_of_a_merge_that_cannot_be_tested_are(project, graph):
    graph.add("m0").line("t1 t2 t3", "m0").add("m1", "m0").add("merge", "m1", "t3")
    graph.line("m2 m3", "merge").write()
    test = "[ -e merge -a ! -e m2 ] && exit 125; test ! -e t2"
    assert named(hunt(project, "m0..m3", test)) == "t2"


def test_skipped_commits_are_never_built(project, graph):
    graph.line("m0 m1 m2 m3 m4 m5 m6 m7 m8").write()
    result = hunt(project, "m0..m8", "test ! -e m7", "--skip", "m1..m5", build=COUNT)
    assert named(result) == "m7"
    assert not {graph.sha(f"m{n}") for n in range(2, 6)} & set(project.lines("builds"))


def test_a_skipped_culprit_leaves_a_group(project, graph):
    graph.line("m0 m1 m2 m3 m4").write()
    result = hunt(project, "m0..m4", "test ! -e m2", "--skip", "m2", status=1)
    assert [suspect["subject"] for suspect in result["suspects"]] in (["m2", "m3"], ["m3", "m2"])


def test_a_person_is_offered_no_skipped_commit(project, graph):
    graph.line("m0 m1 m2 m3 m4 m5 m6").write()
    project.run("start", "m0..m6", "--skip", "m1..m5", cwd=graph.path)
    project.run("bad", "m6")
    assert project.json("next", "--no-checkout")["candidate"]["p"] == graph.sha("m1")


@pytest.mark.parametrize("fork, culprit", [("t1", "s1"), ("t2", "inner")])
def test_a_skipped_commit_hides_nothing_that_a_nested_merge_brings(project, graph, fork, culprit):
    graph.add("m0").line("t1 t2", "m0").line("s1 s2", fork).add("inner", "t2", "s2")
    graph.add("t3", "inner").add("merge", "m0", "t3").write()
    assert named(hunt(project, "m0..merge", f"test ! -e {culprit}", "--skip", "t2")) == culprit


def test_a_further_good_commit_clears_its_ancestors(project, graph):
    graph.add("m0").line("t1 t2 t3 t4", "m0").line("m1 m2", "m0").add("merge", "m2", "t4").write()
    result = hunt(project, "m0..merge", "test ! -e t4", "--p", "^m2", "--p", "^t3", build=COUNT)
    assert named(result) == "t4"
    assert not {graph.sha(name) for name in ("m1", "t1", "t2")} & set(project.lines("builds"))


@pytest.mark.parametrize("culprit", ["m6", "m4"])
def test_paths_pick_the_suspects_and_a_wrong_one_blames_nobody_wrongly(project, graph, culprit):
    graph.line("m0 m1", jit="0").line("m2 m3 m4 m5", "m1", jit="1")
    graph.line("m6 m7 m8", "m5", jit="2").write()
    result = hunt(project, "m0..m8", f"test ! -e {culprit}", "--path", "jit")
    assert named(result) == culprit


def patched_hunt(project, graph, test, **options):
    """The patch adds the file `patched`, and applies only from m4 on."""
    graph.line("m0 m1 m2 m3", config="old").line("m4 m5 m6", "m3", config="new").write()
    project.write("p/config", "newer\n")
    project.write("p/patched", "yes\n")
    git(graph.path, "add", ".")
    project.write("fix.patch", git(graph.path, "diff", "--cached") + "\n")
    return hunt(project, "m0..m6", test,
                patches=["fix.patch"], **options)


@pytest.mark.parametrize("culprit", ["m2", "m4"])
def test_older_commits_are_built_without_a_patch_that_does_not_apply(project, graph, culprit):
    result = patched_hunt(project, graph, f"test ! -e {culprit}")
    assert (named(result), result["broken_builds"]) == (culprit, [])
    assert any("fix.patch does not apply" in warning for warning in result["warnings"])


@pytest.mark.parametrize("until", ["commit", "inside"])
def test_the_commit_from_which_a_patch_applies_is_not_blamed_for_it(project, graph, until):
    result = patched_hunt(project, graph, "! test -e m2 -a -e patched", until=until, status=1)
    assert (result["status"], result["culprit"]) == ("inconclusive", None)
    assert "fix.patch applies on only one side" in project.run("resume", status=1).stdout
