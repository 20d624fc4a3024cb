"""The shipped recipes at work, with local stand-ins for every repository, the JDK and TKG."""
import re
import shutil
from pathlib import Path

import pytest
import yaml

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
    homes = [Path(core.read_text().split()[0]) for core in cores]
    assert homes and len(set(homes)) == len(homes)
    assert not any(home.exists() or jdk.state in home.parents for home in homes)


def nightly(jdk, name, commit, image="openjdk-test-image"):
    """An unpacked JDK with its test image beside it."""
    jdk.write(f"{name}/jdk/name", name)
    jdk.write(f"{name}/jdk/release", f'SOURCE="OpenJ9:{jdk.commits["openj9"][commit][:9]}"\n')
    jdk.write(f"{name}/{image}/openj9/lib", "")
    extend(jdk, "tkg", {"COMPILE_TESTS": "touch compiled"})
    return f"{name}/jdk"


def test_a_finished_jdk_gets_the_tests_of_its_own_commit(jdk):
    for name, commit, failures in (("good", 0, 0), ("bad", 1, 1)):
        result = jdk.json("grind", "--product", nightly(jdk, name, commit), "--target", "hcr_0",
                          "--runs", 1, status=None)
        assert (result["failures"], result["passes"]) == (failures, 1 - failures)


def test_a_test_image_that_is_needed_and_absent_is_an_error(jdk):
    grind = ["grind", "--product", nightly(jdk, "good", 0, "elsewhere"), "--target", "hcr_0",
             "--runs", 1]
    assert "--extra test_image=DIR" in jdk.run(*grind, status=2).stderr
    assert "no such folder" in jdk.run(*grind, "--extra", "test_image=typo", status=2).stderr
    assert jdk.json(*grind, "--extra", "test_image=good/elsewhere")["passes"] == 1


@pytest.mark.parametrize("image, flags", [("openjdk-test-image", []), ("test-images", []),
                                          ("elsewhere", ["--extra", "test_image=good/elsewhere"])])
def test_an_import_carries_its_test_image(jdk, image, flags):
    product = nightly(jdk, "good", 0, image)
    [imported] = jdk.json("builds", "import", product, *flags)["builds"]
    shutil.rmtree(jdk.root / "good")
    assert jdk.json("grind", "--product", imported["path"], "--target", "hcr_0", "--runs", 1)["passes"] == 1


@pytest.mark.parametrize("version, suffix", [("17", "17"), ("next", "")])
def test_the_jdk_under_development_has_no_number_in_its_repository(jdk, version, suffix):
    extend(jdk, "openj9", {})
    jdk.run("grind", "--product", "jcl", "--runs", 1, "--var", f"jdk={version}", "--test",
            'echo "[$OJB_VAR_JCL_SUFFIX]" >"$OJB_RECIPE_DIR/seen"')
    assert jdk.lines("seen") == [f"[{suffix}]"]


@pytest.mark.parametrize("line, counts", [
    ("#JITServer: compThreadID=0 has successfully compiled java/lang/Double.longBitsToDouble(J)D", False),
    ("+ (cold) java/lang/Double.longBitsToDouble(J)D @ 00007F9DE660003C-00007F9DE6600066 OrdinaryMethod"
     " - Q_SZ=0 Q_SZI=0 QW=0 j9m=00000000000710D0 bcsz=3 JNI compThreadID=0", False),
    ("+ (warm) java/lang/String.hashCode()I @ 00007F9DE6600060-00007F9DE660019D OrdinaryMethod"
     " - Q_SZ=0 Q_SZI=0 QW=0 j9m=000000000017F2C8 bcsz=30 GCR compThreadID=0", True),
    ("#JITServer: compThreadID=0 has successfully compiled Sum.price(II)I memoryState=2", True),
])
def test_a_thunk_at_start_up_is_no_remote_compilation(line, counts):
    require = yaml.safe_load((SOURCE / "configs/jitserver.yaml").read_text())["test"]["require"]
    assert bool(re.search(require, line)) is counts


@pytest.mark.heavy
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
    test = jdk.json("doctor", "--test", "mine")["recipe"]["settings"]["test"]
    assert "sync" in test.pop("settings") and test == {"env": {}, "run": "mine"}


def test_the_example_for_a_c_project(project):
    makefile = "tool: tool.c\n\t$(CC) -o $@ $<\ninstall:\n\tinstall -D tool '$(PREFIX)/tool'\n"
    project.commits["project"] = [
        commit(project, "src", {"Makefile": makefile, "tool.c": f"int main(void) {{ return {n}; }}"})
        for n in ("0", "0 + 0", "1", "2")]
    shutil.copy(SOURCE / "configs/examples/c-project.yaml", project.root / "src/ojbisect.yaml")
    project.write("src/reproduce.sh", '"$1/tool"\n')
    result = project.hunt("--confidence", "0.9", cwd=project.root / "src")
    assert project.culprit(result) == "project-2"
