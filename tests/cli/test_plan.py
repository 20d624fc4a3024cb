"""Estimates before a hunt, and measurements of one build."""
import pytest


@pytest.fixture
def vm(project):
    return project.repository("vm", 8).repository("opt", 4).plant("has vm-4", every=4)


def test_a_plan_lists_every_suspect_and_builds_nothing(vm):
    plan = vm.json("plan", *vm.ranges())
    assert {s["commit"] for s in plan["suspects"]} == {*vm.commits["vm"][1:], *vm.commits["opt"][1:]}
    assert sum(s["probability"] for s in plan["suspects"]) + plan["good_end_probability"] == (
        pytest.approx(1))
    runs = [estimate["runs"] for estimate in plan["estimates"]]
    assert len(runs) > 1 and runs == sorted(runs)
    assert vm.lines("builds") == []


def test_a_known_rate_gives_one_estimate_in_hours(vm):
    estimate, = vm.json("plan", *vm.ranges(), "--rate", "1/30")["estimates"]
    assert estimate["hours"] == pytest.approx((20 * estimate["builds"] + 2 * estimate["runs"]) / 60)
    assert "1 in 30" in vm.run("plan", *vm.ranges(), "--rate", "1/30").stdout


@pytest.mark.heavy
def test_a_plan_counts_cached_builds_and_recalls_measured_times(vm):
    del vm.recipe["build"]["cost"], vm.recipe["test"]["cost"]
    vm.save()
    before = vm.json("plan", *vm.ranges())
    built = vm.hunt()["builds"]
    after = vm.json("plan", *vm.ranges())
    assert (before["cached"], after["cached"]) == (0, built)
    assert before["costs"]["build_guessed"] and not after["costs"]["build_guessed"]


def test_unlikely_paths_lower_a_prior_but_not_to_zero(vm):
    vm.recipe["components"]["vm"]["unlikely"] = ["marks/vm-3*"]
    vm.save()
    priors = {s["commit"]: s["probability"] for s in vm.json("plan", *vm.ranges())["suspects"]}
    assert 0 < priors[vm.commits["vm"][3]] < priors[vm.commits["vm"][2]]


def test_grind_measures_a_candidate(vm):
    result = vm.json("grind", "--at", f"vm={vm.commits['vm'][5][:8]}", "--runs", 40)
    assert (result["failures"], result["passes"], result["builds"]) == (10, 30, 1)
    assert result["interval"]["low"] < 0.25 < result["interval"]["high"]
    # More than the 17 that a rate of exactly one in four would take.
    assert 17 < result["runs_to_clear"] < 40
    assert [s["runs"] for s in result["symptoms"]] == [10]
    assert [host["failures"] for host in result["hosts"]] == [10]


def test_grind_resumes_after_its_budget(vm):
    stopped = vm.json("grind", "--product", ".", "--runs", 5, "--test", "sleep 0.2",
                      "--budget", "100ms", status=1)
    assert stopped["status"] == "out-of-budget"
    assert vm.json("resume", "--budget", "1h", "--jobs", 5)["passes"] == 5


@pytest.mark.parametrize("args, cause", [([], "exactly one"), (["--product", "nowhere"], "nowhere"),
                                         (["--at", "vn=main"], "vn"), (["--at", "main"], "--at"),
                                         (["--product", ".", "--runs", 0], "--runs")])
def test_grind_names_mistakes(vm, args, cause):
    assert cause in vm.run("grind", *args, status=2).stderr
