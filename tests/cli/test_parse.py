"""`ojbisect parse` on files and standard input. The ways to word a report are in tests/data."""
import os

import pytest

ISSUE = """# Some_0 crash vmState=0x0005ff04

https://ci.example.org/job/Test_openjdk17_j9_sanity.system_s390x_linux_Nightly/3
Some_0 -Xjit:count=0

Failed 3/40 in a grinder.
https://github.com/eclipse-openj9/openj9/compare/aaaa111...bbbb222
"""


def test_json_has_each_fact_and_its_line(project):
    project.write("issue.md", ISSUE)
    found = project.json("parse", "issue.md")
    lines = {key: quote["line"] for key, quote in found.pop("evidence").items()}
    assert found == {
        "format": 1, "is_failure": True, "title": "Some_0 crash vmState=0x0005ff04",
        "ranges": {"openj9": {"good": "aaaa111", "bad": "bbbb222"}}, "tests": ["Some_0"],
        "jdk": 17, "platform": "s390x_linux", "jvm_options": "-Xjit:count=0", "build_list": "system",
        "rate": {"failures": 3, "runs": 40}, "failure": {"kind": "crash", "vm_state": "0x0005ff04"},
        "other_failures": [], "notes": []}
    assert lines == {"ranges.openj9.good": 7, "ranges.openj9.bad": 7, "tests.0": 1, "jdk": 3,
                     "platform": 3, "build_list": 3, "jvm_options": 4, "rate": 6, "failure": 1}
    assert not project.state.exists()


def test_text_quotes_the_lines_without_their_escapes(project):
    out = project.run("parse", "-", stdin=ISSUE.replace("Failed", "\033]0;x\aFailed")).stdout
    assert "openj9     aaaa111..bbbb222\n" in out and "(JIT compiler: code generation" in out
    assert "stdin:6: " in out and "\033" not in out and "\a" not in out


def test_another_sort_of_text_is_called_that(project):
    project.write("notes.md", "# Building\n\nRun make. If it fails, read the log.\n")
    assert "not a failure report" in project.run("parse", "notes.md").stdout
    assert project.json("parse", "notes.md") == {"format": 1, "is_failure": False}


def test_two_logs_give_the_two_ends(project):
    project.write("good.log", "OpenJ9   - aaaa111\nOMR      - cccc333\nSome_0_PASSED\n")
    bad = "OpenJ9   - bbbb222\nOMR      - cccc333\nSome_0_FAILED\n"
    found = project.json("parse", "--good-report", "good.log", "--bad-report", "-", stdin=bad)
    assert found["ranges"] == {"openj9": {"good": "aaaa111", "bad": "bbbb222"},
                               "omr": {"good": "cccc333", "bad": "cccc333"}}
    assert found["tests"] == ["Some_0"]


@pytest.mark.parametrize("args, message", [
    ((), "no report given"), (("missing.md",), "cannot read 'missing.md'"), ((".",), "directory"),
    (("-", "--bad-report", "-"), "only one report can come from standard input")])
def test_mistakes_are_named(project, args, message):
    assert message in project.run("parse", *args, status=2).stderr


@pytest.mark.heavy
def test_memory_does_not_grow_with_the_log(project):
    def peak_kilobytes(tests):
        process = project.start("parse", "-")
        for n in range(tests):
            process.stdin.write(f"Running test T{n}_0 ...\nOMR - a{n:06}\na.E{n}Exception\n"
                                + "12:00:00 some output\n" * 100 + f"T{n}_0_FAILED\n")
        process.stdin.write("x" * 1000 * tests)
        process.stdin.flush()
        with open(f"/proc/{process.pid}/status") as status:
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        assert "T0_0" in process.communicate()[0] and process.returncode == os.EX_OK
        return peak

    assert peak_kilobytes(10_000) < peak_kilobytes(500) + 4000
