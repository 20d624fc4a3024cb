"""What a run is given, and what is recorded of it."""
import json
import os
import sqlite3
import time
from contextlib import closing

from nightlies import jdk, tree
from project import wait_for
from traces import finish

TOKEN = "dummy-token-0123456789"
TOKENS = {"GITHUB_TOKEN": TOKEN, "GH_ENTERPRISE_TOKEN": "dummy-2", "JENKINS_API_TOKEN": "dummy-3",
          "REMOTE": f"https://me:{TOKEN}@example.org", "KEPT": "kept"}


def query(project, sql):
    with closing(sqlite3.connect(project.state / "ojbisect.db")) as db:
        return db.execute(sql).fetchall()


def check_no_token_in(path):
    seen = path.read_text()
    assert "KEPT=kept" in seen and "dummy" not in seen


def test_an_imported_jdk_sees_no_token(project):
    project.env.update(TOKENS, SEEN=str(project.root / "seen"))
    project.repository("openj9", 1).plant("false")
    jdk(project.root / "jdk",
        files={"release": "", "bin/java": '#!/bin/sh\nenv | grep -e dummy -e KEPT >"$SEEN"\n'})
    project.run("builds", "import", "jdk", status=None)
    check_no_token_in(project.root / "seen")


def test_neither_the_start_check_nor_the_test_of_a_swap_sees_a_token(project):
    project.env.update(TOKENS, SEEN=str(project.root / "seen"))
    for side in ("good", "bad"):
        tree(project.root / side, {"file": side})
    project.run("swap", "--good", "good", "--bad", "bad", "--starts", 'env | grep -e dummy -e KEPT >"$SEEN-start"',
                "--test", 'env | grep -e dummy -e KEPT >"$SEEN"; grep good "$OJB_PRODUCT/file"')
    check_no_token_in(project.root / "seen-start")
    check_no_token_in(project.root / "seen")


def test_a_run_records_its_specification_folder_and_times(project):
    project.write("product/file", "")
    before = time.time()
    project.run("grind", "--product", "product", "--runs", 2, "--jobs", 2, "--test", "sleep 0.3")
    (text,), = query(project, "SELECT spec FROM specs")
    assert json.loads(text) == {"product": str(project.root / "product")}
    rows = query(project, "SELECT dir, started, ended, builds_beside, runs_beside FROM runs "
                          "JOIN specs ON runs.spec = hash")
    assert len(rows) == 2
    for folder, started, ended, *beside in rows:
        assert folder.startswith("sessions/1/jobs/") and beside == [0, 1]
        assert before <= started <= ended - 0.3 <= time.time()


def test_the_number_of_runs_at_once_does_not_limit_a_build(project):
    project.repository("vm", 1).plant("has vm-1", build={
        "run": ['echo $OJB_JOBS >"$OJB_RECIPE_DIR/jobs"', 'sh "$OJB_RECIPE_DIR/build.sh"']})
    project.hunt("--jobs", 61)
    assert project.lines("jobs") in ([str(os.cpu_count())], [str(len(os.sched_getaffinity(0)))])
    project.state = project.root / "another"
    project.env["OJB_JOBS"] = "37"
    project.hunt()
    assert project.lines("jobs") == ["37"]


def test_a_measurement_waits_for_the_build_of_another_hunt(project):
    busy = '"$OJB_RECIPE_DIR/busy"'
    project.repository("vm", 1).plant("false", build={
        "run": f'mkdir -p out; touch {busy}; until [ -e "$OJB_RECIPE_DIR/go" ]; do sleep 0.05; '
               f"done; rm {busy}"})
    project.write("measure.yaml", json.dumps(
        {"test": {"run": f"test ! -e {busy} && echo score 1", "metric": r"score (\d+)"}}))
    builder = project.start("grind", "--at", f"vm={project.commits['vm'][1]}", "--runs", 1, "--json")
    wait_for((project.root / "busy").exists)
    measurer = project.start("grind", "--recipe", "measure.yaml", "--product", "vm", "--runs", 1,
                             "--json")
    wait_for((project.state / "quiet.lock").exists)
    project.write("go", "")
    assert finish(builder)["runs"] == finish(measurer)["passes"] == 1
    assert query(project, "SELECT outcome FROM runs") == [("pass",)] * 2


def test_a_stored_specification_holds_no_secret(project):
    project.write("product/file", "")
    project.write("ojbisect.yaml", json.dumps({"test": {
        "run": "true", "settings": {"login": {"env": {"DB_PASSWORD": "dummy-password-123"}}}}}))
    project.run("grind", "--product", "product", "--runs", 1, "--setting", "login")
    (text,), = query(project, "SELECT spec FROM specs")
    assert "DB_PASSWORD" in text and "dummy" not in text
