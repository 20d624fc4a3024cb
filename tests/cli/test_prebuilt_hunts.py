"""Hunts over products that were imported, or are listed in the recipe."""
from pathlib import Path

import pytest

from loopback import Loopback, Reply
from nightlies import jdk, pack

WEB = "https://example.org/openj9"


@pytest.fixture
def vm(project):
    project.repository("openj9", 8).repository("omr", 8).plant("has openj9-4 || has miscompiled")
    project.recipe["components"]["openj9"]["web"] = WEB
    project.save()
    return project


def nightly(project, openj9, omr, marks=(), **facts):
    """What the recipe's build would make of those merges."""
    names = [f"openj9-{n}" for n in range(openj9 + 1)] + [f"omr-{n}" for n in range(omr + 1)]
    name = "-".join(map(str, ["nightly", openj9, omr, *facts.values()]))
    return jdk(project.root / name, project.commits["openj9"][openj9][:9],
               project.commits["omr"][omr][:9], dict.fromkeys([*names, *marks], ""), **facts)


def import_nightlies(project, places, **options):
    project.run("builds", "import", *(nightly(project, *place, **options) for place in places))


def drop_build_command(project):
    del project.recipe["build"]["run"]
    project.save()


def list_urls(project, server, places):
    project.recipe["build"]["prebuilt"] = []
    for openj9, omr in places:
        server.route(f"/{openj9}-{omr}", Path(pack(nightly(project, openj9, omr))).read_bytes())
        project.recipe["build"]["prebuilt"].append(
            f"{server.url}/{openj9}-{omr} openj9={project.commits['openj9'][openj9][:9]},"
            f"omr={project.commits['omr'][omr][:9]}")
    project.save()


def suspects(project, result):
    return sorted(f"{s['component']}-{project.commits[s['component']].index(s['commit'])}"
                  for s in result["suspects"])


def test_without_a_build_command_the_hunt_ends_between_two_nightlies(vm):
    drop_build_command(vm)
    import_nightlies(vm, [(0, 0), (2, 2), (5, 3), (7, 6), (8, 8)])
    assert vm.json("plan", *vm.ranges())["cached"] == 5
    result = vm.hunt(status=1)
    assert (result["status"], result["builds"]) == ("ambiguous", 0)
    assert suspects(vm, result) == ["omr-3", "openj9-3", "openj9-4", "openj9-5"]
    line = vm.commits["openj9"]
    link = vm.run("report").stdout.partition(f"{WEB}/compare/")[2].split()[0].split("...")
    assert line[2].startswith(link[0]) and line[5].startswith(link[1])


def test_neighbouring_nightlies_of_one_origin_name_the_culprit(vm):
    drop_build_command(vm)
    import_nightlies(vm, [(0, 0), (3, 3), (4, 3), (8, 8)])
    result = vm.hunt(until="handoff")
    assert (vm.culprit(result), result["builds"]) == ("openj9-4", 0)
    assert Path(result["handoff"]["manifest"]).exists()


def test_neighbouring_nightlies_of_two_origins_name_no_culprit(vm):
    drop_build_command(vm)
    import_nightlies(vm, [(0, 0), (3, 3)])
    import_nightlies(vm, [(4, 3), (8, 8)], maker="Other")
    assert vm.hunt(status=1)["status"] == "ambiguous"
    assert "differ in origin" in vm.run("report").stdout


def test_imports_spare_builds_but_do_not_decide_beside_ours(vm):
    import_nightlies(vm, [(0, 0), (2, 2), (3, 3), (5, 4), (8, 8)])
    result = vm.hunt()
    assert vm.culprit(result) == "openj9-4" and result["builds"] <= 3
    ours = {(p["candidate"]["openj9"], p["candidate"]["omr"])
            for p in vm.json("builds", "list")["builds"] if p["origin"] == "built"}
    assert {vm.commits["openj9"].index(openj9) for openj9, _ in ours} >= {3, 4}


def test_a_failure_that_comes_with_the_origin_blames_no_commit(vm):
    vm.plant("has miscompiled", search={"reproduce_runs": 10})
    import_nightlies(vm, [(6, 6), (8, 8)], marks=["miscompiled"])
    result = vm.hunt(status=1)
    assert result["culprit"] is None
    assert "swap" in vm.run("report").stdout


def test_nightlies_of_another_jdk_are_left_out(vm):
    vm.recipe["vars"] = {"jdk": "11"}
    drop_build_command(vm)
    import_nightlies(vm, [(0, 0), (3, 3), (4, 3), (8, 8)])
    import_nightlies(vm, [(1, 1), (2, 1)], version="17.0.1")
    assert vm.json("plan", *vm.ranges())["cached"] == 4


def test_without_a_product_of_the_bad_end_the_hunt_says_so(vm):
    drop_build_command(vm)
    import_nightlies(vm, [(2, 2)])
    assert "failing end" in vm.run(*vm.ranges(), status=2).stderr


@pytest.mark.parametrize("can_build", [False, True])
def test_listed_archives_are_downloaded_when_chosen_and_once(vm, can_build):
    if not can_build:
        drop_build_command(vm)
    places = [(n, m) for n in range(9) for m in (n - 1, n) if m >= 0]
    with Loopback() as server:
        list_urls(vm, server, places)
        vm.run("plan", *vm.ranges())
        assert not server.requests
        for _ in range(2):
            result = vm.hunt()
            assert (vm.culprit(result), result["builds"]) == ("openj9-4", 0)
    paths = [request.path for request in server.requests]
    assert len(paths) == len(set(paths)) < len(places) / 2


def test_an_archive_that_has_expired_is_built_instead(vm):
    with Loopback() as server:
        list_urls(vm, server, [(3, 3), (4, 3), (8, 8)])
        server.route("/(4-3|8-8)", Reply(status=404))
        assert vm.culprit(vm.hunt()) == "openj9-4"


@pytest.mark.heavy
def test_a_hunt_stops_at_a_cut_download_and_resumes(vm):
    drop_build_command(vm)
    with Loopback() as server:
        list_urls(vm, server, [(3, 3), (4, 3), (8, 8)])
        whole = (vm.root / "nightly-4-3.tar.gz").read_bytes()
        server.route("/4-3", Reply(whole, cut=100))
        vm.run(*vm.ranges(), "--until", "commit", status=3)
        assert not [p for p in vm.json("builds", "list")["builds"] if p["url"].endswith("/4-3")]
        server.route("/4-3", whole)
        assert vm.culprit(vm.json("resume")) == "openj9-4"
