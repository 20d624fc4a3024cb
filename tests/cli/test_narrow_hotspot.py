"""The hotspot engine, on the machine's real JDK."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(not shutil.which("javac"), reason="no JDK")]

# C2 throws a shared exception without a stack trace once a place has thrown often.
PROGRAM = """
public class Traces {
    static boolean hasTrace(int[] values) {
        try {
            return values.length < 0;
        } catch (NullPointerException e) {
            return e.getStackTrace().length > 0;
        }
    }

    static boolean hasTrace(String text) {
        return text.hashCode() != 0;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++)
            if (!hasTrace("overload") || !hasTrace((int[]) null))
                throw new AssertionError("no stack trace");
    }
}
"""
JAVA = ('"$OJB_PRODUCT/bin/java" -Xbatch -XX:+UseSerialGC '
        '-XX:CompileCommand=CompileThresholdScaling,Traces::hasTrace,0.02 '
        '-XX:CompileCommand=dontinline,Traces::hasTrace -cp "$OJB_VAR_CLASSES" Traces')


def test_the_method_and_the_compiler_are_found(project):
    jdk = Path(shutil.which("javac")).resolve().parents[1]
    subprocess.run([jdk / "bin/javac", "-d", ".", project.write("Traces.java", PROGRAM).name],
                   cwd=project.root, check=True, env={**os.environ, "LC_ALL": "C.UTF-8"})
    project.env["LC_ALL"] = "C.UTF-8"
    found = project.json("narrow", "--product", jdk, "--test", JAVA,
                         "--var", f"classes={project.root}")["narrow"]
    assert (found["methods"], found["opt_level"]) == (["Traces.hasTrace([I)Z"], "C2")
    assert found["workaround"] == "-XX:CompileCommand=exclude,Traces.hasTrace([I)Z"
    again = subprocess.run("export LC_ALL=C.UTF-8; " + found["reproduce"], shell=True,
                           capture_output=True, text=True)
    assert "no stack trace" in again.stderr
