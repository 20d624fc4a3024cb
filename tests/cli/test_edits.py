"""Scripts that someone edits while a hunt runs."""
import pytest

SHORT_WAIT = {"reproduce_runs": 20}


def edit(name):
    """Runs that file once, by a path that makes it no script of the hunt."""
    return f'(cd "$OJB_RECIPE_DIR" && mkdir {name}.done 2>/dev/null && sh {name}; true)'


def add_to_build(project, text):
    project.write("build.sh", (project.root / "build.sh").read_text() + text + "\n")


@pytest.mark.heavy
def test_two_builds_from_either_side_of_an_edit_confirm_nothing(project):
    """The flag alone brings the failure, and is taken out as the good end is being built."""
    project.repository("vm", 1).plant("has flag", search=SHORT_WAIT)
    project.write("flags.sh", "touch out/flag")
    project.write("unflag", "echo : >flags.sh")
    add_to_build(project, f'has vm-1 || {edit("unflag")}\n. "$OJB_RECIPE_DIR/flags.sh"')

    assert project.hunt(until="confirm", status=1)["culprit"] is None


def test_a_build_that_met_an_edit_is_not_used_once_the_edit_is_undone(project):
    project.repository("vm", 1).plant("has flag", search=SHORT_WAIT)
    project.write("flags.sh", "touch out/flag")
    project.write("unflag", "echo : >flags.sh")
    add_to_build(project, f'has vm-1 || {edit("unflag")}\n. "$OJB_RECIPE_DIR/flags.sh"')
    project.hunt(until="confirm", status=1)
    project.write("flags.sh", "touch out/flag")

    assert project.json("resume", status=1)["status"] == "not-in-range"


@pytest.mark.parametrize("script", ["build", "test"])
def test_a_hunt_goes_on_to_the_culprit_of_the_edited_script(project, script):
    """The edit comes in the last run of the trial that would have confirmed merge 4."""
    project.repository("vm", 6).plant("has vm-4").hunt(until="confirm")
    last = len(project.lines("runs"))
    project.state = project.root / "second"
    project.write("runs", "")
    project.plant('has $(cat "$marks/bug")',
                  before=f'[ $(wc -l <"$OJB_RECIPE_DIR/runs") != {last} ] || {edit("editor")}')
    add_to_build(project, "echo vm-4 >out/bug")
    project.write("editor", {"build": "sed -i 's/echo vm-4/echo vm-2/' build.sh",
                             "test": "sed -i 's/^if has .*; then/if has vm-2; then/' test.sh"}[script])

    result = project.hunt(until="confirm")

    assert (project.culprit(result), result["confirmed"]) == ("vm-2", True)
    assert any("changed during the hunt" in warning for warning in result["warnings"])


@pytest.mark.heavy
def test_both_sides_of_a_trial_are_prepared_by_the_same_script(project):
    project.repository("vm", 1).plant('[ -e "$OJB_TEST_DIR/flag" ]', before=edit("unflag"),
                                      test={"prepare": 'sh "$OJB_RECIPE_DIR/prepare.sh"'}, search=SHORT_WAIT)
    project.write("prepare.sh", "touch flag")
    project.write("unflag", "echo : >prepare.sh")

    assert project.hunt(until="confirm", status=1)["culprit"] is None


def test_a_slowdown_is_measured_anew_when_its_scores_change_their_unit(project):
    project.repository("vm", 6).plant(
        "false", test={"metric": r"took (\d+)"},
        before=f'has vm-1 && ! has vm-6 && {edit("editor")}\nhas vm-4 && echo took 2000 || echo took 1000')
    project.write("editor", "sed -i 's/000//g' test.sh")

    result = project.hunt(until="confirm")

    assert (project.culprit(result), result["culprit"]["step"]) == ("vm-4", 1)


@pytest.mark.parametrize("script", ["build", "test"])
def test_a_script_that_the_hunt_itself_writes_does_not_hold_it_up(project, script):
    line = '(cd "$OJB_RECIPE_DIR" && echo "# $$" >>made.sh); . "$OJB_RECIPE_DIR/made.sh"'
    project.repository("vm", 4).plant("has vm-3", before=line * (script == "test"))
    add_to_build(project, line * (script == "build"))

    result = project.hunt(until="confirm")

    assert project.culprit(result) == "vm-3"
    assert any("keep changing" in warning for warning in result["warnings"])
