"""Trouble of the machine counts against no commit."""
import pytest

MENDED = 'test -e "$OJB_RECIPE_DIR/mended"'
DOWN = 'test -e "$OJB_RECIPE_DIR/down"'

while_down = pytest.mark.parametrize(
    "trouble", [{"broken": DOWN}, {"before": f"! {DOWN} || exit 125"},
                {"before": f"! {DOWN} || exit 127"}], ids=["builds", "skips", "runs"])


@pytest.fixture
def vm(project):
    return project.repository("vm", 12)


def after(count, name):
    return f'! {MENDED} && [ "$(wc -l <"$OJB_RECIPE_DIR/{name}")" -gt {count} ]'


def stretch(first, mend):
    """From merge `first` until `mend`. Borrowing the mend makes a new commit, which is no better."""
    return (f'{{ has vm-{first} && ! has vm-{mend} || '
            '! git -C "$OJB_RECIPE_DIR/vm" cat-file -e "$OJB_SHA_VM"; }')


@pytest.mark.parametrize("trouble", [
    {"broken": after(2, "builds")},
    {"before": f"if {after(3, 'runs')}; then exit 125; fi"},
    {"before": f"if {after(3, 'runs')}; then echo refused; exit 1; fi",
     "test": {"fail_on": "planted"}},
], ids=["builds", "skips", "other failures"])
def test_an_outage_stops_the_hunt_and_is_forgotten(vm, trouble):
    vm.plant("has vm-4", **trouble)
    assert "worked before" in vm.run(*vm.ranges(), "--until", "commit", status=3).stderr
    assert "worked before" in vm.run("resume", status=3).stderr
    vm.write("mended", "")
    result = vm.json("resume")
    assert (vm.culprit(result), result["broken_builds"]) == ("vm-4", [])


@pytest.mark.heavy
def test_many_broken_commits_are_no_outage(vm):
    result = vm.plant("has vm-6", broken=stretch(3, 9)).hunt(status=1)
    assert result["status"] == "ambiguous"


@pytest.mark.heavy
@pytest.mark.parametrize("trouble, again", [
    ({"broken": f"! {MENDED} && {stretch(4, 5)}"}, "resume"),
    ({"broken": f"! {MENDED} && {stretch(4, 5)}"}, "hunt"),
    ({"before": f"if ! {MENDED} && {stretch(4, 5)}; then exit 125; fi"}, "resume"),
])
def test_what_was_left_out_is_tried_again_before_an_ambiguous_end(vm, trouble, again):
    assert vm.plant("has vm-4", **trouble).hunt(status=1)["status"] == "ambiguous"
    assert vm.json("resume", status=1)["status"] == "ambiguous"
    vm.write("mended", "")
    assert vm.culprit(vm.json("resume") if again == "resume" else vm.hunt()) == "vm-4"


def test_a_bad_end_is_not_lost_to_a_spoiled_workspace(vm):
    vm.plant("has vm-4", broken="test -e spoiled || { has vm-1 && ! has vm-2 && ! touch spoiled; }")
    vm.run("grind", "--at", f"vm={vm.commits['vm'][1]}", "--runs", 1)
    assert vm.culprit(vm.hunt()) == "vm-4"


@pytest.mark.parametrize("complaint", [
    "make: *** No rule to make target 'new.h', needed by 'app.o'.  Stop.", "undefined reference"])
def test_earlier_output_makes_no_commit_unbuildable(vm, complaint):
    """What a build from commit 7 on leaves in the workspace breaks the builds before it."""
    vm.plant("has vm-4", broken=f'if has vm-7; then ! touch new.d; else test -e new.d && '
                                f'echo "{complaint}"; fi')
    assert vm.culprit(vm.hunt()) == "vm-4"


def resume_across_outage(project, until, message="worked before"):
    """Gives the culprit after a resume that the outage stops, and one after its end."""
    project.write("down", "")
    assert message in project.run("resume", "--until", until, status=3).stderr
    (project.root / "down").unlink()
    return project.json("resume")["culprit"]


@pytest.mark.parametrize("inner", [2, 4], ids=["one candidate", "several"])
@while_down
def test_an_outage_that_meets_a_resume_in_a_later_stage_costs_no_answer(project, trouble, inner):
    project.repository("vm", 2, inner).plant("has vm-2-2", **trouble).hunt(until="confirm")
    assert resume_across_outage(project, "inside")["inner_commit"] == project.inner["vm-2-2"]


@while_down
def test_an_outage_costs_no_partner(project, trouble):
    project.repository("vm", 3).repository("opt", 2).plant("has vm-3 && has opt-1", **trouble)
    project.hunt(until="inside")
    culprit = resume_across_outage(project, "partner")
    assert [need["commit"] for need in culprit["needs"]] == [project.commits["opt"][1]]


@while_down
@pytest.mark.parametrize("inner, worked", [(2, True), (1, False), (2, False)],
                         ids=["after a run", "before any run", "met inside"])
def test_an_outage_does_not_pass_for_a_revert_that_cannot_be_built(project, trouble, inner, worked):
    """A person who gets no checkout confirms the culprit without trying a revert."""
    project.repository("vm", 3, inner).plant("has vm-2", **trouble)
    project.run("start", *project.ranges(), "--until", "confirm")
    while (task := project.json("next", "--no-checkout"))["candidate"]:
        project.run("bad" if project.commits["vm"].index(task["candidate"]["vm"]) >= 2 else "good")
    assert task["confirmed"] and not task["culprit"]["proof"]["removed"]
    if worked:
        project.run("resume", "--until", "inside")
    culprit = resume_across_outage(project, "revert", "worked before" if worked else "is kept")
    assert (culprit["inner_commit"], culprit["revert"]) == (project.inner["vm-2-1"], "fixes")


def test_a_commit_inside_a_merge_that_does_not_build_is_no_outage(project):
    project.repository("vm", 2, inner=2)
    project.plant("has vm-2-2", broken="[ $(ls out | grep -c vm-2-) = 1 ]")
    result = project.hunt(until="inside")
    assert (project.culprit(result), result["culprit"]["inner_commit"]) == ("vm-2", None)
