"""Who may look at a state folder: people who may only read it, and other hosts."""
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from project import BINARY, SOURCE, wait_for


@pytest.fixture
def read(project):
    """Runs the program as someone who cannot write to the state folder."""
    if os.geteuid() != 0:
        pytest.skip("only root can act as another user")
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        project.state = Path(name) / "what? #1"
        program = shutil.copy(BINARY, name)

        def run(*args, status=0):
            done = subprocess.run([program, *args, "--state", project.state], cwd="/", text=True,
                                  user=65534, group=65534, extra_groups=[], capture_output=True)
            assert done.returncode == status, done.stderr
            return done.stdout or done.stderr
        yield run
        project.stop()


def test_a_reader_sees_what_the_owner_sees(project, read):
    project.repository("vm", 4).plant("has vm-3").hunt()
    for command in ("status", "list", "log", "report"):
        assert read(command) == project.run(command, "--state", project.state).stdout
    assert "you can only look" in read("resume", status=2)


def test_a_reader_follows_a_running_hunt(project, read):
    project.repository("vm", 4).plant("has vm-3", before="has vm-4 || exec sleep 99")
    project.start(*project.ranges())
    wait_for(lambda: len(project.lines("builds")) > 1)
    status = json.loads(read("status", "--json"))
    assert status["busy"] and status["runs"] > 0


def test_a_reader_opens_the_first_format_and_leaves_it(project, read):
    shutil.copytree(SOURCE / "tests/data/state-1", project.state)
    before = (project.state / "ojbisect.db").read_bytes()
    assert json.loads(read("status", "1", "--json"))["culprit"]["revert"] == "fixes"
    assert (project.state / "ojbisect.db").read_bytes() == before


ON_NFS = """#include <sys/vfs.h>
int statfs(const char *path, struct statfs *system) { system->f_type = 0x6969; return 0; }
int statfs64(const char *path, struct statfs *system) { return statfs(path, system); }
"""


def test_a_folder_on_a_network_file_system_has_no_write_ahead_log(project, tmp_path):
    def journal():
        with closing(sqlite3.connect(project.state / "ojbisect.db")) as db:
            return db.execute("PRAGMA journal_mode").fetchone()[0]

    project.repository("vm", 2).plant("has vm-2").run("start", *project.ranges())
    assert journal() == "wal"
    library = tmp_path / "nfs.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, project.write("nfs.c", ON_NFS)],
                   check=True)
    project.env["LD_PRELOAD"] = str(library)
    project.run("status")
    assert journal() == "delete"
    project.state = project.root / "new"
    assert project.culprit(project.hunt()) == "vm-2" and journal() == "delete"


def test_a_reader_sees_all_that_a_killed_hunt_recorded(project, read):
    project.repository("vm", 4).plant("has vm-3", before="has vm-4 || exec sleep 99")
    project.start(*project.ranges())
    wait_for(lambda: len(project.lines("builds")) > 1)
    project.stop()
    assert (project.state / "ojbisect.db-wal").exists()
    assert json.loads(read("status", "--json"))["runs"] > 0
