"""The commands in a result work from any folder, and run and judge the test as the hunt did."""
import json
import os
import re
import subprocess

import pytest

from project import BINARY, GIT_ENV

# Every second run of any build fails in another way.
TEST = """case "$OJB_OPTIONS $MODE" in "-Xmx4m -Xjit:count=0 it's on") ;; *) exit 0;; esac
if [ $(($(wc -l <"$OJB_RECIPE_DIR/runs") % 2)) = 0 ]; then
    echo 'java.lang.OutOfMemoryError: older'; exit 1
fi"""
FLAGS = ["--option", "-Xmx4m", "--setting", "eager", "--env", "MODE=it's on"]


def paste(command):
    env = {**os.environ, **GIT_ENV, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    done = subprocess.run(f"{command} --json", shell=True, cwd="/", env=env, capture_output=True,
                          text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("report", ["issue.md", "-"])
def test_the_symptom_options_settings_and_variables_are_kept(project, report):
    project.repository("vm", 3).plant(
        "has vm-2", before=TEST, test={"settings": {"eager": {"options": ["-Xjit:count=0"]}}})
    text = "The test fails:\n```\njava.lang.IllegalStateException: planted\n```\n"
    project.write("issue.md", text)
    assert project.culprit(project.hunt("--report", report, *FLAGS, stdin=text)) == "vm-2"

    shown = project.run("report", "--state", project.state).stdout.split("\nReproduce\n")[1]
    grind, hunt = re.findall(r"^ +(ojbisect .*)", shown, re.M)
    measured = paste(re.sub(r"--runs \d+", "--runs 4", grind))
    assert (measured["failures"], measured["passes"], measured["runs"]) == (2, 0, 4)
    assert project.culprit(paste(f"{hunt} --until commit")) == "vm-2"


def test_a_hunt_without_a_recipe_is_repeated_with_its_skips_and_paths(project):
    line = project.repository("vm", 5).commits["vm"]
    project.write("vm/check.sh", "! test -e marks/vm-4")
    done = project.run(f"{line[0]}..main", "--skip", line[2], "--path", "marks", "--jobs", 2, "--",
                       "sh", "check.sh", cwd=project.root / "vm")
    assert "JIT" not in done.stdout

    shown = project.run("report", "--state", project.state).stdout.split("\nReproduce\n")[1]
    grind, hunt = re.findall(r"^ +(ojbisect .*)", shown, re.M)
    assert f"--skip {line[2]} --path marks" in hunt and "--jobs 2" in grind
    assert paste(grind)["passes"] == 0
    assert project.culprit(paste(f"{hunt} --until commit")) == "vm-4"


def test_a_symptom_that_cannot_be_read_is_refused(project):
    project.repository("vm", 1).plant("false")
    for text in ("crash", '{"kind": "carsh"}'):
        assert "--symptom: expected" in project.run(*project.ranges(), "--symptom", text,
                                                    status=2).stderr
