"""The bot over the nights of OpenJ9's test jobs, whose tests run in child builds."""
import json

import pytest

from github_stand_in import LABEL, REPO, GitHub
from jenkins_stand_in import PLANTED, Build, Jenkins
from openj9_farm import HANG, HOUR, Artifactory, OpenJ9Farm, Test, jtreg
from test_openj9_jenkins import fails_from

CRASH = "Unhandled exception\nType=Segmentation error vmState=0x000501ff"


class Bot:
    def __init__(self, project, farm, github):
        self.project, self.farm, self.github = project, farm, github
        self.job = farm.test_job()
        project.env.update(github.env)
        project.recipe["triage"] = {
            "github": {"api": github.url, "repo": REPO, "labels": [LABEL]},
            "jenkins": {"url": farm.jenkins.root, "job": [self.job.name]}}
        # The job is never green.
        farm.tests.update({"always_0": Test(lambda marks, given: CRASH), "sound_0": Test()})

    def run(self, *args, status=0):
        """Makes a pass, and returns its reports by their issue, or else by their test."""
        self.project.save()
        self.last = json.loads(self.project.run("triage", "--json", *args, status=status).stdout)
        return {case["issue"] or case["name"].split()[-1]: case for case in self.last["reports"]}

    def look(self):
        """A pass that has no time to hunt."""
        return self.run("--budget", "1ms")

    def blamed(self, case):
        assert case["status"] == "found", case
        return self.project.commits["openj9"].index(case["culprit"]["commit"])


@pytest.fixture
def bot(project):
    with Jenkins() as jenkins, Artifactory() as store, GitHub() as github:
        yield Bot(project, OpenJ9Farm(project, jenkins, store), github)


def ends(case):
    return [case["nightly"][night] for night in ("good", "last_pass", "first_failure")]


@pytest.mark.heavy
def test_several_nights_end_with_the_right_comment(project, bot):
    farm, github = bot.farm, bot.github
    farm.tests["jit_0"] = Test(fails_from(5))
    bot.job.keep = 3

    # Two nights with nothing new.
    farm.night(0)
    farm.night(2)
    assert {name: case["status"] for name, case in bot.run("--post").items()} == \
        {"always_0": "passed-over"}

    # A night that breaks before its tests, and one on which the test fails, in the other child.
    farm.night(3)
    bot.job.add(Build("FAILURE", "cannot download the JDK", building=False))
    farm.night(6)
    issue = github.open(f"It fails on xLinux.\n```\n{PLANTED}\njit_0_FAILED\n```", "jit_0 fails")
    other = github.open(f"```\n{CRASH}\njit_0_FAILED\n```", "jit_0 crashes")
    cases = bot.run("--post", "--budget", "1ms")
    assert ends(cases["jit_0"]) == [3, 3, 5] and cases[issue]["session"] == cases["jit_0"]["session"]
    assert "Bisecting" in github.said(issue)[0]

    # Jenkins has discarded the last pass, and the hunt meets a failed clone.
    farm.night(7)
    farm.night(8)
    farm.mishaps = [("Get Source", "fatal: early EOF")]
    cases = bot.run("--post")

    assert bot.blamed(cases["jit_0"]) == bot.blamed(cases[issue]) == 5
    [comment] = github.said(issue)
    assert project.commits["openj9"][5][:10] in comment and "Bisecting" not in comment
    assert cases[issue]["culprit"]["confirmed"] and "In clean builds" in comment
    assert "last passed in build 3 and first failed in build 5" in comment
    assert not github.said(other)
    assert set(farm.built()) == {4, 5}

    # The test has been fixed. The comment stays, and no night is fetched twice.
    farm.tests["jit_0"] = Test()
    farm.night(8)
    work = len(farm.jenkins.items), len(github.writes())
    cases = bot.run("--post")
    assert "jit_0" not in cases and bot.blamed(cases[issue]) == 5
    assert (len(farm.jenkins.items), len(github.writes())) == work
    taps = [seen.path for seen in farm.jenkins.requests if seen.path.endswith(".tap")]
    assert len(taps) == len(set(taps))


@pytest.mark.parametrize("lists", [1, 2])
def test_hang_is_found_though_it_leaves_no_tap_file(project, bot, lists):
    bot.farm.tests = {"first_0": Test(), "wait_0": Test(fails_from(5, HANG)), "late_0": Test(),
                      "later_0": Test()}
    bot.farm.night(4, lists=lists)
    assert bot.farm.night(5, lists=lists).result == "ABORTED"

    [(name, case)] = bot.look().items()

    assert (name, ends(case)) == ("wait_0", [1, 1, 2])


@pytest.mark.heavy
def test_hang_is_hunted_with_a_timeout_of_its_own(project, bot):
    bot.farm.tests = {"wait_0": Test(fails_from(5, HANG))}
    bot.farm.night(4)
    bot.farm.night(6)

    assert bot.blamed(bot.run()["wait_0"]) == 5


def test_last_test_of_a_slow_list_is_no_hang(bot):
    bot.farm.tests = {"wait_0": Test(fails_from(5, HANG))}
    bot.farm.night(4, lists=1)
    bot.farm.night(5, lists=1).timestamp -= 9 * HOUR

    assert bot.look() == {}


def test_flaky_test_goes_back_beyond_its_last_pass(bot):
    results = iter([None] * 9 + [PLANTED, None, PLANTED, None, PLANTED, None, PLANTED])
    bot.farm.tests["jit_0"] = Test(lambda marks, given: next(results))
    for merge in 0, 0, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 8, 8:
        bot.farm.night(merge)
    first = bot.look()["jit_0"]
    assert ends(first) == [3, 9, 10]

    bot.farm.night(8)
    bot.farm.night(8)
    assert bot.look()["jit_0"]["session"] == first["session"]


@pytest.mark.heavy
def test_range_grows_when_the_last_pass_was_luck(bot):
    bot.farm.tests["jit_0"] = Test()
    for merge in 1, 3, 6:
        bot.farm.night(merge)
    bot.farm.tests["jit_0"] = Test(fails_from(5))
    bot.farm.night(7)
    assert bot.run()["jit_0"]["status"] == "no-answer"

    case = bot.run()["jit_0"]

    assert (ends(case), bot.blamed(case)) == ([2, 3, 4], 5)


def test_new_symptom_of_a_test_that_once_passed_is_a_new_failure(bot):
    results = iter([None, CRASH, None, PLANTED])
    bot.farm.tests["jit_0"] = Test(lambda marks, given: next(results))
    for merge in range(4):
        bot.farm.night(merge)

    assert ends(bot.look()["jit_0"]) == [3, 3, 4]


def test_each_job_gives_its_own_group_and_flag(project, bot):
    farm = bot.farm
    farm.tests["load_0"] = Test(fails_from(5), "system")
    project.recipe["triage"]["jenkins"]["job"] += ["Absent", farm.test_job("system").name]
    for merge in 4, 5:
        farm.night(merge, "system", TEST_FLAG="AOT", EXTRA_OPTIONS="-Xmx1g")

    assert bot.blamed(bot.run(status=3)["load_0"]) == 5
    assert "cannot read the Jenkins job Absent" in bot.last["problems"][0]
    assert {tuple(build.parameters[name] for name in ("BUILD_LIST", "TEST_FLAG", "EXTRA_OPTIONS"))
            for build in farm.grinder.builds} == {("system", "AOT", "-Xmx1g")}


@pytest.mark.heavy
def test_new_failure_inside_a_jtreg_target_that_always_fails_is_hunted(project, bot):
    def outcome(marks, given):
        new = ["java/lang/New.java", "java/lang/Twin.java#id0"] * ("openj9-5" in marks)
        return jtreg({"java/lang/Old.java": "java.lang.Error: old", **dict.fromkeys(new, PLANTED)})

    farm = bot.farm
    farm.tests = {"jdk_lang_0": Test(outcome, "openjdk"),
                  "jdk_custom_0": Test(fails_from(5), "openjdk")}
    project.recipe["triage"]["jenkins"]["job"] = farm.test_job("openjdk").name
    for merge in 3, 4, 6:
        farm.night(merge, "openjdk")
    old, new = (bot.github.open(f"```\n{jtreg({f'java/lang/{name}.java': PLANTED})}\n"
                                "jdk_lang_0_FAILED\n```") for name in ("Old", "New"))

    cases = bot.run("--post")

    assert [(case["name"].partition("#")[2], case["status"]) for case in bot.last["reports"]
            if not case["issue"]] == [("1 jdk_lang_0", "passed-over"), ("3 jdk_lang_0", "found")]
    assert bot.blamed(cases[new]) == 5 and not bot.github.said(old)
