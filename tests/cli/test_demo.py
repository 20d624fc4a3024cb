import json
import shutil
import subprocess
from pathlib import Path

import pytest

from project import BINARY, git


@pytest.mark.heavy
def test_a_copy_of_the_program_hunts_from_commit_to_transformation(project):
    program = shutil.copy(BINARY, project.root)
    done = subprocess.run([program, "demo", "toy", "--json"], cwd=project.root,
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    culprit, found = result["culprit"], result["narrow"]
    assert "a toy" in done.stderr
    assert (culprit["component"], culprit["pull_request"]) == ("opt", 205)
    assert git(project.root / "toy/opt", "show", "-s", "--format=%s",
               culprit["inner_commit"]).startswith("Divide by")
    assert culprit["revert"] == "fixes"
    assert found["methods"] == ["shop/Payment.instalment(II)I"]
    assert (found["opt_name"], found["opt_sub_index"]) == ("divideToShift", 2)
    assert "Changed a division to a shift" in Path(found["diff"]).read_text()


def test_a_folder_in_use_is_left_alone(project):
    project.write("mine/ojbisect.yaml", "mine")
    assert "new or empty" in project.run("demo", "mine", status=2).stderr
    assert project.lines("mine/ojbisect.yaml") == ["mine"]


def test_a_missing_compiler_is_named(project):
    (project.root / "git").symlink_to(shutil.which("git"))
    project.env["PATH"] = str(project.root)
    assert "'cc'" in project.run("demo", status=3).stderr
