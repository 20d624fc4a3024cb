"""Going on with a repaired recipe keeps the evidence that the change cannot touch, and no more."""
import pytest


@pytest.fixture
def hunted(project):
    project.repository("vm", 6).plant("has vm-4")
    assert project.culprit(project.hunt()) == "vm-4"
    return project


def work(project):
    return len(project.lines("builds")), len(project.lines("runs"))


def change(project, section, **keys):
    project.recipe.setdefault(section, {}).update(keys)
    project.save()


def resume(project, **options):
    return project.json("resume", "--recipe", "ojbisect.yaml", **options)


def test_a_hunt_that_stopped_on_a_mistake_goes_on_without_building_again(project):
    project.repository("vm", 6).plant("has vm-4", test={"prepare": "mkae tests"})
    project.run(*project.ranges(), "--until", "commit", status=3)
    change(project, "test", prepare="true")
    assert project.culprit(resume(project)) == "vm-4"
    assert len(project.lines("builds")) == len(project.json("builds", "list")["builds"])


def test_a_plain_resume_names_what_changed_and_keeps_its_own_recipe(hunted):
    assert "changed" not in hunted.run("resume", "--jobs", 2).stderr + hunted.run("resume").stderr
    change(hunted, "test", run="exit 1")
    done = hunted.run("resume")
    assert "has changed (test.run)" in done.stderr and "resume 1 --recipe" in done.stderr
    assert hunted.commits["vm"][4] in done.stdout
    hunted.write("ojbisect.yaml", "tset: {}")
    assert "tset" in hunted.run("resume").stderr


def test_costs_limits_and_a_timeout_that_no_run_reached_cost_nothing(hunted):
    before = work(hunted)
    change(hunted, "test", timeout="1h", cost="5m")
    change(hunted, "build", timeout="2h", cost="1h")
    change(hunted, "storage", keep_failures=1)
    assert hunted.culprit(resume(hunted)) == "vm-4" and work(hunted) == before


def test_another_test_gives_its_own_culprit_from_the_same_builds(hunted):
    change(hunted, "test", run='! test -e "$OJB_PRODUCT/vm-2"')
    assert hunted.culprit(resume(hunted)) == "vm-2"
    assert len(hunted.lines("builds")) <= 7
    assert "set aside" in hunted.run("log").stdout


def test_another_build_gives_its_own_culprit(hunted):
    change(hunted, "build", run=hunted.recipe["build"]["run"] +
           " && if test -e out/vm-2; then touch out/vm-4; fi")
    assert hunted.culprit(resume(hunted)) == "vm-2"


def test_a_new_pattern_keeps_the_candidates_that_only_passed(hunted):
    runs = [event for event in hunted.json("log")["events"] if event["kind"] == "run"]
    passes = sum(run["outcome"] == "pass" for run in runs)
    done = hunted.run("resume", "--fail-on", "planted")
    assert f"and {passes} still do" in done.stderr and hunted.commits["vm"][4] in done.stdout


@pytest.mark.heavy
def test_runs_that_timed_out_are_repeated_under_a_longer_timeout(project):
    project.repository("vm", 2).plant("has vm-2", before="if has vm-1; then sleep 0.4; fi",
                                      test={"timeout": "300ms"})
    project.hunt(status=None)
    change(project, "test", timeout="1m")
    assert project.culprit(resume(project)) == "vm-2"


def test_the_options_of_the_hunt_outlive_the_new_file(project):
    project.repository("vm", 4).plant("has vm-3", test={"run": "true"})
    project.hunt("--test", '! test -e "$OJB_PRODUCT/vm-$OJB_VAR_N"', "--var", "n=2")
    assert "changed" not in project.run("resume").stderr
    change(project, "test", cost="1s")
    done = project.run("resume", "--recipe", "ojbisect.yaml")
    assert project.commits["vm"][2] in done.stdout and "the file's test.run" in done.stderr
    assert project.culprit(project.json("resume", "--var", "n=1")) == "vm-1"
    report = project.run("report").stdout
    assert "--var n=1" in report and "n=2" not in report


def test_other_components_are_refused_and_nothing_is_lost(hunted):
    change(hunted, "components", more={"repo": "vm"})
    refused = hunted.run("resume", "--recipe", "ojbisect.yaml", status=2)
    assert "different components" in refused.stderr
    assert hunted.culprit(hunted.json("status")) == "vm-4"


def edit(project, name, old, new):
    project.write(name, (project.root / name).read_text().replace(old, new))


@pytest.mark.parametrize("name, old, new", [
    ("test.sh", "has vm-4", "has vm-2"),
    ("build.sh", "if false", "! has vm-2 || touch out/vm-4; if false")])
def test_an_edited_script_counts_as_a_change_of_the_recipe(hunted, name, old, new):
    edit(hunted, name, old, new)
    assert hunted.culprit(resume(hunted)) == "vm-2"


@pytest.mark.heavy
def test_a_trial_does_not_outlive_the_script_that_it_ran(project):
    project.repository("vm", 6).plant("true")
    assert project.hunt(until="confirm", status=1)["status"] == "not-in-range"
    edit(project, "test.sh", "if true", "if has vm-2")
    result = project.json("resume")
    assert (project.culprit(result), result["confirmed"]) == ("vm-2", True)


def test_a_confirmed_culprit_stays_until_the_new_script_is_asked_for(project):
    project.repository("vm", 6).plant("has vm-4").hunt(until="confirm")
    before = work(project)
    edit(project, "test.sh", "has vm-4", "has vm-2")
    assert "the test's scripts changed" in project.run("resume").stderr and work(project) == before
    assert project.culprit(resume(project)) == "vm-2"


@pytest.mark.heavy
def test_a_build_script_edited_under_the_hunt_blames_no_commit_for_the_edit(project):
    """Only the first build, the bad end's, has the flag that makes the test fail."""
    project.repository("vm", 4).plant(
        "has flag || has vm-2", broken="! touch out/flag",
        before='sed -i s,out/flag,out/other, "$OJB_RECIPE_DIR/build.sh"')
    assert [each["commit"] for each in project.hunt(until="confirm")["culprits"]] == [project.commits["vm"][2]]


def test_settings_that_the_new_recipe_brings_are_tried(project):
    project.repository("vm", 2).plant(
        "has vm-2", every=12, test={"prepare": "mkae tests"},
        before='[ "$EAGER" ] && has vm-2 && echo java.lang.IllegalStateException: planted && exit 1')
    project.run(*project.ranges(), "--until", "commit", status=3)
    change(project, "test", prepare="true", settings={"eager": {"env": {"EAGER": "yes"}}})
    assert project.json("resume", "--recipe", "ojbisect.yaml", "--until", "confirm")["settings"] == ["eager"]
