"""`ojbisect GOOD..BAD -- COMMAND` in a checkout that has no recipe."""
import json
import os
import shlex

import pytest

from graphs import Graph, named
from project import git

MAKEFILE = "all:\n\ttest ! -e m5\n\tls >built\ncheck:\n\tls >built\n\t! grep -x m3 built"


@pytest.fixture
def checkout(project, graph):
    """m3 breaks `make check`, and m5 breaks `make`."""
    project.env["OJBISECT_STATE"] = None
    graph.add("m0", Makefile=MAKEFILE, **{"sub/file": ""}).line("m1 m2 m3 m4 m5 m6", "m0").write()
    return graph.path


def test_a_command_is_all_that_it_needs_and_the_checkout_stays_as_it_is(project, checkout):
    (checkout / "m1").write_text("an edit")
    result = json.loads(project.run("m0..", "--json", "--", "make", "check", cwd=checkout).stdout)
    assert (named(result), result["confirmed"]) == ("m3", True)
    assert git(checkout, "status", "--porcelain", "--branch") == "## main\n M m1"


def test_it_finds_what_broke_the_build(project, checkout):
    assert "m5" in project.run("m0..", "--", "make", cwd=checkout).stdout


def test_a_bad_end_that_does_not_build_says_how_to_find_the_cause(project, checkout):
    error = project.run("m0..", "--build", "make", "--", "true", cwd=checkout, status=3).stderr
    assert "does not build" in error and "what broke the build" in error


def test_an_untracked_script_runs_in_the_users_folder(project, checkout):
    project.write("p/sub/try.sh", "#!/bin/sh\ntest -e file && test ! -e ../m2\n").chmod(0o755)
    assert "m2" in project.run("m0..", "--", "./try.sh", cwd=checkout / "sub").stdout


def test_the_users_own_build_stands_in_for_no_candidates(project, checkout):
    project.write("p/rules", "list: Makefile\n\tls >list\n")
    os.utime(project.write("p/list", "m2\n"), (2**32, 2**32))
    command = "make -sf rules list && ! grep -x m2 list"
    result = project.run("m0..", "--json", "--until", "commit", "--", command, cwd=checkout)
    assert named(json.loads(result.stdout)) == "m2"


def test_a_submodules_file_is_not_taken_for_an_untracked_one(project, graph):
    lib = Graph(project.root / "lib").line("s0 s1 s2").write()
    graph.add("m0", pin=lib.sha("s0")).add("bump", "m0", pin=lib.sha("s2")).write()
    git(graph.path, "-c", "protocol.file.allow=always", "submodule", "update", "--init")
    result = project.run("m0..", "--json", "--", "test", "!", "-e", "lib/s1", cwd=graph.path)
    assert named(json.loads(result.stdout)) == "s1"


def test_a_repository_that_was_committed_without_gitmodules_comes_from_the_checkout(project, graph):
    lib = Graph(project.root / "lib").line("s0").write()
    graph.add("m0").add("m1", "m0", lib=lib.sha("s0")).line("m2 m3", "m1").write()
    git(graph.path, "clone", "-q", str(lib.path), "lib")
    command = "{ test ! -e m1 || test -e lib/s0; } && test ! -e m3"
    result = project.run("m0..", "--json", "--until", "commit", "--", command, cwd=graph.path)
    assert named(json.loads(result.stdout)) == "m3"


def test_a_repeated_hunt_keeps_its_further_good_commits(project, graph):
    graph.add("m0").line("s1 s2", "m0").add("m1", "m0").add("m2", "m1", "s2").write()
    project.run("m0..", "^s1", "--until", "commit", "--", "test", "!", "-e", "s2", cwd=graph.path)
    report = project.run("report", "--format", "markdown", cwd=graph.path).stdout
    assert f"--p '^{graph.sha('s1')[:10]}'" in report


@pytest.mark.heavy
def test_when_all_fail_the_log_shows_and_the_suggested_command_works(project, checkout):
    lines = project.run("m4..", "--", "make", "check", cwd=checkout, status=1).stdout.splitlines()
    assert any("grep -x m3" in line for line in lines)
    command = next(line for line in lines if line.strip().startswith("ojbisect --p"))
    assert named(project.json(*shlex.split(command)[1:], cwd=checkout)) == "m3"


def test_init_runs_the_test_in_the_built_tree(project, checkout):
    project.run("init", "--build", "ls >built", "--test", "! grep -x m3 built", cwd=checkout)
    assert named(project.json("m0..m6", "--until", "commit", cwd=checkout)) == "m3"


def test_an_end_is_a_tag_although_a_file_has_its_name(project, checkout):
    plan = project.json("plan", "--recipe", ".", "--good", "m1", "--bad", "m4", cwd=checkout)
    assert {suspect["subject"] for suspect in plan["suspects"]} == {"m2", "m3", "m4"}


def test_mistakes_are_named(project, checkout):
    for words, message in [(["m0..", "--"], "no command after --"),
                           (["m6..m0", "--", "make"], "reversed range"),
                           (["m0..", "make"], "a command comes after --")]:
        assert message in project.run(*words, cwd=checkout, status=2).stderr
