"""The JIT debug agent. A script stands in for a JDK that has it."""
from pathlib import Path

import pytest

REPORT = """Caught java.lang.AssertionError inside JITHelpers, thread main
Invalidating PC = 0x10 p/A.a()V
Invalidating PC = 0x20 p/B.<init>(D)V
Identified problematic method
Recompiling PC = 0x20 lastOptIndex = 100 lastOptSubIndex = 1024 p/B.<init>(D)V
LastOptIndex = 63 is the potential culprit
Rerunning test expecting it to pass
Test passed
Rerunning test expecting it to fail
Test failed
Aborting JVM
"""


def test_a_pasted_report(project):
    pasted = "\ufeff" + "".join(f"12:00:00  {line}\r\n" for line in REPORT.splitlines())
    found = project.json("narrow", "--agent-log", "-", stdin=pasted)["narrow"]
    assert (found["methods"], found["opt_index"]) == (["p/B.<init>(D)V"], 63)
    assert "p/B.<init>(D)V" in project.run("status").stdout


@pytest.mark.parametrize("old, new", [("Test failed", "Test passed"), ("= 63", "= 101")])
def test_an_unconfirmed_report_names_no_pass(project, old, new):
    log = project.write("log", REPORT.replace(old, new))
    result = project.json("narrow", "--agent-log", log, status=1)
    assert result["status"] == "inconclusive" and result["narrow"]["opt_index"] is None


def with_agent(project, script):
    project.write("report", REPORT)
    project.write("java", script)
    project.recipe = {"test": {"run": 'sh "$OJB_PRODUCT/java"'},
                      "handoff": {"engine": "openj9", "agent": True,
                                  "agent_options": "-javaagent:hook.jar"}}
    project.save()


def test_the_jdk_runs_until_its_agent_reports(project):
    with_agent(project, """
echo "$TR_Options $_JAVA_OPTIONS" >>"$OJB_PRODUCT/runs"
case $(wc -l <"$OJB_PRODUCT/runs") in
1 | 3) exit 0 ;;
2) head -n 2 "$OJB_PRODUCT/report"; exit 1 ;;
esac
mkdir work
echo >work/goodJitCompilationLog_opt_index_62.log
echo '<optimization id=63 name=localCSE method=p/B.<init>(D)V>' \\
    >work/badJitCompilationLog_opt_index_63.log
cat "$OJB_PRODUCT/report" >&2; exit 1
""")
    found = project.json("narrow", "--product", ".")["narrow"]
    assert project.lines("runs") == ["forceUsePreexistence -Xnoaot -javaagent:hook.jar"] * 4
    assert (found["opt_index"], found["opt_name"]) == (63, "localCSE")
    assert "+<optimization id=63" in Path(found["diff"]).read_text()


def test_a_jdk_without_the_agent(project):
    with_agent(project, "exit 1")
    assert "never started" in project.json("narrow", "--product", ".", status=1)["narrow"]["note"]
