"""Ends that are dates, releases, JDK updates and finished builds, and components that follow."""
import codecs
import json
import time

import pytest

from nightlies import jdk, pack
from project import EPOCH, git

DAY = 24


def day(hour):
    return time.strftime("%Y-%m-%d", time.gmtime(EPOCH + 3600 * hour))


def suspects(project, *args):
    """The first and the last suspect of each component, as numbers of merges."""
    found = {}
    for suspect in project.json("plan", *args)["suspects"]:
        line = project.commits[suspect["component"]]
        if suspect["commit"] in line:
            found.setdefault(suspect["component"], []).append(line.index(suspect["commit"]))
    return {name: (min(numbers), max(numbers)) for name, numbers in found.items()}


def tag(project, release, **merges):
    for name, number in merges.items():
        git(project.root / name, "tag", f"openj9-{release}", project.commits[name][number])


@pytest.fixture
def vm(project):
    project.repository("openj9", 8).repository("omr", 8).plant("has omr-4")
    tag(project, "0.41.0", openj9=1, omr=2)
    tag(project, "0.43.0", openj9=6, omr=7)
    return project


@pytest.fixture
def weeks(project):
    project.env["TZ"] = "UTC"
    return project.repository("openj9", 6 * DAY).repository("omr", 6 * DAY).plant("has omr-70")


BETWEEN_RELEASES = {"openj9": (2, 6), "omr": (3, 7)}


@pytest.mark.parametrize("good, bad", [
    ("openj9-0.41.0", "0.43.0"), ("0.41", "v0.43.0"), ("17.0.9", "jdk-17.0.10+7"),
    ("8u392", "1.8.0_402"), ("11.0.21", "21.0.2")])
def test_a_release_has_many_names(vm, good, bad):
    assert suspects(vm, "--good", good, "--bad", bad) == BETWEEN_RELEASES


def test_each_end_is_shown_and_only_a_guess_is_called_one(vm):
    told = vm.run("plan", "--good", "0.41.0", "--bad", "17.0.10").stderr
    assert "the good end, 0.41.0, is the tag openj9-0.41.0\n" in told
    assert f"omr        {vm.commits['omr'][2][:10]}\n" in told
    assert "the bad end, 17.0.10, is the tag openj9-0.43.0 (a guess" in told
    vm.run("start", "--good", "0.41.0", "--bad", "17.0.10")
    assert "JDK update); openj9 " in vm.run("report", "--format", "markdown").stdout
    assert "(a guess" in vm.json("plan", "--bad", "17.0.10")["ends"][0]


def test_a_hunt_between_releases_finds_the_commit(vm):
    assert vm.culprit(vm.json("--good", "0.41.0", "--bad", "0.43.0", "--until", "commit")) == "omr-4"


def test_a_repository_without_the_tag_is_taken_where_the_release_branched_off(vm):
    repo = vm.root / "openj9"
    git(repo, "checkout", "-q", "--detach", vm.commits["openj9"][4])
    git(repo, "commit", "-q", "--allow-empty", "-m", "A fix for the release, made today")
    git(repo, "tag", "openj9-0.42.0")
    git(repo, "checkout", "-q", "main")
    ends = ("--good", "0.41.0", "--bad", "0.42.0")
    assert suspects(vm, *ends) == {"openj9": (2, 4), "omr": (3, 3)}
    assert f"{vm.commits['omr'][3][:10]} (a guess" in vm.run("plan", *ends).stderr


def test_a_component_s_own_flag_beats_the_ends(vm):
    ends, omr = ("--good", "0.41.0", "--bad", "0.43.0"), vm.commits["omr"]
    assert suspects(vm, *ends, "--omr", omr[5]) == {"openj9": (2, 6)}
    assert suspects(vm, *ends, "--omr", f"..{omr[5]}") == {"openj9": (2, 6), "omr": (3, 5)}


def test_one_end_is_enough(vm):
    assert suspects(vm, "--good", "0.43.0") == {"openj9": (7, 8), "omr": (8, 8)}
    assert suspects(vm, "--good", "0.43.0", "--omr", "main") == {"openj9": (7, 8)}
    assert suspects(vm, "--bad", "0.41.0") == {"openj9": (1, 1), "omr": (1, 2)}


def test_the_search_for_a_fix_has_its_good_end_last(vm):
    vm.plant("! has omr-4")
    result = vm.json("--bad", "0.41.0", "--good", "0.43.0", "--find-fix", "--until", "commit")
    assert vm.culprit(result) == "omr-4"


def test_tests_stay_as_they_are_between_releases(vm):
    vm.repository("suite", 8).plant("true")
    vm.recipe["components"]["suite"]["role"] = "test"
    vm.save()
    assert suspects(vm, "--good", "0.41.0", "--bad", "0.43.0") == BETWEEN_RELEASES
    assert "suite" in suspects(vm, "--good", day(0), "--bad", day(0))


def test_finished_builds_give_their_commits_and_are_not_built_again(vm):
    def build(name, openj9, omr):
        return jdk(vm.root / name, vm.commits["openj9"][openj9][:9], vm.commits["omr"][omr][:9], {})

    ends = ("--good", build("jdk-17.0.9+9", 0, 3).name, "--bad", pack(build("new", 2, 5)))
    assert suspects(vm, *ends) == {"openj9": (1, 2), "omr": (4, 5)}
    assert vm.json("plan", *ends)["cached"] == 2


def test_a_manual_session_takes_ends(vm):
    told = vm.run("start", "--good", "0.41.0", "--bad", "0.43.0").stderr
    assert "openj9: 5 suspects" in told and "omr: 5 suspects" in told


@pytest.mark.parametrize("ends, message", [
    (("--good", "0.40.0"), "has the tag 'openj9-0.40.0'"),
    (("--good", "17.0.99"), "which OpenJ9 release came with JDK 17.0.99"),
    (("--good", "2020-02-30"), "--good 2020-02-30: it is not a date"),
    (("--bad", "05/07/2020"), "it is not a date (2024-05-07)"),
    (("--good", "2021-01-02", "--bad", "2021-01-01"), "the good end is later than the bad one"),
    (("--good", "0.43.0", "--bad", "0.41.0"), "reversed range"),
    (("--bad", "0.41.0", "--bad", "0.43.0"), "--bad is given twice"),
    (("--good", " "), "--good is empty")])
def test_a_wrong_end_is_named(vm, ends, message):
    assert message in vm.run("plan", *ends, status=2).stderr


def test_a_date_covers_its_day_in_any_time_zone(weeks):
    """The history begins at 12:26 UTC, so the fourth day is from merge 60 to merge 83."""
    ends = ("--good", day(3 * DAY), "--bad", day(3 * DAY).replace("-", ""))
    assert suspects(weeks, *ends) == {"openj9": (48, 95), "omr": (48, 95)}
    weeks.env["TZ"] = "<+14>-14"
    assert suspects(weeks, *ends)["omr"] == (46, 95)
    weeks.recipe["components"]["omr"]["lag"] = "1d"
    weeks.save()
    assert suspects(weeks, *ends) == {"openj9": (22, 95), "omr": (22, 95)}


@pytest.mark.heavy
def test_over_a_long_range_an_unnamed_component_moves_and_can_be_blamed(weeks):
    line = weeks.commits["openj9"]
    long = ("--openj9", f"{line[10]}..{line[130]}")
    assert suspects(weeks, *long) == {"openj9": (11, 130), "omr": (10, 129)}
    assert suspects(weeks, "--openj9", f"{line[10]}..{line[80]}") == {"openj9": (11, 80)}
    assert suspects(weeks, *long, "--omr", "main") == {"openj9": (11, 130)}
    assert weeks.culprit(weeks.json(*long, "--until", "commit")) == "omr-70"


def test_a_report_gives_releases_and_flags_beat_them(vm):
    vm.write("issue.md", "Crash after an upgrade\n\nWe went from Semeru 17.0.9 to 17.0.10.\n")
    assert suspects(vm, "--report", "issue.md") == BETWEEN_RELEASES
    assert suspects(vm, "--report", "issue.md", "--bad", "main") == {"openj9": (2, 8), "omr": (3, 8)}
    line = vm.commits["openj9"]
    assert suspects(vm, "--report", "issue.md", "--openj9", f"{line[0]}..{line[2]}") == {"openj9": (1, 2)}


def test_a_banner_and_a_release_make_a_range(vm):
    vm.write("issue.md", f"Crash\n\nIt was fine on OpenJ9 0.41.0.\n\nOpenJ9 - {vm.commits['openj9'][4]}\n"
                         f"OMR - {vm.commits['omr'][5]}\n")
    assert suspects(vm, "--report", "issue.md") == {"openj9": (2, 4), "omr": (3, 5)}


def test_a_report_s_end_is_never_a_folder(vm):
    jdk(vm.root / "0.41.0", vm.commits["openj9"][0], vm.commits["omr"][0], {})
    vm.write("issue.md", "Crash\n\nojbisect: good 0.41.0 bad 0.43.0\n")
    assert suspects(vm, "--report", "issue.md") == BETWEEN_RELEASES


def test_corrected_json_is_a_report(vm):
    vm.write("issue.md", "Some_0 crash\n\nIt fails 3/40 on OpenJ9 0.43.0.\n")
    facts = vm.json("parse", "issue.md")
    facts["releases"]["good"] = "0.41.0"
    facts["ranges"]["omr"] = {"good": vm.commits["omr"][5].upper()}
    (vm.root / "facts.json").write_bytes(f"```json\n{json.dumps(facts)}\n```".encode("utf-16"))
    again = vm.json("parse", "facts.json")
    assert [again[key] for key in ("tests", "rate", "failure")] == [facts[key] for key in ("tests", "rate", "failure")]
    assert suspects(vm, "--report", "facts.json") == {"openj9": (2, 6), "omr": (6, 7)}


@pytest.mark.parametrize("text, message", [
    ('{"format": 1,\n"tests": [,]}', "facts.json:2: invalid JSON"),
    ('{"format": 2}', "'format' must be 1"),
    ('{"format": 1, "rnages": {}}', "the nearest is 'ranges'"),
    ('{"ranges": {"omr": {"good": "main"}}}', "an end of 'omr' must be 7 to 64 hex digits"),
    ('{"dates": {"good": "/etc"}}', "'dates' must have"),
    ('{"tests": ["a; reboot"]}', "plain names"),
    ('{"format": 1, "custom_target": "$(reboot)"}', "'custom_target' must be"),
    ('{"format": 1, "rate": {"failures": 3, "runs": 2}}', "'rate' must be"),
    ('{"format": 1, "failure": {"kind": "hang"}}', "'failure.kind' must be")])
def test_a_slip_in_the_json_is_named(project, text, message):
    project.write("facts.json", text)
    assert message in project.run("parse", "facts.json", status=2).stderr


@pytest.mark.parametrize("mark, encoding", [(codecs.BOM_UTF16_LE, "utf-16-le"),
                                            (codecs.BOM_UTF16_BE, "utf-16-be")])
def test_utf_16_reads_like_any_other_text(project, mark, encoding):
    text = "# Some_0 crash \U0001f41b\r\n" + ("\u00e9\U0001f41b" * 300 + "\r\n") * 20 + "OMR: aaaa111..bbbb222"
    project.write("plain/a.log", text)
    project.write("wide/a.log", "").write_bytes(mark + text.encode(encoding))
    assert project.json("parse", "wide/a.log") == project.json("parse", "plain/a.log")


def test_a_report_s_options_and_parameters_reach_the_test_but_run_nothing(vm):
    vm.plant("has omr-4", before='echo "$OJB_OPTIONS|$TEST_FLAG" >>"$OJB_RECIPE_DIR/seen"')
    vm.write("issue.md", "Some_0 fails\n\nTEST_FLAG=JITAAS\nojbisect: good 0.41.0 bad 0.43.0\n"
                         "JVM_OPTIONS: -Xjit:count=0 -XX:OnError=reboot -Xmx1g\n")
    hunt = ("--report", "issue.md", "--until", "commit")
    assert "left out: -XX:OnError=reboot." in vm.run(*hunt).stderr
    assert set(vm.lines("seen")) == {"-Xjit:count=0 -Xmx1g|JITAAS"}
    vm.run(*hunt, "--target", "Other_0")
    assert vm.lines("seen")[-1] == "|JITAAS"


def test_the_report_s_subtest_is_the_one_that_counts(vm):
    vm.write("harness.sh", """echo 'Testing: early'
if test -e "$OJB_PRODUCT/openj9-3"; then echo 'Test result: FAILED'; else echo 'Test result: PASSED'; fi
echo 'Testing: late'
if test -e "$OJB_PRODUCT/omr-6"; then echo 'Test result: FAILED'; else echo 'Test result: PASSED'; fi
""")
    vm.plant("false", test={"run": 'sh "$OJB_RECIPE_DIR/harness.sh"', "harness": "cmdlinetester"})
    vm.write("issue.md", "Some_0 fails\n\nTesting: late\nTest result: FAILED\nojbisect: good 0.41 bad 0.43\n")
    assert vm.culprit(vm.json("--report", "issue.md", "--until", "commit")) == "omr-6"
