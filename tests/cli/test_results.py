"""What the end of a hunt says, and status, log and list."""
import re
import shlex
from pathlib import Path

import pytest

from project import wait_for

WEB = "https://forge.example/team/vm"


@pytest.fixture
def vm(project):
    return project.repository("vm", 5)


def plant(project, bad, **options):
    project.plant(bad, **options).recipe["components"]["vm"]["web"] = WEB
    project.save()


def follow(project, result, *more, step=-1, **options):
    """Gives the command that a result suggests, which its text must show too."""
    command = result["next"][step]["command"]
    process = project.start("status", result["session"])
    assert command in process.communicate()[0]
    assert process.returncode == (result["status"] not in ("found", "running"))
    return project.json(*shlex.split(command)[1:], *more, **options)


def test_a_culprit_comes_with_its_pull_request_and_evidence(vm):
    plant(vm, "has vm-3", every=2)
    text = vm.run(*vm.ranges(), "--until", "commit").stdout
    result = vm.json("status")
    culprit, good, bad = result["culprit"], *map(result["evidence"].get, ("good", "bad"))
    assert (result["format"], result["session"], vm.culprit(result)) == (1, 1, "vm-3")
    assert (culprit["pull_request"], culprit["url"]) == (3, f"{WEB}/pull/3")
    assert culprit["subject"] == "Merge pull request #3 from topic3"
    assert result["confidence"] == result["suspects"][0]["probability"] >= 0.99
    assert result["rate"]["good"] < result["interval"]["low"] < result["rate"]["bad"]
    assert (result["builds"], result["runs"]) == (len(vm.lines("builds")), len(vm.lines("runs")))
    assert good["candidate"]["vm"] == vm.commits["vm"][2] and bad["failures"] > 0
    assert text == vm.run("status").stdout
    assert text.startswith(f"Culprit: vm {culprit['commit'][:10]} (not confirmed)\n")
    assert f"#3  {WEB}/pull/3" in text
    assert f"vm {vm.commits['vm'][2][:10]}, which passed all {good['runs']} runs" in text
    assert f"{culprit['commit'][:10]}, which failed {bad['failures']} of {bad['runs']} runs" in text

    later = follow(vm, result)
    assert later["culprit"]["revert"] == "fixes" and Path(later["handoff"]["manifest"]).exists()
    assert later["handoff"]["manifest"] in vm.run("status").stdout


@pytest.mark.heavy
def test_several_causes_are_all_named_each_with_its_experiment(vm):
    plant(vm, "has vm-1 || has vm-4")
    text = vm.run(*vm.ranges()).stdout
    first, second = (f"vm {vm.commits['vm'][n][:10]}" for n in (1, 4))
    assert text.startswith(f"2 causes: {first} and {second}\n")
    assert "Cause 2: In clean builds" in text and "one cause alone does not fix" in text
    assert re.search(r"Failure rate +(\d+) of \1 runs on the failing side", text)
    page = vm.run("report", "--format", "html").stdout
    table = page.split("The confirming experiment")[1].split("</table>")[0]
    proofs = [culprit["proof"] for culprit in vm.json("status")["culprits"]]
    for side in (proof[name] for proof in proofs for name in ("failing", "passing")):
        assert f"<td>{side['build']}</td>" in table
        assert f">{side['failures']}/{side['failures'] + side['passes']}<" in table


@pytest.mark.heavy
def test_a_slowdown_is_told_in_scores(vm):
    plant(vm, "false", before="has vm-3 && echo score 120 || echo score 100",
          test={"metric": r"score (\d+)"})
    text = vm.run(*vm.ranges(), "--until", "confirm").stdout
    assert "the median score goes from 100 to 120" in text and "Failure rate" not in text
    assert "narrow" not in vm.run("resume", "--until", "handoff").stdout
    page = vm.run("report", "--format", "html").stdout
    assert "Median score" in page and "120 (120 to 120)" in page.split("<h2>Scores</h2>")[1]
    command = re.search("Measure its score:\n +ojbisect (.*)", vm.run("report").stdout)[1]
    measured = vm.run(*shlex.split(command), "--runs", 2).stdout
    assert measured.startswith("Measured: the scores of 2 runs") and "120 (120 to 120)" in measured


def test_a_person_is_sent_on_to_the_build_that_confirms(vm):
    plant(vm, "false")
    vm.run("start", *vm.ranges())
    vm.run("good", "--at", vm.commits["vm"][2])
    result = vm.json("bad", "--at", vm.commits["vm"][3])
    assert vm.culprit(result) == "vm-3" and follow(vm, result)["clean"]
    for verdict in ("bad", "good"):
        vm.run(verdict)
        vm.run("next")
    assert re.search("Author +Test", vm.run("status").stdout)


def test_the_failure_is_quoted_without_timestamps(vm):
    stamp = "echo '[2024-05-07T10:00:00.123Z]"
    plant(vm, "false", before=f"{stamp} begun'; has vm-3 || exit 0; {stamp} Boom here'; exit 1")
    assert vm.hunt("--fail-on", "Boom")["failure"] == ["Boom here"]


def test_a_fix_is_called_a_fix(vm):
    plant(vm, "! has vm-2")
    text = vm.run(*vm.ranges(), "--find-fix", "--until", "commit").stdout
    assert text.startswith(f"Fix: vm {vm.commits['vm'][2][:10]} (not confirmed)\n")
    assert re.search(f"First passing +vm {vm.commits['vm'][2][:10]}, which passed", text)


def test_ambiguous_names_the_group_and_a_hunt_within_it(vm):
    plant(vm, "has vm-3", broken="[ $(has vm-2; echo $?) != $(has vm-3; echo $?) ]")
    result = vm.hunt(status=1)
    good, bad = vm.commits["vm"][1], vm.commits["vm"][3]
    assert (result["status"], result["culprit"]) == ("ambiguous", None)
    assert sorted(suspect["pull_request"] for suspect in result["suspects"]) == [2, 3]
    assert result["compare"] == {"vm": f"{WEB}/compare/{good}...{bad}"}
    broken = result["broken_builds"][0]
    assert "does not compile" in Path(broken["build_log"]).read_text()
    assert broken["build_log"] in vm.run("status", status=1).stdout
    assert len(follow(vm, result, "--until", "commit", status=1)["suspects"]) == 2


def test_not_reproduced_bounds_the_rate_and_offers_a_grind(vm):
    plant(vm, "false", search={"reproduce_runs": 12})
    result = vm.hunt(status=1)
    assert (result["status"], result["rate"]["bad"]) == ("not-reproduced", 0)
    assert 0.2 < result["interval"]["high"] < 0.3
    assert "which passed all 12 runs" in vm.run("status", status=1).stdout
    ground = follow(vm, result, "--runs", 3)
    assert (ground["kind"], ground["passes"], ground["builds"]) == ("grind", 3, 0)


def test_not_in_range_offers_the_history_before_it(vm):
    plant(vm, "has vm-2")
    result = vm.json("--vm", f"{vm.commits['vm'][3]}..main", status=1)
    assert (result["status"], result["culprit"]) == ("not-in-range", None)
    assert vm.culprit(follow(vm, result, "--until", "commit")) == "vm-2"


def test_not_in_range_from_the_first_commit_offers_runs_of_that_commit(vm):
    plant(vm, "true")
    result = vm.hunt(status=1)
    assert result["status"] == "not-in-range"
    assert vm.commits["vm"][0][:10] in result["next"][-1]["command"]
    assert follow(vm, result, "--runs", 2, status=None)["failures"] == 2


def test_the_history_before_a_range_holds_a_component_that_has_none(vm):
    plant(vm.repository("lib", 2), "has vm-2")
    result = vm.json("--vm", f"{vm.commits['vm'][3]}..main",
                     "--lib", f"{vm.commits['lib'][0]}..main", status=1)
    assert vm.culprit(follow(vm, result, "--until", "commit")) == "vm-2"


def test_inconclusive_offers_a_hunt_without_the_fixed_count(vm):
    plant(vm, "has vm-3", every=2)
    result = vm.hunt("--runs", 2, "--fail-on", "planted|it's", status=1)
    assert result["status"] == "inconclusive"
    assert "planted|it's" in shlex.split(result["next"][0]["command"])
    assert vm.culprit(follow(vm, result, "--until", "commit")) == "vm-3"


def test_out_of_budget_offers_more_time(vm):
    plant(vm, "has vm-3")
    result = vm.hunt("--budget", "1ms", status=1)
    assert result["status"] == "out-of-budget"
    assert sum(suspect["probability"] for suspect in result["suspects"]) > 0.9
    assert vm.culprit(follow(vm, result)) == "vm-3"


def test_looking_at_a_running_hunt_does_not_disturb_it(vm):
    plant(vm, "has vm-3", before='while [ "$(wc -l <"$OJB_RECIPE_DIR/runs")" = 3 ] && '
                                 '[ ! -e "$OJB_RECIPE_DIR/go" ]; do sleep 0.02; done')
    hunt = vm.start(*vm.ranges(), "--until", "commit", "--quiet")
    wait_for(lambda: len(vm.lines("runs")) == 3)
    result = vm.json("status")
    assert (result["status"], result["busy"], result["runs"]) == ("running", True, 2)
    assert vm.json("list")["sessions"][0]["busy"]
    assert "Running" in vm.run("report", "--format", "html").stdout
    assert "already running" in vm.run("bad", "--at", "main", status=2).stderr
    vm.write("go", "")
    while hunt.poll() is None:
        assert vm.json("status")["status"] in ("running", "found")
    assert hunt.returncode == 0
    assert vm.culprit(vm.json("status")) == "vm-3"


def test_the_log_holds_every_build_and_run_in_order(vm):
    plant(vm, "has vm-3")
    result = vm.hunt()
    events = vm.json("log")["events"]
    assert [event["kind"] for event in events[:2]] == ["build", "run"]
    assert len(events) == result["builds"] + result["runs"]
    assert "planted" in Path(events[1]["log"]).read_text()
    rows = vm.run("log").stdout.splitlines()[1:]
    assert len(rows) == len(events)
    for row, event in zip(rows, events):
        assert f" {event['outcome']} " in row and event["candidate"]["vm"][:10] in row


def test_a_grind_tells_of_runs_that_were_no_evidence(project):
    project.write("jdk/release", "")
    text = project.run("grind", "--product", "jdk", "--runs", 3, "--test", "echo full; false",
                       "--fail-on", "crash").stdout
    assert text.startswith("Measured: 0 of 0 runs failed, and 3 more did not count\n")


def test_sessions_of_every_kind_are_listed_and_reported(vm):
    assert vm.run("list").stdout == "No sessions yet.\n" and not vm.state.exists()
    vm.run("status", status=2)
    plant(vm, "has vm-3")
    vm.write("good/lib.so", "good")
    vm.write("bad/lib.so", "bad")
    test = ["--test", 'grep -q good "$OJB_PRODUCT/lib.so"']
    vm.hunt()
    vm.run("grind", "--product", "bad", "--runs", 4, *test)
    vm.run("swap", "--good", "good", "--bad", "bad", *test)
    expected = {"hunt": f"Culprit: vm {vm.commits['vm'][3][:10]} (not confirmed)",
                "grind": "Measured: 4 of 4 runs failed", "swap": "Found: lib.so"}
    sessions = vm.json("list")["sessions"]
    assert {session["kind"]: session["headline"] for session in sessions} == expected
    for number, headline in enumerate(expected.values(), 1):
        assert headline in vm.run("list").stdout.splitlines()[number]
        for form in ("text", "markdown", "html", "json"):
            assert headline in vm.run("report", number, "--format", form).stdout
    assert "no session 4" in vm.run("log", 4, status=2).stderr


def test_a_good_end_that_does_not_build_offers_the_history_before_it(vm):
    result = vm.plant("has vm-1", broken="! has vm-1").hunt(status=1)
    assert result["status"] == "ambiguous"
    assert "good end could not be built" in result["next"][0]["why"]
    assert f"--vm ..{vm.commits['vm'][1][:10]}" in result["next"][0]["command"]
