"""Builds, their workspace and the cache."""
import pytest

from project import git


@pytest.fixture
def vm(project):
    return project.repository("vm", 6)


def test_a_second_hunt_builds_nothing(vm):
    first = vm.plant("has vm-4").hunt()
    second = vm.hunt()
    assert (vm.culprit(second), second["session"], second["builds"]) == ("vm-4", 2, 0)
    assert len(vm.lines("builds")) == first["builds"]


@pytest.mark.parametrize("change", ["input", "var", "command"])
def test_a_change_to_the_build_misses_the_cache(vm, change):
    first = vm.plant("has vm-4", build={"inputs": ["build.sh"]}, vars={"mode": "a"}).hunt()
    if change == "input":
        vm.write("build.sh", (vm.root / "build.sh").read_text() + "true\n")
    flags = {"input": [], "var": ["--var", "mode=b"],
             "command": ["--build", vm.recipe["build"]["run"] + "; true"]}
    assert vm.hunt(*flags[change])["builds"] == first["builds"]


def test_the_workspace_keeps_build_output_between_candidates(vm):
    vm.plant("has vm-4", build={"run": ['sh "$OJB_RECIPE_DIR/build.sh"', "echo >>objects",
                                        'cp objects "$OJB_RECIPE_DIR"']})
    assert vm.hunt()["builds"] == len(vm.lines("objects"))


def test_a_failed_incremental_build_is_tried_again_after_cleaning(vm):
    vm.plant("has vm-4", build={"run": ["test ! -e stale", "touch stale",
                                        'sh "$OJB_RECIPE_DIR/build.sh"'], "clean": "rm stale"})
    result = vm.hunt()
    assert (vm.culprit(result), result["broken_builds"]) == ("vm-4", [])


def test_a_build_that_hangs_is_worked_around(vm):
    vm.plant("has vm-6", broken="has vm-3 && ! has vm-5 && sleep 600", build={"timeout": "2s"})
    result = vm.hunt()
    assert vm.culprit(result) == "vm-6"
    assert result["broken_builds"]


def test_a_bad_end_that_does_not_build_stops_the_hunt_and_shows_the_log(vm):
    message = vm.plant("has vm-4", broken="true").run(*vm.ranges(), status=3).stderr
    assert "error: does not compile" in message
    vm.plant("has vm-4")
    assert vm.culprit(vm.json("resume", "--until", "commit")) == "vm-4"


def test_a_build_without_its_product_names_the_key(vm):
    vm.plant("has vm-4", build={"product": "elsewhere"})
    assert "build.product 'elsewhere'" in vm.run(*vm.ranges(), status=3).stderr


def test_the_cache_keeps_to_its_limit(vm):
    vm.plant("has vm-4", storage={"cache": "250K"}, build={
        "run": 'sh "$OJB_RECIPE_DIR/build.sh"; head -c 100000 /dev/zero >out/library'})
    assert vm.hunt()["builds"] > 2
    assert len(list(vm.state.glob("cache/*/product"))) == 2


def test_patches_go_on_every_candidate(vm):
    vm.write("vm/marks/patched", "yes\n")
    git(vm.root / "vm", "add", ".")
    vm.write("fix.patch", git(vm.root / "vm", "diff", "--cached") + "\n")
    vm.plant("has vm-4", broken="! has patched").recipe["components"]["vm"]["patches"] = [
        "fix.patch"]
    vm.save()
    assert vm.culprit(vm.hunt()) == "vm-4"


def test_values_reach_commands_as_text(vm):
    value = "$(touch \"$OJB_RECIPE_DIR/injected\") ' \" `id`"
    vm.plant("has vm-4", before='printf "%s\\n" "$OJB_VAR_ODD_ONE" >"$OJB_RECIPE_DIR/value"')
    vm.hunt("--var", f"odd-one={value}")
    assert vm.lines("value") == [value]
    assert not (vm.root / "injected").exists()


def test_a_build_script_that_changes_during_a_hunt_is_warned_of(vm):
    vm.plant("has vm-2", build={"inputs": ["build.sh"]})
    assert vm.hunt("--confidence", "0.8")["warnings"] == []
    vm.write("build.sh", (vm.root / "build.sh").read_text() + "echo changed\n")
    [warning] = vm.json("resume", "--confidence", "0.9999")["warnings"]
    assert "the build's scripts" in warning


@pytest.mark.heavy
def test_evicted_products_are_no_longer_taken_for_free(project):
    project.repository("vm", 12).plant("false")
    for commit in project.commits["vm"]:
        project.run("grind", "--at", f"vm={commit}", "--runs", 1)
    evict = ('for entry in "$OJB_PRODUCT"/../../*; do [ "$entry/product" -ef "$OJB_PRODUCT" ] || '
             '[ -e "$OJB_RECIPE_DIR/bad-runs" ] || rm -r "$entry"; done')
    project.plant("has vm-9", every=4, before=evict, build={"cost": "20m"}, test={"cost": "1s"})
    result = project.hunt()
    assert project.culprit(result) == "vm-9"
    assert result["builds"] <= 4
