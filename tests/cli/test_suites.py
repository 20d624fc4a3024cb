"""The tests that common suites list are judged one by one, although only an exit status is read."""
import pytest

from traces import runs

# For each suite: a test that passes, one that fails, and the end of the output.
SUITES = {
    "ctest": ("    Start 1: {0}\n1/2 Test #1: {0} ...........................   Passed    0.00 sec",
              "    Start 2: {0}\n2/2 Test #2: {0} ...........................***Failed    0.01 sec\nboom",
              "\n50% tests passed, 1 tests failed out of 2"),
    "ctest -V": ("    Start 1: {0}\n1: fine\n1/2 Test #1: {0} ..........   Passed    0.00 sec",
                 "    Start 2: {0}\n2: t: {0}.c:1: f: Assertion `{0}' failed.\n"
                 "2/2 Test #2: {0} ..........Subprocess aborted***Exception:   0.01 sec",
                 "\n50% tests passed, 1 tests failed out of 2"),
    "meson": ("1/2 {0} OK              0.02s",
              "2/2 {0} FAIL            0.01s   exit status 1\nboom",
              "Ok:                 1\nFull log written to testlog.txt"),
    "automake": ("PASS: {0}", "FAIL: {0}", "# TOTAL: 2\nFAIL: old"),
    "googletest": ("[ RUN      ] {0}\n[       OK ] {0} (0 ms)",
                   "[ RUN      ] {0}\nboom\n[  FAILED  ] {0} (0 ms)",
                   "[  FAILED  ] 1 test, listed below:\n[  FAILED  ] old"),
}
PASSES, FAILS, END = SUITES["ctest"]
KILLED = "2/2 Test #2: new ...........................Subprocess killed***Exception:   0.01 sec"


def prints(status, *parts):
    return "cat <<'END'\n" + "\n".join(parts) + f"\nEND\nexit {status}\n"


@pytest.mark.parametrize("suite", SUITES)
def test_a_test_that_always_fails_hides_no_other(project, suite):
    passes, fails, end = SUITES[suite]
    project.repository("vm", 4).plant("false", before=f"""if has vm-3; then
{prints(1, fails.format("old"), fails.format("new"), end)}fi
{prints(1, fails.format("old"), passes.format("new"), end)}""")

    assert project.culprit(project.hunt()) == "vm-3"


@pytest.mark.parametrize("output, status, outcome", [
    ((FAILS.format("other"), PASSES.format("new"), END), 8, "pass"),
    ((FAILS.format("other"), END), 8, "other"),
    ((KILLED, END), 8, "error"),
    (("No tests were found!!!",), 0, "error")],
    ids=["another test fails", "and the suite stops there", "killed", "no tests"])
def test_only_the_hunted_tests_own_result_is_evidence(project, output, status, outcome):
    project.repository("vm", 2).plant("false", before=f"""if has vm-2; then
{prints(8, FAILS.format("new"), END)}elif has vm-1; then
{prints(status, *output)}fi""")

    project.hunt(status=None)

    middle = project.commits["vm"][1]
    assert {run["outcome"] for run in runs(project) if middle in str(run["candidate"])} == {outcome}


@pytest.mark.parametrize("option", [("--subtest", "ne.*"), ("--fail-on", "boom"), ("--fail-on", "50% tests")])
def test_a_pattern_still_applies_to_a_suite(project, option):
    project.repository("vm", 2).plant("false", before=f"if has vm-2; then\n{prints(8, FAILS.format('new'), END)}fi")

    assert project.culprit(project.hunt(*option)) == "vm-2"
