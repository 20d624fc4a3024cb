"""The JIT search on a failure that a setting makes frequent."""
import json

import pytest

from test_narrow import METHOD, fails_each_time, jdk, vm  # noqa: F401

SMALL = "methods=9 passes=7"
RARE = f'{SMALL} every=5 counter="$OJB_RECIPE_DIR/count"'


def narrow(project, product, provoked):
    run = f"case $OJB_OPTIONS in *-Xb*) {vm(provoked)};; *) {vm(RARE)};; esac"
    project.recipe = {"test": {"run": run, "settings": {name: {"options": [f"-X{name}"]} for name in "ab"}}}
    project.save()
    return project.json("narrow", "--product", product)


def test_a_rare_failure_is_narrowed_under_a_setting_and_checked_without_it(project, jdk):  # noqa: F811
    result = narrow(project, jdk, SMALL)

    assert (result["narrow"]["methods"], result["narrow"]["opt_index"]) == ([METHOD], 7)
    assert result["settings"] == ["b"] and result["provoking"]["as_reported"] is True
    assert result["runs"] < 100
    assert fails_each_time(result)


@pytest.mark.heavy
def test_a_setting_that_wakes_the_bug_of_another_method_is_dropped(project, jdk):  # noqa: F811
    result = narrow(project, jdk, f"{SMALL} method=9")

    assert result["narrow"]["methods"] == [METHOD]
    assert (result["settings"], result["provoking"]["dropped"]) == ([], ["b"])


@pytest.mark.heavy
def test_the_manifest_hands_the_hunts_setting_on(project, jdk):  # noqa: F811
    project.repository("vm", 2).plant(
        "has vm-2", every=20, test={"settings": {"b": {"options": ["-Xb"]}}},
        before=f'if has vm-2 && [ "$OJB_OPTIONS" = -Xb ]; then "{jdk}/vm" {SMALL}; exit; fi')
    manifest = project.hunt("--fail-on", "Exception|Error", until="handoff")["handoff"]["manifest"]

    result = project.json("narrow", "--manifest", manifest)

    assert json.load(open(manifest))["setting"]["options"] == ["-Xb"]
    assert (result["narrow"]["methods"], result["settings"]) == ([METHOD], ["b"])
