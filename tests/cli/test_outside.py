"""Builds that pass files on outside their workspace, in places that only the project names."""
import shutil
import subprocess

import pytest

from nightlies import tree
from test_products import failures, history, make, recipe
from test_ssh import far, over_ssh, running_sshd, sshd  # noqa: F401
from sshd import SSHD

needs_cmake = pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")
IS_GOOD = {"run": 'test "$(cat "$OJB_PRODUCT/value")" = good'}
KEPT_IF_MISSING = """G = $(HOME)/.cache/p/value
all: $(G)
    mkdir -p out && cp $(G) out
$(G):
    mkdir -p $(@D) && cp value $@
"""


@pytest.fixture
def home(project):
    folder = project.root.parent / "home"
    folder.mkdir()
    project.env["HOME"] = str(folder)
    return folder


def values(project, common, culprit=2, commits=4):
    """The file "value" turns bad at the culprit."""
    history(project, common, [{"value": "good" if number < culprit else "bad", f"n{number}": ""}
                              for number in range(commits)])


def blamed(project, *args):
    return project.culprit(project.hunt(*args, until="confirm"))


def refusal(project):
    return project.run(*project.ranges(), "--until", "confirm", status=2).stderr


@pytest.mark.parametrize("rules", [
    KEPT_IF_MISSING,
    "all:\n    mkdir -p out; test -e ~/value || cp value ~; cd && cp value '$(CURDIR)/out'\n",
    "all:\n    mkdir -p out ~/p; ln -sfn ~/p link; cp -n value link; cp link/value out\n",
    "all:\n    mkdir -p out; env -i HOME=$$HOME sh -c 'cp -n value ~; cp ~/value out'\n",
    "all:\n    mkdir -p out; cat value >>~/all; head -c 4 ~/all >out/value\n",
    "all:\n    mkdir -p ~/p; cp -n value ~/p; ln -sfn ~/p out\n",
], ids=["make", "shell", "link", "no-variables", "appended", "product"])
def test_output_that_sticks_does_not_deny_the_range(project, home, rules):
    values(project, make(rules))
    recipe(project, {"run": "make", "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-2"


def test_output_that_sticks_does_not_blame_its_first_user(project, home):
    history(project, make(KEPT_IF_MISSING), [
        {"value": "good"}, {"uses": ""}, {"other": ""}, {"value": "bad"}, {"last": ""}])
    recipe(project, {"run": "make && if [ ! -e uses ]; then echo good >out/value; fi",
                     "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-3"
    assert (home / ".cache/p/value").read_text() == "bad"


def test_a_later_hunt_knows_what_an_earlier_session_left(project, home):
    values(project, make(KEPT_IF_MISSING))
    recipe(project, {"run": "make", "product": "out"}, IS_GOOD)
    assert failures(project, 0) == 0
    recipe(project, {"run": "make all", "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-2"


def test_output_from_before_the_first_hunt_is_made_again(project, home):
    tree(home, {".cache/p/value": "bad"})
    values(project, make(KEPT_IF_MISSING))
    recipe(project, {"run": "make", "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-2"


@pytest.mark.parametrize("command", [
    "test -e ~/.cache/tool && cp value out", "cp value out; test -e ~/.cache/tool || :>out/value"])
def test_an_input_in_a_cache_folder_stays_in_view(project, home, command):
    tree(home, {".cache/tool": ""})
    values(project, make(f"all:\n    mkdir -p out; {command}\n"))
    recipe(project, {"run": "make", "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-2"


def test_builds_that_each_use_the_one_before(project, home):
    """The program is linked before the library is installed, so it gets the last one."""
    values(project, make("all:\n    mkdir -p out ~/lib; cp ~/lib/value out || cp value out\n"
                         "    install value ~/lib\n"))
    recipe(project, {"run": "make", "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-2"


@pytest.mark.parametrize("command", [
    "cp ~/lib.jar out/value || cp value out; cp value ~/lib.jar",
    "cp value out; test -e ~/lib.jar && read v <~/lib.jar; echo $${v:-$$(cat value)} >out/value;"
    " cat value >~/lib.jar",
], ids=["replaced", "edited"])
def test_the_first_build_may_use_what_the_user_installed(project, home, command):
    tree(home, {"lib.jar": "good"})
    values(project, make(f"all:\n    mkdir -p out; {command}\n"))
    recipe(project, {"run": "make", "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-2"


def test_builds_that_use_whatever_a_folder_holds(project, home):
    tree(home, {"parts/README": ""})
    values(project, make("all:\n    mkdir -p out; cp value $$(mktemp -p ~/parts)\n"
                         "    sort -u ~/parts/* >out/value\n"))
    recipe(project, {"run": "make", "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-2"


def test_a_file_that_is_no_longer_made_is_gone_from_a_folder_of_the_user(project, home):
    tree(home, {"objects/mine": "untouched"})
    history(project, {}, [make(f"all:\n    {'touch' if number < 2 else 'echo'} ~/objects/guard\n"
                               f"    rm -rf out; cp -r ~/objects out # {number}\n")
                          for number in range(4)])
    recipe(project, {"run": "make", "product": "out"},
           {"run": 'test -e "$OJB_PRODUCT/guard" -a -e "$OJB_PRODUCT/mine"'})
    assert failures(project, 0) == 0
    assert blamed(project) == "p-2"
    assert sorted(path.name for path in (home / "objects").iterdir()) == ["guard", "mine"]


@pytest.mark.heavy
@needs_cmake
def test_cmakes_package_registry_does_not_lead_to_an_earlier_build(project, home):
    values(project, {"CMakeLists.txt": """cmake_minimum_required(VERSION 3.13)
project(p NONE)
find_package(Value QUIET)
if(NOT Value_FOUND)
  file(READ value VALUE)
  file(WRITE $ENV{HOME}/stage/ValueConfig.cmake "set(VALUE ${VALUE})")
  file(WRITE $ENV{HOME}/.cmake/packages/Value/stage "$ENV{HOME}/stage")
endif()
file(WRITE ${CMAKE_BINARY_DIR}/value ${VALUE})
"""})
    recipe(project, {"run": "cmake -B out", "product": "out"}, IS_GOOD)
    assert blamed(project) == "p-2"


@pytest.mark.heavy
@needs_cmake
def test_a_library_that_cmake_installs_elsewhere_stops_the_hunt(project, home):
    history(project, {"app.c": "int sum(void);\nint main(void) { return sum() != 2; }\n",
                      "CMakeLists.txt": """cmake_minimum_required(VERSION 3.13)
project(sum C)
set(CMAKE_INSTALL_PREFIX $ENV{HOME}/opt)
set(CMAKE_INSTALL_RPATH $ENV{HOME}/opt/lib)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
add_library(sum SHARED sum.c)
add_executable(app app.c)
target_link_libraries(app sum)
install(TARGETS sum DESTINATION lib)
"""}, [{"sum.c": f"int sum(void) {{ return {n}; }}\n"} for n in (2, 3, 4)])
    recipe(project, {"run": "cmake -B out -DCMAKE_C_COMPILER_WORKS=1 && make -C out install",
                     "product": "out"}, {"run": '"$OJB_PRODUCT/app"'})
    assert f"'{home}/opt/lib/libsum.so'" in refusal(project)


@pytest.mark.parametrize("install, test", [
    ("cp value ~/share", {"run": "grep good ~/share/value"}),
    ("cp -n value ~/share", {"run": "grep good ~/share/value"}),
    ("cp value ~/share", {"prepare": "cp ~/share/value .", "run": 'grep good "$OJB_TEST_DIR"/*'}),
], ids=["newest", "first", "prepare"])
def test_a_test_that_reads_another_builds_file_stops_the_hunt(project, home, install, test):
    values(project, make(f"all:\n    mkdir -p ~/share; {install}\n"))
    recipe(project, {"run": "make"}, test)
    assert f"'{home}/share/value'" in refusal(project)


def test_what_sudo_installs_is_noticed_too(project, home):
    """This stand-in shares with the real program that its command cannot be watched."""
    tree(home, {"bin/sudo": '#!/bin/sh\nLD_PRELOAD= exec "$@"\n', "share/value": ""})
    (home / "bin/sudo").chmod(0o755)
    values(project, make("all:\n    ~/bin/sudo cp value ~/share\n"))
    recipe(project, {"run": "make"}, {"run": "grep good ~/share/value"})
    assert f"'{home}/share/value'" in refusal(project)


def test_a_download_serves_the_builds_and_the_test(project, home):
    values(project, make("all:\n    test -d ~/dl || { mkdir ~/dl && echo good >~/dl/data; }\n"
                         "    mkdir -p out; cp value ~/dl/data out; echo built >>~/dl/all.log\n"))
    recipe(project, {"run": "make", "product": "out"},
           {"run": 'grep -f ~/dl/data "$OJB_PRODUCT/value"'})
    result = project.hunt(until="confirm")
    assert project.culprit(result) == "p-2"
    assert (home / "dl/all.log").read_text() == "built\n" * result["builds"]


@pytest.mark.parametrize("extra", [
    "echo built >>~/builds; date +%N >~/last; mktemp -p ~",
    "rm -rf ~/tmp; mkdir ~/tmp; cp value ~/tmp; cat ~/tmp/value",
    "sed -i s/$$/./ ~/settings; grep mine ~/settings",
    pytest.param("ccache cc -c -x c /dev/null", marks=pytest.mark.skipif(
        not shutil.which("ccache"), reason="needs ccache")),
], ids=["logs", "scratch", "settings", "ccache"])
def test_builds_that_pass_nothing_on_cost_nothing_more(project, home, extra):
    tree(home, {"settings": "mine\n"})
    values(project, make(f"all:\n    mkdir -p out; cp value out\nextra:\n    {extra}\n"))
    costs = []
    for targets in ("all", "all extra"):
        recipe(project, {"run": f"make {targets}", "product": "out"}, IS_GOOD)
        project.state = project.root / targets
        result = project.hunt(until="confirm")
        assert project.culprit(result) == "p-2"
        costs.append(result["builds"])
    assert costs[0] == costs[1]
    assert not list(project.state.glob("workspaces/*/.outside/files/*"))


def test_a_mark_beside_the_recipe_is_shared_with_clean_builds(project):
    """The second build fails, once."""
    once = '! has vm-4 && [ ! -e "$OJB_RECIPE_DIR/failed" ] && touch "$OJB_RECIPE_DIR/failed"'
    project.repository("vm", 4).plant("has vm-2", broken=once)
    result = project.hunt(until="confirm")
    assert (project.culprit(result), result["confirmed"]) == ("vm-2", True)


def test_a_build_that_cannot_do_without_the_leftovers_stops_until_they_are_cleaned(project, home):
    """A program that is not watched, as one in a container, makes a file there."""
    values(project, make("all:\n    mkdir -p out ~/p; cp -n value ~/p\n"
                         "    LD_PRELOAD= cp ~/p/value ~/p/made; cp ~/p/made out/value\n"))
    recipe(project, {"run": "make", "product": "out"}, IS_GOOD)
    message = refusal(project)
    assert f"'{home}/p'" in message and "build.clean" in message
    project.recipe["build"]["clean"] = "rm -r ~/p"
    project.save()
    assert project.culprit(project.json("resume", "--recipe", "ojbisect.yaml")) == "p-2"


@pytest.mark.parametrize("options, source", [
    ("-fsanitize=address", "int main(void) { return 0; }"),
    ("-m32 -nostdlib -pie", 'void _start(void) { __asm__("int $0x80" : : "a"(1), "b"(0)); }'),
], ids=["sanitizer", "32-bit"])
def test_a_program_that_dislikes_preloading_runs_quietly_in_a_build(project, options, source):
    project.write("tool.c", source)
    if subprocess.run(f"cc {options} -o tool tool.c && ./tool", shell=True, cwd=project.root,
                      capture_output=True, check=False).returncode != 0:
        pytest.skip("this machine cannot make or run such a program")
    history(project, {}, [{"source": ""}])
    recipe(project, {"run": 'tool=$OJB_RECIPE_DIR/tool; { env -i "$tool" && "$tool"; } 2>said'},
           {"run": 'test ! -s "$OJB_PRODUCT/said"'})
    assert failures(project, 0) == 0


@pytest.mark.heavy
@pytest.mark.skipif(not SSHD, reason="sshd is not installed")
def test_builds_on_another_host_are_kept_apart_too(project, home, over_ssh):  # noqa: F811
    values(project, make(KEPT_IF_MISSING), culprit=1, commits=3)
    recipe(project, {"run": f"make HOME={home}", "product": "out"}, IS_GOOD)
    project.recipe["executor"] = over_ssh
    project.save()
    assert blamed(project) == "p-1"
