"""A state folder that the first version wrote is opened whole by every later one."""
import json
import shutil
import sqlite3
import tarfile
from contextlib import closing

import pytest

from project import SOURCE
from test_narrow import METHOD, jdk  # noqa: F401

WRITTEN_IN = "/tmp/format-1"


@pytest.fixture
def old(project):
    """Its sessions are a finished hunt, a grind, and a manual hunt that has only begun."""
    project.repository("vm", 4, inner=2)
    shutil.copytree(SOURCE / "tests/data/state-1", project.state)
    # The recipes name the repository by its path.
    with closing(sqlite3.connect(project.state / "ojbisect.db")) as db, db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        db.execute("UPDATE sessions SET recipe = replace(recipe, ?, ?)",
                   (WRITTEN_IN, str(project.root)))
    return project


def test_every_session_reads_as_it_was_written(old):
    hunt, grind, manual = (old.json("status", session) for session in (1, 2, 3))
    assert (old.culprit(hunt), hunt["culprit"]["revert"]) == ("vm-3", "fixes")
    assert hunt["culprit"]["inner_commit"] == old.inner["vm-3-2"]
    assert (hunt["builds"], hunt["runs"]) == (5, 13)
    assert (grind["status"], grind["runs"]) == ("found", 2)
    assert (manual["status"], manual["hosts"][0]["host"]) == ("running", "far")
    assert "IllegalStateException" in old.run("report", 1, "--format", "html").stdout
    assert old.commits["vm"][1][:10] in old.run("log", 3).stdout


def test_an_unfinished_session_goes_on(old):
    result = old.json("resume", 3)
    assert (old.culprit(result), result["culprit"]["revert"]) == ("vm-3", "fixes")
    assert result["confirmed"]


def rewrite(project, session, assignments, *values):
    with closing(sqlite3.connect(project.state / "ojbisect.db")) as db, db:
        db.execute(f"UPDATE sessions SET {assignments} WHERE id = {session}", values)


def test_an_overruled_hunt_stays_overruled_and_keeps_its_options(old):
    rewrite(old, 1, "status = 'inconclusive', findings = json_set(findings, '$.verdict', json(?)),"
            "request = json_set(request, '$.options', json(?))",
            '{"note": "A clean build passes."}', '[["fail-on", "a b"]]')
    result = old.json("status", 1, status=1)
    assert (result["status"], result["culprit"]) == ("inconclusive", None)
    assert result["notes"]["verdict"] == "A clean build passes."
    assert "--fail-on 'a b'" in result["next"][0]["command"]


def test_a_hunt_that_was_out_of_budget_still_is(old):
    rewrite(old, 3, "status = 'out-of-budget'")
    assert old.json("status", 3, status=1)["status"] == "out-of-budget"


@pytest.fixture
def killed(project):
    """Its sessions are a hunt, a JIT search and a swap, each killed during a run."""
    project.repository("vm", 12).plant("has vm-7")
    with tarfile.open(SOURCE / "tests/data/state-1-unfinished.tar.xz") as archive:
        archive.extractall(project.root)
    with closing(sqlite3.connect(project.state / "ojbisect.db")) as db, db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        db.execute("UPDATE sessions SET recipe = replace(recipe, ?, ?)",
                   (WRITTEN_IN, str(project.root)))
    return project


def test_a_killed_hunt_goes_on(killed):
    assert killed.json("status", 1)["runs"] == 5
    assert killed.culprit(killed.json("resume", 1)) == "vm-7"


@pytest.mark.parametrize("names_workspace", [False, True])
def test_a_product_stays_in_use_unless_it_depends_on_its_workspace(killed, names_workspace):
    for about in killed.state.glob("cache/*/about.json") if names_workspace else []:
        workspace = f"{WRITTEN_IN}/state/workspaces/{json.loads(about.read_text())['recipe']}-1"
        (about.parent / "product/app").write_text(f"{workspace}/sources/libsum.so")
    killed.run("resume", 1, "--until", "commit", "--confidence", "0.9999")
    built = [event["candidate"]["vm"] for event in killed.json("log", 1)["events"]
             if event["kind"] == "build" and event["outcome"] == "built"]
    assert (len(built) > len(set(built))) == names_workspace


def test_a_finished_hunt_has_only_its_confirmation_left(old):
    assert "ojbisect resume 1" in old.run("status", 1).stdout
    result = old.json("resume", 1)
    assert (old.culprit(result), result["confirmed"]) == ("vm-3", True)


@pytest.mark.heavy
def test_a_killed_jit_search_keeps_its_runs(killed, jdk):
    killed.env["VM"] = str(jdk / "vm")
    assert killed.json("status", 2)["runs"] == 23
    found = killed.json("resume", 2)["narrow"]
    assert (found["methods"], found["opt_index"], found["opt_sub_index"]) == ([METHOD], 7, 3)
    # The whole search takes over 30 runs.
    assert len(killed.lines("count")) < 16


def test_a_killed_swap_keeps_its_runs(killed):
    result = killed.json("resume", 3)
    assert result["files"] == ["lib/03", "lib/09"]
    assert result["runs"] == 13 + len(killed.lines("count")) < 30
