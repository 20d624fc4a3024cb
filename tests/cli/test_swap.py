import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from loopback import Loopback
from nightlies import jdk, pack, snapshot, tree
from project import wait_for

DEBIAN_JDK = Path("/usr/lib/jvm/default-java")
PRELUDE = 'cd "$OJB_PRODUCT"; bad() { grep -qs bad "lib/$1"; }; '


def products(project, count=12):
    for side in ("good", "bad"):
        tree(project.root / side, {"same": "", **{f"lib/{n:02}": side for n in range(count)}})


def swap(project, test, *args, good="good", bad="bad", **options):
    return project.json("swap", "--good", good, "--bad", bad, "--test", PRELUDE + test, *args,
                        **options)


def test_files_that_fail_only_together_are_found_and_the_inputs_stay(project):
    products(project, 40)
    before = snapshot(project.root / "good"), snapshot(project.root / "bad")
    result = swap(project, "echo >>same; ! { bad 03 && bad 17 && bad 39; }")
    assert (result["status"], result["files"]) == ("found", ["lib/03", "lib/17", "lib/39"])
    assert result["confidence"] >= 0.99
    assert (snapshot(project.root / "good"), snapshot(project.root / "bad")) == before
    assert not list(project.state.rglob("same"))


@pytest.mark.parametrize("test, file, note", [
    ("! test -e new/deep/file", "new/deep/file", "Only the bad product has new/deep/file"),
    ("test -e old/file", "old/file", "Only the good product has old/file"),
    ("! test -x same", "same", ""),
    ("! test -d kind", "kind", ""),
    ("test $(readlink link) = same", "link", ""),
])
def test_every_sort_of_difference_counts(project, test, file, note):
    products(project, 2)
    tree(project.root / "good", {"old/file": "", "kind": ""})
    tree(project.root / "bad", {"new/deep/file": "", "kind/inner": ""})
    (project.root / "bad/same").chmod(0o755)
    (project.root / "good/link").symlink_to("same")
    (project.root / "bad/link").symlink_to("lib")
    assert swap(project, test)["files"] == [file]
    assert note in project.run("status").stdout


def test_an_archive_and_a_url_are_compared_with_their_release_files(project):
    jdk(project.root / "good", files={"lib/vm": "good", "lib/gc": "good"})
    jdk(project.root / "bad", files={"lib/vm": "bad", "lib/gc": "bad"}, maker="Rebuilt")
    with Loopback() as server:
        server.route("/bad.zip", Path(pack(project.root / "bad")).read_bytes())
        result = swap(project, "! bad gc", good=pack(project.root / "good"),
                      bad=server.url + "/bad.zip")
    assert result["files"] == ["lib/gc"]
    assert result["release"] == ['IMPLEMENTOR: good "Nightly", bad "Rebuilt"']


MATCHED = "{ bad 01 && bad 10; } || ! { bad 01 || bad 10; }"


@pytest.mark.parametrize("way", ["java", "option", "status"])
def test_a_mix_that_does_not_start_is_no_evidence(project, way):
    products(project)
    test, args = f"{MATCHED} || exit {125 if way == 'status' else 1}; ! bad 05", []
    if way == "java":
        for side in ("good", "bad"):
            tree(project.root / side, {"bin/java": "#!/bin/sh\n" + PRELUDE + MATCHED})
    if way == "option":
        args = ["--starts", PRELUDE + MATCHED]
    result = swap(project, test, *args)
    assert (result["status"], result["files"]) == ("found", ["lib/05"])


def test_a_mix_that_only_fails_in_other_ways_is_soon_given_up(project):
    products(project)
    result = swap(project, f"{MATCHED} || exit 1; ! {{ bad 05 && echo planted; }}",
                  "--fail-on", "planted")
    assert (result["status"], result["files"]) == ("found", ["lib/05"])
    assert sum(s["runs"] for s in result["symptoms"] if s["outcome"] == "other") <= 3 * 12


def test_files_that_start_only_together_are_named_as_a_group(project):
    products(project)
    result = swap(project, "! bad 10", "--starts", PRELUDE + MATCHED, status=1)
    assert (result["status"], result["files"]) == ("ambiguous", ["lib/01", "lib/10"])


def test_a_failure_that_shows_in_every_third_run(project):
    products(project, 6)
    count = 'echo >>"$OJB_RECIPE_DIR/n"; test $(($(wc -l <"$OJB_RECIPE_DIR/n") % 3)) != 0'
    assert swap(project, f"bad 04 || exit 0; {count}")["files"] == ["lib/04"]


def test_ends_that_do_not_differ_in_the_test_blame_no_file(project):
    products(project, 3)
    project.write("ojbisect.yaml", "search: {reproduce_runs: 5}\n")
    passing = swap(project, "true", status=1)
    assert (passing["status"], passing["runs"], passing["files"]) == ("not-reproduced", 5, [])
    failing = swap(project, "false", status=1)
    assert (failing["status"], failing["files"]) == ("not-in-range", [])
    broken = project.run("swap", "--good", "good", "--bad", "bad", "--test", "exit 127", status=3)
    assert "the bad product did not really run" in broken.stderr


def test_a_killed_search_resumes_without_its_inputs(project):
    products(project)
    test = (f'{PRELUDE} echo >>"$OJB_RECIPE_DIR/runs"; '
            'test $(wc -l <"$OJB_RECIPE_DIR/runs") != 4 || sleep 300; ! bad 07')
    process = project.start("swap", "--good", "good", "--bad", "bad", "--test", test)
    wait_for(lambda: len(project.lines("runs")) == 4)
    process.send_signal(signal.SIGKILL)
    process.wait()
    shutil.rmtree(project.root / "bad")
    result = project.json("resume")
    assert result["files"] == ["lib/07"]
    assert result["runs"] == len(project.lines("runs")) - 1


def test_an_ended_search_refuses_to_go_on_with_changed_inputs(project):
    products(project, 3)
    first = swap(project, "! bad 01")
    assert project.json("resume")["runs"] == first["runs"]
    project.write("bad/lib/02", "other")
    assert "have changed" in project.run("resume", status=2).stderr
    assert project.json("status")["files"] == ["lib/01"]


@pytest.mark.parametrize("args, message", [
    (["--good", "good"], "missing --bad"),
    (["--good", "good", "--bad", "gone"], "cannot read 'gone'"),
    (["--good", "good", "--bad", "good"], "the same files"),
    (["--good", "good", "--bad", "bad/same"], "archive"),
    (["--good", ".", "--bad", "bad"], "contains the state folder"),
])
def test_mistakes_start_no_session(project, args, message):
    products(project, 1)
    assert message in project.run("swap", "--test", "true", *args, status=2).stderr
    assert not (project.state / "sessions/1").exists()


@pytest.mark.heavy
@pytest.mark.skipif(not (DEBIAN_JDK / "bin/javac").exists(), reason="needs default-jdk-headless")
def test_one_altered_file_of_a_real_jdk(project):
    good, bad = project.root / "good", project.root / "bad"
    subprocess.run(["cp", "-a", f"{DEBIAN_JDK}/.", good], check=True)
    shutil.copytree(good, bad, symlinks=True, copy_function=os.link)

    def alter(name, change):
        data = (bad / name).read_bytes()
        (bad / name).unlink()
        (bad / name).write_bytes(change(data))

    # As after a rebuild, every library differs, though only in bytes that nothing reads.
    for library in (bad / "lib").glob("*.so"):
        if not library.is_symlink():
            alter(library.relative_to(bad), lambda data: data + b"\0")
    alter("lib/tzdb.dat", lambda data: data.replace(b"Europe/Paris", b"Europe/Parys"))
    project.write("Zone.java", "class Zone { public static void main(String[] args) {"
                               ' java.time.ZoneId.of("Europe/Paris"); } }')
    subprocess.run([DEBIAN_JDK / "bin/javac", "Zone.java"], cwd=project.root, check=True)
    project.env["LC_ALL"] = "C.UTF-8"
    result = swap(project, 'bin/java -cp "$OJB_RECIPE_DIR" Zone')
    assert (result["status"], result["files"]) == ("found", ["lib/tzdb.dat"])
