"""The shipped recipes at work, with local stand-ins for every repository, the JDK and TKG."""
import shutil

import pytest

from project import SOURCE, git

# It passes only with the product's native libraries, and with the tests of its own commit.
MAKEFILE = """\
_hcr_0:
\t@mkdir output_1 && echo "$$HOME $$EXTRA_OPTIONS" >output_1/core
\t@test -e compiled -a -e "$$NATIVE_TEST_LIBS/lib" && cmp ../functional/name "$$TEST_JDK_HOME/name"
\t@test -e ../functional/own -a -e ../Utils/x -a -e ../TestConfig/x
\t@/usr/bin/python3 client.py
\t@echo 'Running test hcr_0 ...'; if grep -q bad "$$TEST_JDK_HOME/name"; then \\
\t  echo hcr_0_FAILED; echo 'TOTAL: 1 EXECUTED: 1 PASSED: 0 FAILED: 1 SKIPPED: 0'; exit 2; fi; \\
\t  echo hcr_0_PASSED; echo 'TOTAL: 1 EXECUTED: 1 PASSED: 1 FAILED: 0 SKIPPED: 0'
"""
CLIENT = """\
import os, re, socket
port = re.search(r"UseJITServer -XX:JITServerPort=(\\d+)", os.environ.get("EXTRA_OPTIONS", ""))
if port:
    with socket.create_connection(("127.0.0.1", int(port[1]))) as server:
        server.send(b"m")
        server.recv(1)
"""
SERVER = """\
#!/usr/bin/python3 -u
import re, socket, sys
assert "-XX:-JITServerHealthProbes" in sys.argv and "-Xjit:verbose={JITServer}" in sys.argv
print("JITServer is ready to accept incoming requests")
listener = socket.create_server(("127.0.0.1", int(re.search(r"Port=(\\d+)", str(sys.argv))[1])))
while True:
    with listener.accept()[0] as client:
        if client.recv(1):
            print("#JITServer: compThreadID=0 has successfully compiled p/C.m()V memoryState=2")
"""
BUILD = """\
mkdir -p build/linux/images/jdk/bin build/linux/images/test/openj9
cp openj9/test/functional/name build/linux/images/jdk/
install jitserver build/linux/images/jdk/bin/
touch build/linux/images/test/openj9/lib
"""


def commit(project, repo, files):
    for name, text in files.items():
        project.write(f"{repo}/{name}", text)
    git(project.root / repo, "init", "-q", "-b", "main")
    git(project.root / repo, "add", ".")
    git(project.root / repo, "commit", "-qm", "Change")
    return git(project.root / repo, "rev-parse", "HEAD")


def extend(project, preset, env):
    names = ["jcl", "openj9", "omr", "aqa-tests", "TKG"]
    project.recipe = {"extends": preset, "build": {"run": BUILD}, "test": {"env": env},
                      "components": {name: {"repo": name, "ref": "main"} for name in names}}
    project.save()


@pytest.fixture
def jdk(project):
    commit(project, "jcl", {"jitserver": SERVER})
    commit(project, "omr", {"x": ""})
    commit(project, "aqa-tests", {"functional/own": ""})
    commit(project, "TKG", {"makefile": MAKEFILE, "client.py": CLIENT})
    project.commits["openj9"] = [
        commit(project, "openj9", {"test/functional/name": name, "test/Utils/x": "",
                                   "test/TestConfig/x": ""}) for name in ("good", "bad", "bad too")]
    return project


@pytest.mark.parametrize("preset", ["tkg", "jitserver"])
def test_a_hunt_with_a_test_preset(jdk, preset):
    extend(jdk, preset, {"COMPILE_TESTS": "touch compiled"})
    assert jdk.culprit(jdk.hunt("--target", "hcr_0", "--confidence", "0.8")) == "openj9-1"
    cores = list(jdk.state.glob("sessions/**/run/output_1/core"))
    assert cores and all(core.read_text().startswith(f"{core.parents[1]} ") for core in cores)


def test_a_pass_without_remote_compilation_is_no_evidence(jdk):
    extend(jdk, "jitserver", {"COMPILE_TESTS": "touch compiled", "EXTRA_OPTIONS": ""})
    done = jdk.start("grind", "--at", f"openj9={jdk.commits['openj9'][0]}", "--target", "hcr_0",
                     "--runs", "1")
    assert "has successfully compiled" in "".join(done.communicate())
    assert done.returncode == 3


def test_what_a_preset_needs_is_asked_for_before_any_clone(jdk):
    extend(jdk, "tkg", {})
    assert "--target" in jdk.run(*jdk.ranges(), status=2).stderr
    assert "COMPILE_TESTS" in jdk.run(*jdk.ranges(), "--target", "hcr_0", status=2).stderr
    assert not (jdk.state / "repositories").exists()


def test_a_test_option_replaces_the_whole_test_of_a_preset(jdk):
    extend(jdk, "jitserver", {})
    assert jdk.json("doctor", "--test", "mine")["recipe"]["settings"]["test"] == {
        "env": {}, "run": "mine"}


def test_the_example_for_a_c_project(project):
    makefile = "tool: tool.c\n\t$(CC) -o $@ $<\ninstall:\n\tinstall -D tool '$(PREFIX)/tool'\n"
    project.commits["project"] = [
        commit(project, "src", {"Makefile": makefile, "tool.c": f"int main(void) {{ return {n}; }}"})
        for n in ("0", "0 + 0", "1", "2")]
    shutil.copy(SOURCE / "configs/examples/c-project.yaml", project.root / "src/ojbisect.yaml")
    project.write("src/reproduce.sh", '"$1/tool"\n')
    result = project.hunt("--confidence", "0.9", cwd=project.root / "src")
    assert project.culprit(result) == "project-2"
