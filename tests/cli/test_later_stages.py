"""Clean builds decide in the stages inside and partner, and every culprit gets those stages."""
from pathlib import Path

import pytest

from graphs import hunt, named

# The numbers of the inner commits of vm-3 that a build has, such as 124.
INNER = "$(ls $marks | sed -n s/^vm-3-//p | tr -d '\\n')"
# Every build but the first in a workspace keeps the marks of the earlier ones.
KEEP_MARKS = {"run": 'sh "$OJB_RECIPE_DIR/build.sh"; mkdir -p kept; cp out/* kept; cp kept/* out'}


def hides(*builds):
    """These builds on the parent of vm-3 hide the failure, unless any other merge differs."""
    parent = "has vm-1 && has vm-2 && ! has vm-4 && ! has vm-5"
    return f"{{ {parent} && echo {' '.join(builds)} | grep -qw x{INNER}; }}"


def exact(culprit):
    return culprit["inner_subject"].removeprefix("Add "), culprit["inner_confirmed"]


@pytest.mark.parametrize("bad, inner", [
    (f"has vm-3-1 && ! {hides('x1', 'x12', 'x123')}", 1),
    (f"has vm-3-1 && has vm-3-2 && ! {hides('x12', 'x123')}", 2),
    (f"has vm-3-2 && ! {hides('x2', 'x12', 'x123', 'x1234')}", 2),
    ("has vm-3-1 && ! has vm-3-3 || has vm-3-4", 4),
], ids=["the first hides", "it needs another", "the merge hides too", "mended and brought again"])
def test_misleading_builds_do_not_move_the_inner_commit(project, bad, inner):
    result = project.repository("vm", 5, inner=4).plant(bad).hunt(until="inside")
    assert exact(result["culprit"]) == (f"vm-3-{inner}", True)


@pytest.mark.heavy
def test_a_build_that_fails_less_often_still_has_the_fault(project):
    rarely = f'! {hides("x12")} || [ $(($(wc -l <"$OJB_RECIPE_DIR/runs") % 7)) = 0 ]'
    project.repository("vm", 5, inner=4).plant(f"has vm-3-1 && has vm-3-2 && {{ {rarely}; }}")
    assert exact(project.hunt(until="inside")["culprit"]) == ("vm-3-2", True)


def test_stale_output_does_not_move_the_inner_commit(project):
    project.repository("vm", 1, inner=4).plant("has vm-1-3", build=KEEP_MARKS)
    assert exact(project.hunt(until="inside")["culprit"]) == ("vm-1-3", True)


def around(graph, *settings):
    """A pull request whose Nth commit has the Nth of these files, in the middle of a main line."""
    graph.line("m0 m1 m2", **settings[0])
    for n, files in enumerate(settings[1:], 1):
        graph.add(f"t{n}", f"t{n - 1}" if n > 1 else "m1", **files)
    graph.add("merge", "m2", f"t{len(settings) - 1}").line("m3 m4 m5", "merge").write()


def test_the_merge_is_not_blamed_because_its_commits_hide_the_failure(project, graph):
    around(graph, {}, {}, {}, {})
    test = "test ! -e t3 || test -e m1 -a -e m2 -a ! -e merge -a ! -e m3 -a ! -e m4"
    assert named(hunt(project, "m0..m5", test)) == "t3"


def test_a_switch_that_is_turned_on_again_is_to_blame(project, graph):
    around(graph, {"switch": "on"}, {}, {}, {"switch": "off"}, {"switch": "on"})
    assert named(hunt(project, "m0..m5", "test ! -e t1 || grep off switch")) == "t4"


def test_a_commit_that_lands_again_is_blamed_without_a_run(project, graph):
    around(graph, {"bug": "0"}, *({"bug": bug, "marked": False} for bug in "101"))
    assert named(hunt(project, "m0..m5", "grep 0 bug")) == "t3"


def test_a_commit_that_fails_only_with_the_main_line_is_named_despite_a_conflict(project, graph):
    graph.line("m0 m1", NEWS="old").line("t1 t2 t3", "m1", NEWS="topic").add("m2", "m1", NEWS="main")
    graph.add("merge", "m2", "t3", NEWS="both").line("m3 m4", "merge").write()
    assert named(hunt(project, "m0..m4", "! test -e m2 -a -e t2")) == "t2"


@pytest.mark.parametrize("hidden", [False, True])
def test_too_few_builds_give_no_confirmed_inner_commit(project, hidden):
    """With one other merge there is one variation, which either agrees or shows the hiding."""
    hiding = "! has vm-1-4 && ! has vm-2" if hidden else "false"
    project.repository("vm", 2, inner=4).plant(f"has vm-1-1 && has vm-1-3 && ! {{ {hiding}; }}")
    culprit = project.hunt(until="inside")["culprit"]
    if hidden:
        assert culprit["inner_commit"] is None
        assert project.inner["vm-1-3"][:10] in culprit["notes"]["inside"]
    else:
        assert exact(culprit) == ("vm-1-3", False)
        assert "Add vm-1-3 (not confirmed)" in project.run("status").stdout


@pytest.mark.heavy
def test_a_person_is_asked_for_the_builds_that_confirm_the_inner_commit(project):
    project.repository("vm", 2, inner=3).plant("false").run("start", *project.ranges())
    tasks = []
    while (task := project.json("next"))["candidate"]:
        tasks.append(task)
        project.run("bad" if Path(task["workspace"], "vm/marks/vm-2-2").exists() else "good")
    assert [task["clean"] for task in tasks if "exact commit" in (task["purpose"] or "")] == [True] * 2
    assert exact(task["culprit"]) == ("vm-2-2", True)


def partners(project, result):
    return [project.commits["opt"].index(need["commit"]) for need in result["culprit"]["needs"]]


# The builds of the last merge of vm beside an early commit of opt, with no merge of vm missing.
EARLY = "! has opt-3 && has vm-1 && has vm-2 && has vm-3"


@pytest.mark.heavy
@pytest.mark.parametrize("bad, build, needs", [
    (f"! {{ {EARLY}; }} && has vm-1", None, []),
    (f"! {{ {EARLY}; }} && has opt-1", None, [1]),
    ("has opt-2", KEEP_MARKS, [2]),
    ("{ has opt-1 && ! has opt-3 || has opt-4; }", None, [4]),
], ids=["hiding makes none up", "hiding moves none", "stale output", "mended and brought again"])
def test_misleading_builds_do_not_move_the_partner(project, bad, build, needs):
    project.repository("vm", 5).repository("opt", 4).plant(f"has vm-5 && {bad}", build=build)
    result = project.hunt(until="partner")
    assert (project.culprit(result), partners(project, result)) == ("vm-5", needs)


@pytest.mark.heavy
def test_every_culprit_gets_its_inner_commit_and_its_partner(project):
    project.repository("vm", 4, inner=3).repository("opt", 2)
    project.plant("has vm-1-2 || { has vm-3-2 && has opt-1; }").hunt(until="confirm")
    result = project.json("resume", "--until", "handoff")
    first, second = result["culprits"]
    assert (exact(first), exact(second)) == (("vm-1-2", True), ("vm-3-2", True))
    assert first["needs"] == []
    assert [need["commit"] for need in second["needs"]] == [project.commits["opt"][1]]
    assert "together" in second["notes"]["partner"] and "still fails" in second["notes"]["revert"]
    assert first["commit"] in Path(result["handoff"]["manifest"]).read_text()
    for form in ("text", "markdown", "html"):
        report = project.run("report", "--format", form).stdout
        assert project.inner["vm-3-2"][:10] in report and "needs these commits together" in report
    assert project.json("resume")["runs"] == result["runs"]


@pytest.mark.heavy
def test_every_step_of_a_slowdown_gets_its_inner_commit(project):
    score = ("score=1000; ! has vm-1-2 || score=1060; ! has vm-3-2 || score=$((score + 140)); "
             'echo ms=$((score + $(wc -l <"$OJB_RECIPE_DIR/runs") * 7919 % 9)); exit 0')
    project.repository("vm", 4, inner=3).plant("false", before=score, test={"metric": r"ms=(\d+)"})
    culprits = project.hunt(until="inside")["culprits"]
    assert [exact(culprit) for culprit in culprits] == [("vm-1-2", True), ("vm-3-2", True)]


@pytest.mark.heavy
def test_a_slowdown_that_is_spread_over_a_pull_request_blames_none_of_its_commits(project):
    score = ('score=$((1000 + 30 * $(ls "$marks" | grep -c vm-2-))); '
             'echo ms=$((score + $(wc -l <"$OJB_RECIPE_DIR/runs") * 7919 % 9)); exit 0')
    project.repository("vm", 3, inner=5).plant("false", before=score, test={"metric": r"ms=(\d+)"})
    result = project.hunt(until="inside")
    assert project.culprit(result) == "vm-2" and not result["culprit"]["inner_commit"]
    assert "spread over its commits" in result["notes"]["inside"]
