"""Hunts whose git commands are killed, and hunts that share their clones."""
import json
import os
import shutil

import pytest

# Stands in for git, and at the chosen command kills us and it when it has half done its work.
KILLER = """#!/bin/sh
case " $* " in *" $KILL_AT "*)
    if mkdir "$KILLED" 2>/dev/null; then
        "$REAL_GIT" "$@"
        touch "$GIT_DIR/index.lock" "$GIT_DIR/packed-refs.lock"
        rm -f "$GIT_DIR/index" "$GIT_DIR"/objects/pack/*.idx
        kill -9 $PPID $$
    fi
esac
exec "$REAL_GIT" "$@"
"""


@pytest.fixture
def remote(project):
    project.repository("vm", 4).plant("has vm-3")
    project.recipe["components"]["vm"]["repo"] = (project.root / "vm").as_uri()
    project.save()
    return project


@pytest.mark.parametrize("command", ["fetch", "read-tree"])
def test_a_kill_inside_git_is_no_obstacle(remote, command):
    remote.write("bin/git", KILLER).chmod(0o755)
    remote.env.update(PATH=f"{remote.root}/bin:{os.environ['PATH']}", KILL_AT=command,
                      KILLED=str(remote.root / "killed"), REAL_GIT=shutil.which("git"))
    remote.run(*remote.ranges(), "--until", "commit", status=-9)
    result = remote.hunt() if command == "fetch" else remote.json("resume")
    assert remote.culprit(result) == "vm-3"


def test_two_hunts_share_one_clone(remote):
    hunts = [remote.start(*remote.ranges(), "--until", "revert", "--json") for _ in range(2)]
    for hunt in hunts:
        out, err = hunt.communicate()
        assert hunt.returncode == 0, err
        assert remote.culprit(json.loads(out)) == "vm-3"
    assert len(list(remote.state.glob("repositories/*.git"))) == 1
