"""A run's JVM options reach the VM under test and no other, whatever the harness does."""
import shlex

import pytest

from sshd import SSHD
from test_ssh import far, over_ssh, running_sshd, sshd  # noqa: F401

# It notes what each VM got. Like the real ones, the harnesses then start the VM under test.
JAVA = r"""#!/bin/sh
echo "${0##*/} $* [$TR_Options] [$TR_OptionsAOT] [$(echo $OPENJ9_JAVA_OPTIONS $_JAVA_OPTIONS)]" \
    >>LIST
case $* in
*jtreg.jar*) exec env -i "$JAVA_HOME/bin/java" Test ;;
*cmdlinetester.jar*) exec "${1#-DEXE=}" -version ;;
esac
"""
OPTIONS = ["-Xjit:count=0,{it's*}(optLevel=hot)", "-Xaot:forceAOT", "-Xmn2m", "-Dglob=*"]
GOT = "[count=0,{it's*}(optLevel=hot)] [forceAOT] [-Xmn2m -Dglob=*]"
NONE = "[] [] []"


@pytest.fixture
def java(project):
    return JAVA.replace("LIST", shlex.quote(str(project.root / "vms")))


@pytest.fixture
def launch(project, java):
    for name in ("bin/java", "bin/jitserver", "jre/bin/java"):
        project.write(f"it's a jdk/{name}", java).chmod(0o755)
    project.write("it's a jdk/lib/j9vm/libjvm.so", "")
    project.env.update(JAVA_HOME=None)

    def run(command, options=OPTIONS, executor=None, **test):
        project.recipe = {"test": {"run": command, "options": options, **test}, "executor": executor or {}}
        project.save()
        assert project.json("grind", "--product", "it's a jdk", "--runs", 1)["passes"] == 1
        return project.lines("vms")
    return run


def test_options_reach_a_vm_however_it_is_started(launch):
    assert launch('"$OJB_PRODUCT/bin/java" A && "$OJB_PRODUCT/jre/bin/java" B && env -i "$JAVA" C && '
                  '"$OJB_RECIPE_DIR"/it*/bin/java D && test -e "$OJB_PRODUCT/lib/j9vm/libjvm.so"',
                  env={"JAVA": "${OJB_PRODUCT}/bin/java"}) == [f"java {main} {GOT}" for main in "ABCD"]


def test_they_add_to_what_the_test_has(launch):
    """TKG overwrites TR_Options under TEST_FLAG=AOT, and an agent must not be loaded twice."""
    assert launch('TR_Options=forceAOT "$OJB_PRODUCT/bin/java" -Xjit:count=1 -Xrunjdwp:x Test',
                  ["-Xjit:enableOSR", "-Xrunjdwp:x"]) == [
        "java -Xjit:count=1 -Xrunjdwp:x Test [forceAOT,enableOSR] [] []"]


def test_jtreg_gets_none_and_its_test_gets_all(launch):
    assert launch('"$OJB_PRODUCT/bin/java" -jar lib/jtreg.jar') == [
        f"java -jar lib/jtreg.jar {NONE}", f"java Test {GOT}"]


def test_tkg_and_cmdlinetester_get_none(launch):
    vms = launch('export TKG_ITERATIONS=1; java=$TEST_JDK_HOME/bin/java; '
                 '"$java" -cp x org.testKitGen.MainRunner; "$java" -version; '
                 '"$java" -Xshareclasses:groupAccess,destroyAll; '
                 '"$java" "-DEXE=$java" -jar x/cmdlinetester.jar', env={"TEST_JDK_HOME": "${OJB_PRODUCT}"})
    assert [vm.endswith(NONE) for vm in vms[:4]] == [True] * 4
    assert vms[4:] == [f"java -version {GOT}"]


@pytest.mark.skipif(not SSHD, reason="sshd is not installed")
def test_they_reach_the_test_on_another_machine(launch, over_ssh):
    assert launch('"$JDK/bin/java" -jar lib/jtreg.jar', env={"JDK": "${OJB_PRODUCT}"},
                  executor={"test": over_ssh}) == [f"java -jar lib/jtreg.jar {NONE}", f"java Test {GOT}"]


def test_a_jdk_may_be_a_macos_bundle(project, java):
    project.write("jdk/Contents/Home/bin/java", java).chmod(0o755)
    project.write("jdk/Contents/Home/lib/j9vm/libjvm.dylib", "")
    command = 'cd "$OJB_PRODUCT/Contents/Home" && test -d lib/j9vm && env -i bin/java Test'
    project.run("grind", "--product", "jdk", "--runs", 1, "--option=-Xmn2m", "--test", command)
    assert project.lines("vms") == ["java Test [] [] [-Xmn2m]"]


def test_nor_do_the_probes_that_tkg_starts_while_make_reads_its_files(launch):
    assert launch('MAKELEVEL=1 "$TEST_JDK_HOME/bin/java" -XshowSettings:properties -version',
                  env={"TEST_JDK_HOME": "${OJB_PRODUCT}"}) == [f"java -XshowSettings:properties -version {NONE}"]


def test_a_service_gets_them_unless_it_is_a_jitserver(launch):
    services = [{"name": name, "run": f'"$OJB_PRODUCT/bin/{name}" S; echo up; exec sleep 99',
                 "ready": {"output": "up"}} for name in ("jitserver", "java")]
    assert launch("true", services=services) == [f"jitserver S {NONE}", f"java S {GOT}"]


def test_a_product_that_is_no_jdk_gets_only_the_variable(project):
    project.write("tool/run", "")
    project.run("grind", "--product", "tool", "--runs", 1, "--option=-O2", "--test",
                'echo "$OJB_OPTIONS [$_JAVA_OPTIONS] $OJB_PRODUCT" >"$OJB_PRODUCT/../seen"')
    assert project.lines("seen") == [f"-O2 [] {project.root}/tool"]
