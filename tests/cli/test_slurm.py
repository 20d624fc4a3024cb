"""Builds and runs on a real Slurm of three nodes."""
import signal
import threading
import time

import pytest

from nightlies import tree
from project import wait_for
from slurm_cluster import Cluster, Unavailable
from test_narrow import METHOD, jdk  # noqa: F401
from traces import files_with, finish, outcomes, runs

pytestmark = pytest.mark.heavy

# Each run signs in, and waits for as long as there is a file "hold". A signal makes it look like
# the failure that is being hunted.
HELD = """trap 'echo java.lang.IllegalStateException: planted; exit 1' TERM
echo "$SLURM_JOB_ID $SLURMD_NODENAME $OJB_RUN_DIR" >>"$OJB_RECIPE_DIR/started"
while [ -e "$OJB_RECIPE_DIR/hold" ]; do sleep 0.1; done
"""


@pytest.fixture(scope="module")
def running_cluster(tmp_path_factory):
    try:
        started = Cluster(tmp_path_factory.mktemp("slurm"))
    except Unavailable as reason:
        pytest.skip(f"Slurm cannot start here: {reason}")
    yield started
    started.stop()


@pytest.fixture
def cluster(running_cluster, project):
    running_cluster.attach(project)
    project.state = project.root / "100%j 'state'"
    yield running_cluster
    project.stop()
    running_cluster.reset()


def plant(project, bad="false", **executor):
    project.repository("vm", 4).plant(
        bad, before=HELD, executor={"kind": "slurm", "jobs": 3, "poll": "300ms", **executor})
    project.write("product/vm-0", "")


def grind(project, runs):
    return project.start("grind", "--product", "product", "--runs", runs, "--json")


def held(project, count):
    """Waits until that many runs have started, and returns their job ids."""
    wait_for(lambda: len(project.lines("started")) >= count)
    return [line.split()[0] for line in project.lines("started")]


def release(project):
    (project.root / "hold").unlink()


def calls(project, word):
    return [call for call in project.lines("calls") if word in call]


def submissions(project):
    return calls(project, "--job-name")


def test_hunt_survives_a_stopped_node_and_a_kill(project, cluster):
    plant(project, "has vm-3", jobs=6)
    project.env["GITHUB_TOKEN"] = "secret-of-the-bot"
    project.recipe["test"]["run"] = "env; " + project.recipe["test"]["run"]
    project.save()
    project.write("hold", "")
    hunt = project.start(*project.ranges(), "--until", "commit", "--rate", "1/1")
    held(project, 1)
    victim, node = project.lines("started")[0].split()[:2]
    cluster.stop_node(node)
    wait_for(lambda: "error" in outcomes(project))
    wait_for(lambda: any(line.split()[1] != node for line in project.lines("started")))
    hunt.kill()
    hunt.wait()
    survivors = [job for job, _, _ in cluster.jobs("R")]
    release(project)

    result = project.json("resume")
    cluster.start_node(node)

    assert project.culprit(result) == "vm-3"
    assert survivors and not set(survivors) & {job for job, _, _ in cluster.jobs("CA")}
    started = [line.split(" ", 2) for line in project.lines("started")]
    folders = [folder for _, host, folder in started if host != node]
    evidence = [outcome for outcome in outcomes(project) if outcome != "error"]
    assert len(folders) == len(set(folders)) == len(evidence)
    assert {run["outcome"] for run in runs(project) if run["host"] == node} == {"error"}
    assert any(f"job {victim} is NODE_FAIL" in (run["note"] or "") for run in runs(project))
    assert {run["host"] for run in runs(project)} <= {"n1", "n2", "n3"}
    assert not files_with(project, "secret-of-the-bot")


def test_failure_that_follows_a_node_blames_no_commit(project, cluster):
    plant(project, '[ "$SLURMD_NODENAME" = n1 ]', jobs=6)

    result = project.hunt(status=1)

    assert result["culprit"] is None
    assert "the failure follows the host and not the commit" in result["warnings"]
    assert {run["host"] for run in runs(project) if run["outcome"] == "fail"} == {"n1"}


def test_cancelled_suspended_and_requeued_jobs_are_no_evidence(project, cluster):
    plant(project, jobs=4, constraint="new", options=["--mincpus=1"])
    project.write("hold", "")
    process = grind(project, 4)
    cancelled, suspended, requeued, _ = held(project, 4)
    cluster.run("scancel", cancelled)
    cluster.run("scontrol", "update", f"jobid={requeued}", "requeue=1")
    cluster.run("scontrol", "requeuehold", requeued)
    cluster.run("scontrol", "suspend", suspended)
    cluster.run("scontrol", "resume", suspended)
    held(project, 6)
    release(project)
    finish(process)

    assert outcomes(project) == ["error"] * 3 + ["pass"] * 4
    assert {run["host"] for run in runs(project) if run["outcome"] == "pass"} <= {"n2", "n3"}


def test_job_cancelled_while_pending_is_tried_again(project, cluster):
    plant(project, jobs=2, partition="first")
    project.recipe["test"]["exclusive"] = True
    project.save()
    project.write("hold", "")
    process = grind(project, 2)
    held(project, 1)
    wait_for(lambda: cluster.jobs("PD"))
    cluster.run("scancel", cluster.jobs("PD")[0][0])
    wait_for(lambda: len(submissions(project)) == 3)
    assert len(cluster.jobs("R")) == 1
    release(project)
    finish(process)

    assert outcomes(project) == ["error", "pass", "pass"]


def test_progress_says_why_a_job_waits(project, cluster):
    plant(project, options=["--begin=now+1hour"])
    process = grind(project, 1)
    watchdog = threading.Timer(60, process.terminate)
    watchdog.start()
    assert any("for the reason BeginTime" in line for line in process.stderr)
    watchdog.cancel()
    process.terminate()
    process.wait()


def test_outage_of_the_controller_loses_nothing(project, cluster):
    plant(project, jobs=1)
    project.write("hold", "")
    process = grind(project, 2)
    held(project, 1)
    cluster.run("scontrol", "shutdown", "slurmctld")
    wait_for(lambda: any('"error"' in path.read_text()
                         for path in project.state.rglob(".squeue.json")))
    release(project)
    cluster.run("slurmctld")
    finish(process)

    assert outcomes(project) == ["pass", "pass"]
    assert len(project.lines("started")) == 2


def test_ctrl_c_cancels_our_jobs_only(project, cluster):
    plant(project, jobs=8)
    stranger = cluster.run("sbatch", "--parsable", "--output=/dev/null", "--wrap=sleep 100").strip()
    project.write("hold", "")
    process = grind(project, 8)
    held(project, 5)
    wait_for(lambda: len(submissions(project)) == 8)
    process.send_signal(signal.SIGINT)

    assert process.wait(60) == 130
    wait_for(lambda: [job for job, _, _ in cluster.jobs()] == [stranger])
    assert not {"pass", "fail"} & set(outcomes(project))


@pytest.mark.parametrize("trouble", ["kill", "lost answer"])
def test_job_whose_submission_was_not_noted_is_found_again(project, cluster, trouble):
    plant(project, jobs=1)
    # The parent of sbatch is the job's supervisor, whose parent is the controlling process.
    mishap = {"kill": "kill -9 $(cut -d ' ' -f 4 /proc/$PPID/stat) $PPID",
              "lost answer": "echo timed out >&2; exit 1"}[trouble]
    project.write("after-sbatch",
                  f'case "$*" in *--job-name*) rm "$root/after-sbatch"; {mishap}; esac\n')
    process = grind(project, 1)
    if trouble == "kill":
        assert process.wait(60) == -signal.SIGKILL
        process = project.start("resume", "--json")
    finish(process)

    assert outcomes(project) == ["pass"]
    assert len(submissions(project)) == 1


def test_supervisors_share_one_look_at_the_queue(project, cluster):
    plant(project, jobs=12, poll="200ms")
    project.write("hold", "")
    start = time.monotonic()
    grind(project, 12)
    wait_for(lambda: len(submissions(project)) == 12 and len(calls(project, "squeue")) > 6)

    assert len(calls(project, "squeue")) <= (time.monotonic() - start) / 0.2 + 1


@pytest.mark.parametrize("setting, message", [({"partition": "absent"}, "Invalid partition"),
                                              ({"constraint": "absent"}, "Invalid feature"),
                                              ({"options": ["--absent"]}, "unrecognized option")])
def test_wrong_settings_are_refused_before_any_job(project, cluster, setting, message):
    plant(project, **setting)

    assert message in project.run(*project.ranges(), status=2).stderr
    assert not submissions(project)


def test_program_that_the_nodes_lack_is_named(project, cluster):
    plant(project, jobs=1, program="/absent/ojbisect")

    lost = next(line for line in grind(project, 1).stderr if "a job was lost" in line)

    assert "/absent/ojbisect" in lost


def test_the_jit_search_finds_what_its_runs_left_on_the_nodes(project, cluster, jdk):
    project.recipe = {"test": {"run": '"$OJB_PRODUCT/vm" methods=6 pass=0', "cost": "1m"},
                      "search": {"confidence": 0.9},
                      "executor": {"kind": "slurm", "jobs": 3, "poll": "300ms"}}
    project.save()
    process = project.start("narrow", "--product", jdk)
    assert any(f"needs the compiled method {METHOD}" in line for line in process.stderr)


def test_a_swap_tests_its_mixes_on_the_nodes(project, cluster):
    plant(project)
    for side in ("good", "bad"):
        tree(project.root / side, {name: side for name in "abc"})
    result = project.json("swap", "--good", "good", "--bad", "bad", "--confidence", "0.9",
                          "--test", 'grep good "$OJB_PRODUCT/b"')
    assert result["files"] == ["b"]
    assert any(call.startswith("sbatch") for call in project.lines("calls"))
