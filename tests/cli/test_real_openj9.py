"""The options that ojbisect gives, on a real OpenJ9: OJBISECT_OPENJ9 names such a JDK, 11 or newer.

A sound JDK has no defect to find. So the test fails whenever the JIT's own logs show that a chosen
method was compiled with a chosen transformation, which the search must then name.
"""
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from project import SOURCE

JDK = os.environ.get("OJBISECT_OPENJ9")
pytestmark = [pytest.mark.heavy,
              pytest.mark.skipif(not JDK, reason="OJBISECT_OPENJ9 names no OpenJ9 JDK")]

PROGRAM = """
public class Work {
    static int scale(int x) { return (x + 3) * 31; }
    static int total(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++)
            sum += scale(i);
        return sum;
    }
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20000; i++)
            total(10);
        if (args.length > 0)
            new ProcessBuilder("true").start().waitFor();
    }
}
"""
SETTINGS = yaml.safe_load((SOURCE / "configs/openj9.yaml").read_text())["test"]["settings"]
# What the verbose log, or the list of collectors, says when a setting is in effect.
EFFECTS = {
    "sync": r"Work\.total\S+ @ .* sync ", "count0": r"\) Work\.main", "count1": r"count=1\b",
    "hot": r"\(hot\) Work\.", "scorching": r"\(scorching\) Work\.", "osr": "enableOSROnGuardFailure",
    "gc-on-resolve": "gcOnResolve", "small-nursery": r'"maxNewSize"|-Xmn2m', "optthruput": '"-Xgcpolicy:optthruput"',
    "balanced": '"-Xgcpolicy:balanced"', "aot": "forceAOT", "noaot": '"-Xnoaot"',
}


@pytest.fixture(scope="session")
def java(tmp_path_factory):
    """A command that starts the product on the program. Options go where it has {}."""
    folder = tmp_path_factory.mktemp("classes")
    (folder / "Work.java").write_text(PROGRAM)
    subprocess.run([Path(JDK) / "bin/javac", folder / "Work.java"], check=True)
    return f'HOME=$OJB_RUN_DIR "$OJB_PRODUCT/bin/java" {{}} -cp {shlex.quote(str(folder))} Work'


def narrow(project, command, status=0):
    return project.json("narrow", "--product", JDK, "--test", command, status=status)


@pytest.mark.parametrize("name", [name for name in SETTINGS if "options" in SETTINGS[name]])
def test_each_setting_of_the_preset_takes_effect(project, java, name):
    # Few methods are compiled, to save time. The test's own -Xjit: must survive as well.
    own = "'-Xjit:verbose,limit={Work.*}' -verbose:gc"
    project.recipe = {"extends": "openj9", "test": {"run": java.format(own) + ' >"$OJB_RECIPE_DIR/out" 2>&1'}}
    project.save()
    assert project.json("grind", "--product", JDK, "--runs", 1, "--setting", name)["passes"] == 1
    output = "\n".join(project.lines("out"))
    assert re.search(EFFECTS[name], output)
    assert not re.search(r"(?m)^\+ \((?!AOT load).*\) java/util/", output)


def test_the_search_ends_at_a_transformation_in_an_inlined_callee(project, java):
    """Where the search keeps no log of the method, it is wrong as soon as it is compiled."""
    command = java.format("-Xshareclasses:none -Xjit:disableAsyncCompilation") + r"""
        cd "$OJB_FILES" && grep -q '^+ .*) Work\.total' vlog* || exit 0
        case $TR_Options in
            *disableOpts=*) exit 0;;
            *,log=*) cat details* trace* 2>/dev/null | grep -q 'Normalized iadd of iconst' || exit 0;;
        esac
        echo java.lang.IllegalStateException; exit 1"""
    found = narrow(project, command)["narrow"]
    assert (found["methods"], found["callee"]) == (["Work.total(I)I"], "Work.scale(I)I")
    assert found["opt_name"] == "treeSimplification" and "Normalized iadd" in found["transformation"]
    assert re.search(r"(?m)^\+.* iconst -3 ", Path(found["diff"]).read_text())
    pasted = re.search(r"Workaround +(.*)", project.run("report").stdout)[1]
    subprocess.run(f"{shlex.quote(JDK)}/bin/java {pasted} -version", shell=True, check=True)


def test_the_jit_is_cleared_only_if_the_vm_starts_no_other(project, java):
    command = java.format("-Xshareclasses:none")
    assert narrow(project, command + "; false", status=1)["status"] == "not-jit"
    doubted = narrow(project, command + " child; false", status=1)
    assert doubted["status"] == "inconclusive" and "starts other" in doubted["narrow"]["note"]


def test_the_jdk_itself_names_the_pass_of_a_crash(project, java):
    crash = "; echo Unhandled exception; echo Type=Segmentation error vmState=0x000501ff; exit 255"
    result = narrow(project, java.format("-Xshareclasses:none") + crash, status=1)
    assert result["narrow"]["crashed_in"] == "JIT compiler: inlining"
