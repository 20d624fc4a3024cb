"""Products that stay as they were built, whatever the workspace, the test or the machine do."""
import os
import shutil
from pathlib import Path

import pytest

from nightlies import tree
from project import git

CMAKE = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.13)
project(sum C)
enable_testing()
add_library(sum SHARED sum.c)
set_target_properties(sum PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY lib)
add_executable(app app.c)
set_target_properties(app PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
target_link_libraries(app sum)
add_test(NAME app COMMAND app)
""",
    "app.c": "int sum(void);\nint main(void) { return sum() != 2; }\n"}
BUILD_CMAKE = "cmake -S . -B out -DCMAKE_C_COMPILER_WORKS=1 && cmake --build out"


@pytest.fixture
def vm(project):
    return project.repository("vm", 6)


def history(project, common, versions):
    """A repository at the top of the workspace, with a commit for each set of files."""
    repo = project.root / "p"
    git(project.root, "init", "-q", "-b", "main", "p")
    for number, files in enumerate(versions):
        tree(repo, {**common, **files})
        git(repo, "add", ".")
        git(repo, "commit", "-qm", f"Change {number}")
    project.commits["p"] = git(repo, "rev-list", "--reverse", "main").split()


def recipe(project, build, test):
    project.recipe = {"components": {"p": {"repo": "p", "path": "."}},
                      "build": {"cost": "20m", **build}, "test": {"cost": "5m", **test}}
    project.save()


def failures(project, number, runs=1, component="p"):
    at = f"{component}={project.commits[component][number]}"
    result = project.json("grind", "--at", at, "--runs", runs, status=None)
    assert result["passes"] + result["failures"] == runs
    return result["failures"]


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")
@pytest.mark.parametrize("build, test", [
    ({"product": "out/bin"}, {"run": '"$OJB_PRODUCT/app"'}),
    ({}, {"run": "make -C out all test", "in_tree": True}),
])
def test_a_cmake_program_loads_the_library_that_was_built_with_it(project, build, test):
    history(project, CMAKE, [{"sum.c": f"int sum(void) {{ return {n}; }}\n"} for n in (2, 3)])
    recipe(project, {"run": BUILD_CMAKE, **build}, test)
    assert [failures(project, number) for number in (0, 1, 0)] == [0, 1, 0]


@pytest.mark.parametrize("make", [
    "echo \"cat '$PWD/data/value'\" >out/app",
    "echo \"cd '$PWD' && cat data/value\" >out/app",
    "cp data/value out; echo \"cat '$PWD/out/value'\" >out/app",
    "ln -sfn \"$PWD\" out/top; echo 'cat \"$OJB_PRODUCT/top/data/value\"' >out/app",
    "ln -sfn ../data out/data; echo 'cat \"$OJB_PRODUCT/data/value\"' >out/app",
])
def test_a_product_does_not_see_the_workspace_move_on(project, make):
    history(project, {}, [{"data/value": text} for text in ("good", "bad")])
    recipe(project, {"run": f"mkdir -p out; {make}", "product": "out"},
           {"run": 'test "$(sh "$OJB_PRODUCT/app")" = good'})
    assert [failures(project, number) for number in (0, 1, 0)] == [0, 1, 0]
    project.state = project.state.rename(project.root / "moved")
    assert [failures(project, number) for number in (0, 1)] == [0, 1]


@pytest.mark.parametrize("product", [{}, {"product": "out"}])
def test_each_run_in_the_tree_has_a_copy_of_its_own(project, product):
    history(project, {}, [{"source": "one"}])
    recipe(project, {"run": "mkdir -p out; echo \"mkdir '$PWD/out/once'\" >out/app", **product},
           {"run": "test -e source && sh out/app && test -d out/once", "in_tree": True})
    assert failures(project, 0, runs=3) == 0


@pytest.mark.parametrize("write, builds", [
    ("touch spoiled", 1), ("chmod +x vm-0", 1), ("echo >>vm-0", 2), ("rm vm-0", 2)])
def test_a_test_that_writes_into_the_product_decides_no_other_run(vm, write, builds):
    vm.plant("false", before=f"""cd "$OJB_PRODUCT"
test ! -e spoiled && test -e vm-0 && test ! -s vm-0 && test ! -x vm-0 || exit 1
{write}""")
    assert failures(vm, 1, runs=4, component="vm") == 0
    assert len(vm.lines("builds")) == builds
    assert "writes into the product" in vm.json("status")["warnings"][0]


def test_an_import_that_a_test_changes_is_restored(vm):
    tree(vm.root / "nightly", {"vm-0": ""})
    vm.plant("false", before='cd "$OJB_PRODUCT"; test ! -s vm-0 || exit 1; echo >>vm-0')
    vm.run("builds", "import", "nightly", "--at", f"vm={vm.commits['vm'][1]}")
    assert failures(vm, 1, runs=3, component="vm") == 0
    assert vm.lines("builds") == []


def test_a_copy_of_the_state_folder_keeps_its_products(vm):
    vm.plant("has vm-4").hunt()
    vm.state = shutil.copytree(vm.state, vm.root / "copy", copy_function=shutil.copy)
    assert vm.hunt()["builds"] == 0


@pytest.mark.parametrize("change, rebuilds", [
    (lambda vm: vm.write("flags", "MODE=2\n"), True),
    (lambda vm: vm.env.update(CFLAGS="-O3"), True),
    (lambda vm: vm.env.update(OWN_SWITCH="on"), True),
    (lambda vm: vm.recipe["components"]["vm"].update(omit="docs"), True),
    (lambda vm: vm.env.update(UNRELATED="on", OPENJ9_JAVA_OPTIONS="-Xint"), False),
    (lambda vm: vm.env.update(MIRROR_TOKEN="renewed-2024"), False),
    (lambda vm: vm.recipe["build"].update(timeout="1h", cost="3m"), False),
    (lambda vm: vm.recipe["vars"].update(platform="s390x_linux"), False),
], ids=["script", "CFLAGS", "variable", "omit", "unrelated", "login", "times", "platform"])
def test_the_cache_notices_what_can_change_a_build(vm, change, rebuilds):
    script = (vm.plant("false", vars={"platform": "x86-64_linux"}).root / "build.sh").read_text()
    vm.write("build.sh", '. "$(dirname "$0")/flags"\necho "$OWN_SWITCH$MIRROR_TOKEN"\n' + script)
    vm.write("flags", "MODE=1\n")
    failures(vm, 1, component="vm")
    change(vm)
    vm.save()
    failures(vm, 1, component="vm")
    assert len(vm.lines("builds")) == 1 + rebuilds


def make(rules):
    return {"Makefile": rules.replace("\n    ", "\n\t")}


def test_an_object_file_that_the_test_links_names_its_own_tree(project):
    sources = {**make('lib.o: lib.c\n    $(CC) -c -DTOP=\'"$(CURDIR)"\' lib.c\n'
                      "check: lib.o\n    $(CC) -o check lib.o && ./check\n"),
               "lib.c": "#include <stdio.h>\n"
                        "int main(void) { return getc(fopen(TOP \"/data\", \"r\")) != 'g'; }\n"}
    history(project, sources, [{"data": "good"}, {"data": "bad"}])
    recipe(project, {"run": "make"}, {"run": "make check", "in_tree": True})
    assert [failures(project, number) for number in (0, 1, 0)] == [0, 1, 0]


@pytest.mark.parametrize("product, test", [
    ({"product": "out"}, {"run": 'sh "$OJB_PRODUCT/app"'}),
    ({}, {"run": "sh ../build/app", "in_tree": True})])
def test_a_build_folder_beside_the_sources_is_cached_too(project, product, test):
    history(project, {}, [{"lib": "true"}, {"lib": "false"}])
    recipe(project, {"run": 'mkdir -p out ../build; cp lib ../build; cd ../build; '
                            'echo ". \'$PWD/lib\'" | tee app >"$OJB_WORKSPACE/out/app"', **product},
           test)
    assert [failures(project, number) for number in (0, 1, 0)] == [0, 1, 0]


def stale_guard(project, folder, **build):
    """From commit 3 on the build no longer makes a file, which the test needs."""
    history(project, {}, [make(f"all:\n    {'touch' if number < 3 else 'echo'} guard # {number}\n")
                          for number in range(7)])
    recipe(project, {"run": f'mkdir -p "{folder}" && make -C "{folder}" -f "$PWD/Makefile" && '
                            f'rm -rf out && cp -r "{folder}" out', "product": "out", **build},
           {"run": 'test -e "$OJB_PRODUCT/guard"'})


def test_a_clean_build_finds_nothing_beside_the_sources(project):
    stale_guard(project, "../build")
    assert project.culprit(project.hunt(until="confirm")) == "p-3"


@pytest.mark.parametrize("clean", [{}, {"clean": 'rm -r "$OJB_RECIPE_DIR/objects"'}])
def test_a_clean_build_finds_nothing_in_a_build_folder_elsewhere(project, clean):
    stale_guard(project, "$OJB_RECIPE_DIR/objects", **clean)
    assert failures(project, 0) == 0
    assert project.culprit(project.hunt(until="confirm")) == "p-3"


def test_a_build_may_keep_logs_and_run_tools_outside(vm):
    tree(vm.root, {"logs/old": "", "tools/generate": ""})
    vm.plant("has vm-4", broken='! (cd "$OJB_RECIPE_DIR/tools" && sh generate) || '
                                '! mktemp -p "$OJB_RECIPE_DIR/logs"')
    assert vm.culprit(vm.hunt()) == "vm-4"


def test_a_log_that_the_build_writes_and_reads_costs_no_rebuild(vm):
    vm.plant("false", broken='! { cat "$OJB_RECIPE_DIR/log"; date +%N >"$OJB_RECIPE_DIR"/log; }')
    for _ in range(3):
        failures(vm, 1, component="vm")
    assert len(vm.lines("builds")) == 1


def test_a_write_that_keeps_the_size_and_the_date_is_noticed(vm):
    vm.plant("has vm-3 || [ $was = 1 ]", broken="! echo 0 >out/state", before="""
was=$(cat "$marks/state"); touch -r "$marks/state" date
sleep 0.02; echo 1 >"$marks/state"; touch -r date "$marks/state" """)
    assert vm.culprit(vm.hunt(until="confirm")) == "vm-3"


def test_nothing_is_compiled_beside_a_confirming_run(vm):
    busy = 'flock "$OJB_RECIPE_DIR/busy" sleep 0.2'
    vm.plant("has vm-4", test={"prepare": f'case $OJB_TEST_DIR in *slot2*) {busy};; esac'},
             before='sleep 0.05; flock -sn "$OJB_RECIPE_DIR/busy" true || touch ../disturbed')
    assert vm.culprit(vm.hunt("--jobs", 2, until="confirm")) == "vm-4"
    deciding = [Path(event["log"]) for event in vm.json("log")["events"]
                if event["kind"] == "run" and event["question"].startswith("confirm")]
    assert deciding and not any(log.with_name("disturbed").exists() for log in deciding)


def test_what_a_test_leaves_among_its_sources_reaches_no_other_candidate(vm):
    vm.repository("tests", 0).plant("has vm-4", before="""cd "$OJB_WORKSPACE/tests"
test -e compiled || cp -r "$OJB_PRODUCT" compiled; marks=compiled""")
    vm.recipe["components"]["tests"]["role"] = "test"
    vm.save()
    del vm.commits["tests"]
    assert vm.culprit(vm.hunt()) == "vm-4"


def test_a_copy_that_fails_while_its_product_is_mended_is_made_again(vm):
    """The first run writes at once. The second does so when the third is being given its copy."""
    tree(vm.root, {"bin/cp": """#!/bin/sh
case "$*" in */copy) if mkdir "$OJBISECT_STATE/copying"; then
    until [ -e "$OJBISECT_STATE/written" ]; do sleep 0.02; done
    while [ -e "$(cat "$OJBISECT_STATE/written")" ]; do sleep 0.02; done; exit 1
fi;; esac
exec /bin/cp "$@"
"""})
    (vm.root / "bin/cp").chmod(0o755)
    vm.env["PATH"] = f"{vm.root}/bin:{os.environ['PATH']}"
    vm.plant("false", before="""cd "$OJBISECT_STATE"
if mkdir first; then touch "$OJB_PRODUCT/one"
elif mkdir second; then
    until [ -e copying ]; do sleep 0.02; done
    touch "$OJB_PRODUCT/two"; echo "$OJB_PRODUCT/two" >part; mv part written
fi""")
    assert vm.json("grind", "--at", "vm=main", "--runs", 4, "--jobs", 2)["passes"] == 4


def test_a_later_session_that_names_the_product_runs_on_copies_too(vm):
    vm.plant("has spoiled", before='trap \'touch "$OJB_PRODUCT/spoiled"\' EXIT')
    assert failures(vm, 1, runs=2, component="vm") == 0
    [product] = vm.state.glob("cache/*/product")
    assert vm.json("grind", "--product", product, "--runs", 3)["passes"] == 3


@pytest.mark.heavy
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_cached_bad_end_whose_earlier_output_hides_the_failure_is_built_again(project, jobs):
    stale_guard(project, "objects")
    assert [failures(project, number) for number in (0, 6)] == [0, 0]
    assert project.culprit(project.hunt("--jobs", jobs, until="confirm")) == "p-3"
