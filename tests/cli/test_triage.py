"""Passes of the nightly bot, against stand-ins for GitHub and Jenkins."""
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
import yaml

import github_stand_in
import jenkins_stand_in
from github_stand_in import APP, BOT, LABEL, REPO, GitHub
from jenkins_stand_in import PLANTED, Build, Jenkins, console
from loopback import Reply
from project import BINARY, SOURCE, git, wait_for
from traces import events, files_with, finish, runs

CRASH = "Unhandled exception\nType=Segmentation error vmState=0x000501ff"

# The planted exception comes with merge 3, and for crashTest a crash with merge 5. Each run waits
# for as long as there is a file "hold", and takes the seconds that the file "slow" says.
TEST = f"""env
while [ -e "$OJB_RECIPE_DIR/hold" ]; do sleep 0.05; done
[ ! -e "$OJB_RECIPE_DIR/slow" ] || sleep "$(cat "$OJB_RECIPE_DIR/slow")"
if [ "$OJB_TARGET" = crashTest_0 ]; then
    has openj9-5 || exit 0
    echo '{CRASH}'; exit 1
fi"""


class Site:
    """A project with the bot's recipe, and the servers that it reads."""

    def __init__(self, project, github, jenkins):
        self.project, self.github = project, github
        self.nightly = jenkins.job("Nightly")
        project.env.update({**github.env, **jenkins.env})
        project.repository("openj9", 6)
        self.commits = project.commits["openj9"]
        self.triage = {"github": {"api": github.url, "repo": REPO, "labels": [LABEL]},
                       "jenkins": {"url": jenkins.root, "job": "Nightly"},
                       "folder": "reports", "platforms": ["x86-64_linux*"]}
        (project.root / "reports").mkdir()
        self.plant("has openj9-3")

    def plant(self, bad):
        self.project.plant(bad, before=TEST, triage=self.triage,
                           test={"run": 'sh "$OJB_RECIPE_DIR/test.sh" "$OJB_TARGET"'})

    def compare(self, good=0, bad=6, digits=10):
        good, bad = (self.commits[end] if isinstance(end, int) else end for end in (good, bad))
        return f"https://github.com/eclipse-openj9/openj9/compare/{good[:digits]}...{bad[:digits]}"

    def report(self, target="jitTest", failure=PLANTED, platform="x86-64_linux", **ends):
        return (f"Test_openjdk11_j9_sanity.functional_{platform}_Nightly\n\n```\n{failure}\n"
                f"{target}_0_FAILED\n```\n\nChanges since the last pass: {self.compare(**ends)}\n")

    def night(self, merge, failure):
        """Adds a build to the nightly job."""
        banner = ("Eclipse OpenJ9 VM (build master, JRE 11 Linux amd64-64-Bit)\n"
                  f"OpenJ9   - {self.commits[merge][:11]}")
        self.nightly.add(Build("UNSTABLE" if failure else "SUCCESS", building=False,
                               console=console("jitTest", [failure], banner=banner)))

    def run(self, *args, status=0):
        """Makes a pass, and returns what became of each report, by its issue or else its name."""
        self.project.save()
        done = self.project.run("triage", "--json", *args, status=status)
        self.last = json.loads(done.stdout)
        self.turns = [int(session) for session in re.findall(r": session (\d+)\n", done.stderr)]
        return {case["issue"] or case["name"]: case for case in self.last["reports"]}

    def blamed(self, case):
        assert case["status"] == "found", case
        return self.commits.index(case["culprit"]["commit"])


@pytest.fixture
def site(project):
    with GitHub() as github, Jenkins() as jenkins:
        yield Site(project, github, jenkins)


@pytest.mark.heavy
def test_several_nights(project, site):
    github = site.github
    first = github.open(site.report())
    twin = github.open(site.report("otherTest", digits=7), author="friend", association="NONE")
    crash = github.open(site.report("crashTest", CRASH))
    elsewhere = github.open(site.report(platform="s390x_zos"))
    stranger = github.open(site.report(good=1), author="stranger", association="CONTRIBUTOR")
    unlabelled = github.open(site.report(good=2), labels=["question"])
    pull = github.open(site.report(good=2), pull_request={})
    site.triage["trusted"] = ["Friend"]
    site.night(0, None)

    # Night 1: the pass has time for one run of one hunt, and may not post.
    project.write("slow", "1")
    cases = site.run("--budget", "1s")
    assert set(cases) == {first, twin, crash, elsewhere, stranger}
    assert [cases[n]["session"] for n in (first, twin, crash)] == [2, 2, 1]
    assert {cases[n]["status"] for n in (first, twin, crash)} == {"unfinished"}
    assert site.turns == [1] and len(runs(project, 1)) <= 1
    assert cases[elsewhere]["status"] == cases[stranger]["status"] == "passed-over"
    digest = Path(site.last["digest"]).read_text()
    assert "s390x" in digest and "'stranger' is not trusted" in digest
    assert not github.writes()

    # Night 2: each hunt gets its budget, the one that waited first. No commit is named yet.
    site.triage["budget_per_issue"] = "1s"
    cases = site.run("--post")
    assert site.turns == [2, 1] and len(runs(project, 1)) <= 2
    assert [len(github.said(n)) for n in github.issues] == [1, 1, 1, 0, 0, 0, 0]
    assert not any(commit[:7] in github.said(first)[0] for commit in site.commits)

    # Night 3: GitHub is down, yet its hunts go on. The nightly job and a file join one of them.
    (project.root / "slow").unlink()
    del site.triage["budget_per_issue"]
    github.down = True
    site.night(6, PLANTED)
    site.night(6, PLANTED)
    project.write("reports/mail.txt", site.report(digits=40))
    cases = site.run("--post", status=3)
    assert "cannot read triage.github" in site.last["problems"][0]
    assert {(cases[name]["session"], site.blamed(cases[name]))
            for name in ("Nightly #2 jitTest_0", "mail.txt", f"{REPO}#{first}")} == {(2, 3)}

    # Night 4: the answers are edited into the comments, with no further work.
    github.down = False
    work = project.lines("builds"), project.lines("runs")
    cases = site.run("--post")
    for issue, merge in (first, 3), (twin, 3), (crash, 5):
        assert site.blamed(cases[issue]) == merge and cases[issue]["culprit"]["revert"] == "fixes"
        [comment] = github.said(issue)
        assert site.commits[merge][:10] in comment and str(project.root) not in comment
    assert "--target crashTest_0" in github.said(crash)[0]
    assert "Hunted with `otherTest_0`" in github.said(first)[0]
    assert (project.lines("builds"), project.lines("runs")) == work

    # Night 5: a maintainer gives the stranger's issue a range. The rest stays as it is.
    github.comment(stranger, site.report(good=2))
    writes = len(github.writes())
    cases = site.run("--post")
    assert (cases[stranger]["session"], site.blamed(cases[stranger])) == (3, 3)
    assert len(github.writes()) == writes + 1
    assert not github.said(unlabelled) and not github.said(pull)
    for token in github_stand_in.TOKEN, jenkins_stand_in.TOKEN:
        assert not files_with(project, token)
        assert not any(token.encode() in request.body for request in github.writes())


def test_what_cannot_be_hunted_is_passed_over_with_its_reason(project, site):
    repo = project.root / "openj9"
    proposed = git(repo, "commit-tree", "-p", "main", "-m", "Run my code", "main^{tree}")
    git(repo, "update-ref", "refs/pull/9/head", proposed)
    open_issue = site.github.open
    quoted = open_issue("It fails", author="stranger", association="NONE")
    site.github.comment(quoted, "".join(f"> {line}\n" for line in site.report().splitlines()))
    site.github.comment(quoted, site.report(), author="stranger", association="NONE")
    reasons = {
        quoted: "not trusted",
        open_issue(site.report(bad=proposed)): proposed[:10],
        open_issue(site.report(bad="0123456789")): "0123456789",
        open_issue(site.report(target="$(touch${IFS}here)")): "plain name",
        open_issue(site.report(platform="ppc64_aix")): "ppc64_aix",
        open_issue(f"{PLANTED}\njitTest_0_FAILED\nOpenJ9   - {site.commits[6]}"): "no good commit",
        open_issue("Could the docs say more?", title="A question"): "not a failure report"}

    cases = site.run("--post")

    for issue, reason in reasons.items():
        assert cases[issue]["status"] == "passed-over" and reason in cases[issue]["detail"]
    assert not project.lines("builds") and not site.github.writes()


def test_commit_is_hunted_once_a_tag_reaches_it(project, site):
    repo = project.root / "openj9"
    release = git(repo, "commit-tree", "-p", "main", "-m", "Release", "main^{tree}")
    git(repo, "update-ref", "refs/pull/9/head", release)
    issue = site.github.open(site.report(bad=release))
    assert site.run()[issue]["status"] == "passed-over"

    git(repo, "tag", "v1", release)

    assert site.blamed(site.run()[issue]) == 3


def test_stranger_cannot_steer_a_hunt_or_take_over_the_comment(site):
    issue = site.github.open(site.report())
    forged = f"<!-- ojbisect triage mine -->\nIt is in {site.compare(4, 5)}"
    site.github.comment(issue, forged, author="stranger", association="NONE")
    site.github.comment(issue, f"Narrowed to {site.compare(4, 5)}", "stranger", "NONE")

    assert site.blamed(site.run("--post")[issue]) == 3
    assert site.github.comments[issue][0]["body"] == forged
    assert len(site.github.said(issue)) == 1


@pytest.mark.parametrize("login", [BOT, APP])
def test_one_comment_survives_a_lost_answer_and_a_lost_state_folder(project, site, login):
    site.github.login = login
    issue = site.github.open(site.report(good=2, bad=3))
    site.github.after_comment = lambda reply: Reply(status=502)
    site.run("--post", status=3)
    assert site.run("--post")[issue]["comment"] == "unchanged"

    project.state = project.root / "another state"
    site.run("--post")

    assert [request.method for request in site.github.writes()].count("POST") == 1
    assert [post["user"]["login"] for post in site.github.comments[issue]] == [login]


def test_rate_limit_goes_to_the_newest_issues_and_to_comments(site):
    github = site.github
    github.page, github.left = 100, 50
    for _ in range(60):
        github.comment(github.open("Could the docs say more?"), "Yes")
    issue = github.open("It fails")
    github.comment(issue, site.report(good=2, bad=3))

    assert site.blamed(site.run("--post", status=3)[issue]) == 3
    assert "the next pass reads the 42 remaining issues" in site.last["problems"][0]
    assert github.said(issue) and not github.refused

    github.left = 100
    site.run("--post")
    asked = len(github.requests)
    assert len(site.run("--post")) == 61 and len(github.requests) == asked + 1
    assert github.requests[-1].headers["x-github-api-version"]


def test_no_request_follows_a_rate_limit(site):
    for target in "jitTest", "otherTest":
        site.github.open(site.report(target, good=2, bad=3))
    site.github.left = 1

    site.run("--post", status=3)

    assert not site.github.refused and "rate limit" in site.last["problems"][0]


def test_token_that_expires_during_a_hunt_is_renewed(project, site):
    issue = site.github.open(site.report(good=2, bad=3))
    site.triage["github"]["token_command"] = "cat token"
    del project.env["GITHUB_TOKEN"]
    project.write("token", github_stand_in.TOKEN + "\n")
    hold = project.write("hold", "")
    project.save()
    process = project.start("triage", "--post", "--json")
    wait_for(lambda: project.lines("runs"))
    site.github.token = "the-token-of-the-next-hour"
    project.write("token", site.github.token)
    hold.unlink()

    assert finish(process)["reports"][0]["comment"] == "created" and site.github.said(issue)


def test_issue_that_was_closed_during_its_hunt_gets_no_comment(project, site):
    issue = site.github.open(site.report(good=2, bad=3))
    hold = project.write("hold", "")
    process = project.start("triage", "--post", "--json")
    wait_for(lambda: project.lines("runs"))
    site.github.issues[issue]["state"] = "closed"
    hold.unlink()

    assert finish(process)["reports"][0]["comment"] is None and not site.github.writes()


def test_job_without_tkg_counts_as_one_test(project, site):
    project.recipe["test"]["run"] = 'sh "$OJB_RECIPE_DIR/test.sh"'
    for merge, result, output in (2, "SUCCESS", ""), (3, "FAILURE", PLANTED):
        site.nightly.add(Build(result, f"OpenJ9   - {site.commits[merge]}\n{output}\n",
                               building=False))

    assert site.blamed(site.run()["Nightly #2"]) == 3


def test_custom_targets_that_only_fail_do_not_share_a_hunt(site):
    issues = [site.github.open(site.report("jdk_custom", f"CUSTOM_TARGET={path}"))
              for path in ("java/lang/A.java", "java/util/B.java")]

    cases = site.run("--budget", "1ms")

    assert len({cases[issue]["session"] for issue in issues}) == 2


def test_tests_that_only_fail_do_not_share_a_hunt(site):
    issues = [site.github.open(site.report(target, "", good=2, bad=5))
              for target in ("jitTest", "crashTest")]

    cases = site.run()

    assert [site.blamed(cases[issue]) for issue in issues] == [3, 5]


def test_both_causes_of_a_failure_are_named(site):
    site.plant("has openj9-3 || has openj9-5")
    issue = site.github.open(site.report())

    case = site.run("--post")[issue]

    assert site.blamed(case) == 3
    for merge in 3, 5:
        assert site.commits[merge][:10] in case["detail"]
        assert site.commits[merge][:10] in site.github.said(issue)[0]


def test_suspects_that_no_trial_has_confirmed_are_not_named(project, site):
    project.plant("has openj9-4", broken="[ $(ls out | grep -c '[34]$') = 1 ]", triage=site.triage)
    issue = site.github.open(site.report(good=2, bad=4))

    case = site.run("--post")[issue]

    [comment] = site.github.said(issue)
    assert case["culprit"] is None and "`ojbisect report 1` lists the suspects" in comment
    assert not any(commit[:7] in comment + case["detail"] for commit in site.commits)


def test_commit_whose_clean_builds_fail_is_doubtful_and_not_named(project, site):
    """No candidate with the culprit builds from an empty folder, so no trial can be held."""
    project.plant("has openj9-5", triage=site.triage,
                  broken="if has openj9-5; then ! test -e warm; else ! touch warm; fi")
    issue = site.github.open(site.report())

    case = site.run("--post")[issue]

    [comment] = site.github.said(issue)
    assert (case["status"], case["culprit"]) == ("doubtful", None)
    assert "Not confirmed" in comment and site.commits[5][:7] not in comment + case["detail"]


def test_no_culprit_is_named_below_the_confidence(project, site):
    site.plant("false")
    project.recipe["search"] = {"reproduce_runs": 5}
    issue = site.github.open(site.report())

    case = site.run("--post")[issue]

    assert (case["status"], case["culprit"]) == ("no-answer", None)
    assert "Not reproduced" in site.github.said(issue)[0]


def test_second_pass_leaves_the_first_alone(project, site):
    issue = site.github.open(site.report(good=2, bad=3))
    hold = project.write("hold", "")
    first = project.start("triage", "--post", "--json")
    wait_for(lambda: project.lines("runs"))

    assert site.run("--post") == {} and site.last["busy"]

    hold.unlink()
    assert site.blamed(finish(first)["reports"][0]) == 3
    assert len(site.github.said(issue)) == 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_stopped_pass_goes_on_in_the_next(project, site, number):
    project.write("reports/first.md", site.report(good=2, bad=4))
    hold = project.write("hold", "")
    first = project.start("triage")
    wait_for(lambda: project.lines("runs"))
    first.send_signal(number)
    first.wait()
    hold.unlink()

    case = site.run()["first.md"]

    assert (case["session"], site.blamed(case)) == (1, 3)
    built = [build["candidate"]["openj9"] for build in events(project, "build")]
    assert len(built) == len(set(built))


def test_nightly_is_hunted_from_its_last_pass_to_its_first_test_failure(project, site):
    site.night(0, CRASH)
    assert "when that began" in site.run()["Nightly #1 jitTest_0"]["detail"]
    site.night(1, None)
    assert site.run() == {}
    site.nightly.add(Build("FAILURE", "cannot download the JDK", building=False))
    site.nightly.add(Build("ABORTED", building=False))
    site.night(4, PLANTED)
    site.night(6, PLANTED)

    assert site.blamed(site.run()["Nightly #5 jitTest_0"]) == 3
    assert f"{site.commits[1][:10]}..{site.commits[4][:10]}" in project.run("list").stdout


def test_failed_hunt_spares_the_others_and_restarts_with_a_mended_recipe(project, site):
    build = project.recipe["build"]["run"]
    project.recipe["build"]["run"] = f"test ! -e openj9/marks/openj9-5 && {build}"
    broken = site.github.open(site.report("crashTest", CRASH, good=4, bad=5))
    sound = site.github.open(site.report(bad=4))

    cases = site.run("--post", status=3)
    assert "does not build" in cases[broken]["detail"] and not site.github.said(broken)
    assert site.blamed(cases[sound]) == 3

    project.recipe["build"]["run"] = build
    cases = site.run()
    assert site.blamed(cases[broken]) == 5 and cases[sound]["session"] == 1


def test_report_supplies_the_target_and_jdk_that_the_recipe_needs(project, site):
    project.recipe["vars"] = {"jdk": "8"}
    project.recipe["test"]["needs"] = {"target": "the TKG target"}
    issue = site.github.open(site.report(good=2, bad=3))

    assert site.blamed(site.run("--post")[issue]) == 3
    assert "OJB_VAR_JDK=11" in Path(runs(project)[0]["log"]).read_text()
    assert "--target jitTest_0 --var jdk=11" in site.github.said(issue)[0]


def test_closed_issue_ends_its_hunt(project, site):
    issue = site.github.open(site.report())
    assert site.run("--budget", "1ms")[issue]["status"] == "unfinished"
    site.github.issues[issue]["state"] = "closed"
    assert site.run() == {}
    site.github.down = True

    assert site.run(status=3) == {}
    assert not project.lines("runs")


def test_names_stay_text_in_the_digest(project, site):
    project.write("reports/[a](b) <i>@team.md", "Hello")

    printed = project.run("triage").stdout

    assert "Passed over:\n  [a](b) <i>@team.md: " in printed
    assert r"- \[a\](b) `<i>@team.md`: " in (project.state / "digest.md").read_text()


def test_example_crontab_makes_a_pass_that_posts(project, site):
    issue = site.github.open(site.report(good=2, bad=3))
    project.write("ojbisect.env", f"GITHUB_TOKEN={github_stand_in.TOKEN}\n")
    entry = (SOURCE / "data/examples/triage.cron").read_text().splitlines()[-1]
    env = {**os.environ, **project.env, "GITHUB_TOKEN": "", "HOME": str(project.root),
           "PATH": f"{BINARY.parent}:{os.environ['PATH']}", "no_proxy": "127.0.0.1"}

    mail = subprocess.run(entry.split(None, 5)[5], shell=True, env=env, capture_output=True,
                          text=True)

    assert (mail.returncode, mail.stderr) == (0, "")
    assert mail.stdout.startswith("Found:") and site.github.said(issue)


def test_example_workflow_makes_a_pass_that_posts(project, site):
    site.github.login = APP
    issue = site.github.open(site.report(good=2, bad=3))
    workflow = yaml.safe_load((SOURCE / "data/examples/triage-workflow.yml").read_text())
    env = {**os.environ, **project.env, "OJBISECT_STATE": str(project.state),
           "GITHUB_STEP_SUMMARY": "summary.md", "no_proxy": "127.0.0.1",
           "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}

    for step in workflow["jobs"]["triage"]["steps"]:
        subprocess.run(step.get("run", ""), shell=True, env=env, cwd=project.root, check=True)

    assert "Found" in (project.root / "summary.md").read_text() and site.github.said(issue)


@pytest.mark.parametrize("missing, message", [("triage", "no source of reports"),
                                              ("build", "no build command"),
                                              ("token", "$GITHUB_TOKEN")])
def test_recipe_that_cannot_work_is_refused(project, site, missing, message):
    project.recipe.pop(missing, None)
    project.save()
    if missing == "token":
        del project.env["GITHUB_TOKEN"]

    assert message in project.run("triage", "--post", status=2).stderr
    assert not site.github.requests
