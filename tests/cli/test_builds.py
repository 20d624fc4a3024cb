import io
import os
import signal
import tarfile
import threading
from pathlib import Path

import pytest

from loopback import Loopback, Reply
from nightlies import jdk, pack, release, snapshot, tree
from project import wait_for

COMMITS = {"jcl": "b8f61210aa", "openj9": "bfaeffa72", "omr": "1bcf96982"}


def cached(project):
    return project.json("builds", "list")["builds"]


def imported(project, *args):
    return project.json("builds", "import", *args)["builds"]


def files_in_cache(project):
    return [path for path in (project.state / "cache").rglob("*")
            if path.is_file() and ".locks" not in path.parts]


def test_a_folder_an_archive_and_a_url_of_one_jdk_are_one_product(project):
    folder = jdk(project.root / "nightly/jdk")
    before = snapshot(folder)
    with Loopback() as server:
        server.route("/jdk", Path(pack(folder)).read_bytes())
        out = project.run("builds", "import", server.url + "/jdk", folder, "nightly",
                          pack(folder, "xztar")).stdout
    assert out.count("Already imported") == 3
    [product] = cached(project)
    assert product["candidate"] == COMMITS
    assert product["origin"] == "imported: Nightly, JDK 11, Linux, x86_64"
    assert (Path(product["path"]) / "bin/java").exists() and snapshot(folder) == before
    assert "openj9 bfaeffa72" in project.run("builds", "list").stdout


def test_only_the_users_jenkins_is_sent_the_token(project):
    data = Path(pack(jdk(project.root / "jdk"))).read_bytes()
    with Loopback() as jenkins, Loopback() as other:
        project.env.update(JENKINS_URL=jenkins.url, JENKINS_USER="me", JENKINS_TOKEN="secret")
        for server in jenkins, other:
            server.route("/jdk", data)
            imported(project, server.url + "/jdk")
    assert "authorization" in jenkins.requests[0].headers
    assert "authorization" not in other.requests[0].headers


def test_other_binaries_of_the_same_commits_are_another_product(project):
    imported(project, jdk(project.root / "a", files={"lib/vm": "a"}),
             jdk(project.root / "b", files={"lib/vm": "b"}))
    assert len(cached(project)) == 2


def test_commits_come_from_release_the_banner_or_the_option(project):
    saved = jdk(project.root / "saved")
    (saved / "release").write_bytes(
        b"\xef\xbb\xbf" + release("bfaeffa72", "1bcf96982").replace("\n", "\r\n").encode())
    [product] = imported(project, saved)
    assert product["candidate"] == COMMITS and "Nightly, JDK 11," in product["origin"]

    silent = jdk(project.root / "silent", files={"release": 'JAVA_VERSION="1.8.0_412"\n'})
    [product] = imported(project, silent, "--origin", "the lab")
    assert product["candidate"] == {**COMMITS, "jcl": "b8f6121"}
    assert product["origin"] == "imported: the lab, JDK 8"

    plain = tree(project.root / "plain", {"tool": ""})
    assert "--at" in project.run("builds", "import", plain, status=2).stderr
    [product] = imported(project, plain, "--at", "openj9=ABCDEF12")
    assert product["candidate"] == {"openj9": "abcdef12"}


def test_an_import_does_not_change_with_what_its_links_led_to(project):
    folder = jdk(project.root / "jdk", files={"lib/own": "own"})
    outside = project.write("etc/conf", "old")
    for name, target in {"abs": outside, "rel": "../../etc/conf", "back": folder / "lib/own",
                         "dangling": "/no/such/file"}.items():
        (folder / "lib" / name).symlink_to(target)
    lib = Path(imported(project, folder)[0]["path"]) / "lib"
    outside.write_text("new")
    (folder / "lib/own").write_text("changed")
    assert [(lib / name).read_text() for name in ("abs", "rel", "back")] == ["old", "old", "own"]


def test_a_refused_archive_leaves_nothing_and_holds_up_no_other(project):
    with tarfile.open(project.root / "escape.tar", "w") as archive:
        archive.add(jdk(project.root / "jdk"), "jdk")
        archive.addfile(tarfile.TarInfo("../../../../planted"), io.BytesIO())
    done = project.run("builds", "import", "escape.tar", status=2)
    assert "escape.tar" in done.stderr and "'..'" in done.stderr
    assert not files_in_cache(project) and not list(project.root.parent.rglob("planted"))
    project.run("builds", "import", "escape.tar", "jdk", status=2)
    assert len(cached(project)) == 1


@pytest.mark.heavy
def test_a_cut_download_leaves_nothing(project):
    data = Path(pack(jdk(project.root / "jdk"))).read_bytes()
    with Loopback() as server:
        server.route("/cut", Reply(data, cut=len(data) // 2))
        server.route("/short", data[:len(data) // 2])
        for path, status in ("/cut", 3), ("/short", 2), ("/gone?token=secret", 2):
            done = project.run("builds", "import", server.url + path, status=status)
            assert "secret" not in done.stderr
            assert not files_in_cache(project)


def test_what_a_killed_import_left_is_never_listed_and_is_pruned(project):
    ended = threading.Event()
    with Loopback() as server:
        server.route("/slow", lambda request: ended.wait() and b"")
        process = project.start("builds", "import", server.url + "/slow")
        wait_for(lambda: server.requests)
        process.send_signal(signal.SIGKILL)
        process.wait()
        ended.set()
    assert files_in_cache(project) and not cached(project)
    project.run("builds", "prune")
    assert not files_in_cache(project)


@pytest.mark.parametrize("args, message", [
    (["remove"], "expected list, import or prune"),
    (["import"], "nothing to import"),
    (["import", "gone"], "cannot read 'gone'"),
    (["import", "http://me:secret@127.0.0.1:1/a"], "'http://127.0.0.1:1/a' contains credentials"),
    (["import", "a", "b", "--at", "omr=1234567"], "one at a time"),
    (["import", "a", "--at", "omr=main"], "invalid SHA 'main'"),
    (["import", "a", "--at", "orm=1234567"], "unknown component 'orm'"),
    (["list", "--all"], "takes no --all"),
    (["prune", "--size", "lots"], "--size"),
])
def test_mistakes(project, args, message):
    assert message in project.run("builds", *args, status=2).stderr


def test_pruning_evicts_the_longest_unused(project):
    for n in range(3):
        [product] = imported(project, jdk(project.root / f"j{n}", openj9=f"abcdef{n}",
                                          files={"lib/vm": "x" * 10000}))
        os.utime(Path(product["path"]).with_name("about.json"), (n, n))
    assert project.json("builds", "prune")["removed"] == []
    pruned = project.json("builds", "prune", "--size", "25K")
    assert [product["candidate"]["openj9"] for product in pruned["removed"]] == ["abcdef0"]
    assert "Removed 2 products" in project.run("builds", "prune", "--all").stdout
    assert not files_in_cache(project)


def test_what_a_hunt_needs_is_not_pruned(project):
    project.repository("vm", 3).plant(
        "has vm-2", before='until test -e "$OJB_RECIPE_DIR/go"; do sleep 0.02; done')
    sources = lambda: list(project.state.glob("workspaces/*/sources"))
    hunt = project.start(*project.ranges(), "--json")
    wait_for(lambda: project.lines("runs"))
    pruned = project.json("builds", "prune", "--all")
    assert not pruned["removed"] and len(pruned["builds"]) == 1 and sources()

    hunt.terminate()
    hunt.communicate()
    assert project.json("builds", "prune")["workspaces"] == 0
    project.write("go", "")
    assert project.culprit(project.json("resume")) == "vm-2"
    pruned = project.json("builds", "prune", "--size", "0")
    assert pruned["workspaces"] == 1 and not sources()
    assert [product["kept"] for product in pruned["builds"]] == [True, True]
    assert project.json("builds", "prune", "--all")["builds"] == []
    assert project.culprit(project.hunt()) == "vm-2"
