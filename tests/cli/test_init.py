"""`ojbisect init` on checkouts of several shapes."""
import os
import pty
import signal

import pytest
import yaml

from project import git


def checkout(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "init", "-q")
    git(folder, "add", *files)
    git(folder, "commit", "-qm", "Begin")
    return folder


def jdk_checkout(top, versions="make/conf/version-numbers.conf", line="DEFAULT_VERSION_FEATURE=21"):
    checkout(top, {"closed/get_j9_source.sh": "", versions: f"# Versions\n{line}\n"})
    checkout(top / "openj9", {"runtime/oti/j9.h": ""})
    checkout(top / "omr", {"include_core/omr.h": ""})
    return top


def written(folder):
    return yaml.safe_load((folder / "ojbisect.yaml").read_text())


@pytest.mark.parametrize("versions, line, jdk", [
    ("make/conf/version-numbers.conf", "DEFAULT_VERSION_FEATURE=21", 21),
    ("common/autoconf/version-numbers", "JDK_MAJOR_VERSION=1\nJDK_MINOR_VERSION=8", 8)])
def test_a_jdk_checkout_is_found_from_inside_a_component(project, versions, line, jdk):
    top = jdk_checkout(project.root / "jdk", versions, line)
    project.run("init", cwd=top / "openj9/runtime", stdin="my build\nmy test\n")
    assert written(top) == {
        "extends": "openj9", "vars": {"jdk": jdk},
        "components": {"jcl": {"repo": "."}, "openj9": {"repo": "openj9"}, "omr": {"repo": "omr"}},
        "build": {"run": "my build"}, "test": {"run": "my test"}}


def test_a_shallow_component_is_left_to_the_preset(project):
    top = jdk_checkout(project.root / "jdk")
    (top / "omr/.git/shallow").write_text(git(top / "omr", "rev-parse", "HEAD") + "\n")
    assert "shallow" in project.run("init", top, "--build", "b", "--test", "t").stderr
    assert list(written(top)["components"]) == ["jcl", "openj9"]


def test_the_tkg_preset_asks_how_tests_are_compiled(project):
    top = jdk_checkout(project.root / "jdk")
    done = project.run("init", top, "--recipe", "jitserver", stdin="b\nc\n")
    assert "--target NAME" in done.stdout
    assert written(top)["extends"] == "jitserver"
    assert written(top)["test"] == {"env": {"COMPILE_TESTS": "c"}}


def test_a_plain_repository_can_be_hunted_at_once(project):
    top = project.repository("tool", 4).root / "tool"
    done = project.run("init", cwd=top, stdin='true\nmarks\n! test -e "$OJB_PRODUCT/tool-3"\n')
    assert "ojbisect --tool GOOD..BAD" in done.stdout
    assert project.culprit(project.hunt("--confidence", "0.9", cwd=top)) == "tool-3"


@pytest.mark.parametrize("folder", ["test", "my project"])
def test_a_folder_name_that_cannot_be_an_option_is_not_used(project, folder):
    top = checkout(project.root / folder, {"a.c": ""})
    project.run("init", top)
    assert project.run("generate", "components", cwd=top).stdout == "--project\n"


@pytest.mark.parametrize("command", ["! grep 'a: b' x # y", "null", "a\n\tb\\n", "[ -f é ]", "x ",
                                     '"$A" *', "-x", "a: b"])
def test_commands_are_written_as_they_were_given(project, command):
    top = checkout(project.root / "tool", {"a.c": ""})
    project.run("init", top, "--build", command, "--test", command)
    assert written(top)["build"]["run"] == written(top)["test"]["run"] == command


def test_unanswered_questions_leave_comments(project):
    assert "no build command" in project.run("init").stderr
    assert written(project.root) == {"extends": "openj9", "build": None, "test": None}


def test_a_recipe_is_replaced_only_by_force_and_by_a_valid_one(project):
    recipe = project.write("ojbisect.yaml", "# mine\n")
    assert "--force" in project.run("init", status=2).stderr
    assert "inside the workspace" in project.run("init", "--force", "--product", "/x", status=2).stderr
    assert recipe.read_text() == "# mine\n"
    assert project.json("init", "--force", "--build", "b")["recipe"] == str(recipe)
    assert written(project.root)["build"] == {"run": "b"}


def test_ctrl_c_at_a_question_writes_nothing(project):
    ours, theirs = pty.openpty()
    process = project.start("init", stdin=theirs)
    assert "Which command builds" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    os.write(ours, b"\n")
    assert process.wait() == 130
    assert not (project.root / "ojbisect.yaml").exists()
    os.close(ours)
    os.close(theirs)
