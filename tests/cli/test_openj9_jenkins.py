"""The preset openj9-jenkins, against a stand-in for OpenJ9's jobs."""
import shlex
import signal
from itertools import count, takewhile

import pytest

import nightlies
from jenkins_stand_in import PLANTED, Jenkins
from loopback import Reply
from openj9_farm import (CLONE_FAILS, COMPILER_DIES, HANG, UPLOAD_FAILS, Artifactory, OpenJ9Farm,
                         Test)
from project import wait_for
from traces import events, files_with, finish, outcomes


def fails_from(merge, failure=PLANTED):
    return lambda marks, parameters: failure if f"openj9-{merge}" in marks else None


@pytest.fixture
def farm(project):
    with Jenkins() as jenkins, Artifactory() as store:
        made = OpenJ9Farm(project, jenkins, store)
        made.tests["jit_0"] = Test(fails_from(5))
        project.recipe["test"]["target"] = "jit"
        yield made


def at(farm, merge):
    return ",".join(f"{name}={sha}" for name, sha in farm.shas(merge).items())


def grind(farm, merge, runs=1, *more):
    farm.project.save()
    return farm.project.start("grind", "--at", at(farm, merge), "--runs", runs, "--json", *more)


def refusal(process):
    message = process.communicate(timeout=120)[1]
    assert process.returncode == 2, message
    return message


def hunt(farm, *more, good=0, bad=8, **options):
    farm.project.save()
    ranges = [word for name in ("openj9", "omr", "jcl")
              for word in (f"--{name}", f"{farm.shas(good)[name]}..{farm.shas(bad)[name]}")]
    return farm.project.json(*ranges, "--until", "commit", *more, **options)


def test_nightly_builds_are_used_before_anything_is_built(project, farm):
    for merge in 0, 2, 4, 6, 8:
        farm.nightly_build(merge)
    farm.mishaps = [UPLOAD_FAILS]
    farm.nightly_build(7)

    assert project.culprit(hunt(farm)) == "openj9-5"
    before_a_build = takewhile(lambda item: item.job is farm.grinder, farm.jenkins.items)
    assert {item.parameters["OPENJ9_SHA"] for item in before_a_build} >= \
        {farm.shas(merge)["openj9"] for merge in (4, 6, 8)}
    assert not {0, 2, 6, 8} & set(farm.built())
    for build in farm.grinder.builds:
        jdk, test_image = build.parameters["CUSTOMIZED_SDK_URL"].split()
        assert test_image == jdk.rpartition("/")[0] + "/test-images.tar.gz"
    assert {request.method for request in farm.store.requests} == {"HEAD"}


def test_grind_takes_a_nightly_build_too(project, farm):
    farm.nightly_build(2)
    finish(grind(farm, 2))

    assert outcomes(project) == ["pass"] and not farm.built()


def test_jdk_that_exists_only_here_is_built_again_for_the_grinder(project, farm):
    project.save()
    shas = farm.shas(5)
    project.run("builds", "import", nightlies.jdk(project.root / "jdk", version="17.0.11", **shas))

    assert project.culprit(hunt(farm, good=4, bad=5)) == "openj9-5" and 5 in farm.built()


def test_session_keeps_its_nightly_builds_with_a_revised_recipe(project, farm):
    farm.nightly_build(4)
    farm.nightly_build(5)
    hunt(farm, "--budget", "1ms", good=4, bad=5, status=None)

    resumed = project.json("resume", "--recipe", "ojbisect.yaml", "--budget", "1h")

    assert project.culprit(resumed) == "openj9-5" and not farm.built()


@pytest.mark.heavy
@pytest.mark.parametrize("job", ["nightly", "personal"])
def test_expired_archive_is_built_again(project, farm, job):
    if job == "nightly":
        farm.nightly_build(8)
    assert hunt(farm, good=7, status=1)["status"] == "not-in-range"
    before = farm.built().count(8)
    farm.store.expire(getattr(farm, job))

    assert project.culprit(hunt(farm, good=4)) == "openj9-5"
    assert farm.built().count(8) == before + 1
    assert "FAILURE" not in {build.result for build in farm.grinder.builds}


@pytest.mark.parametrize("job", ["nightly", "personal"])
def test_tests_that_run_here_get_the_test_image(project, farm, job):
    if job == "nightly":
        farm.nightly_build(4)
        farm.nightly_build(5)
    farm.store.private = True
    project.recipe["executor"]["test"] = {"kind": "local"}
    project.recipe["test"]["harness"] = "exit"
    project.recipe["test"]["run"] = """env
        grep -qx "$OJB_SHA_OPENJ9" "$OJB_EXTRA_TEST_IMAGE/openj9/libjvmtitest.so" || exit 127
        test ! -e "$OJB_PRODUCT/openj9-5" """
    project.save()
    refused = project.run("--openj9", f"{farm.shas(4)['openj9']}..main", status=2)
    assert "$ARTIFACTORY_TOKEN" in refused.stderr and "$JENKINS_TOKEN" not in refused.stderr
    project.env.update(ARTIFACTORY_URL=farm.store.url, ARTIFACTORY_USER="reader",
                       ARTIFACTORY_TOKEN="secret-for-artifactory")
    before = len(farm.built())

    assert project.culprit(hunt(farm, good=4, bad=5)) == "openj9-5"
    assert (len(farm.built()) == before) == (job == "nightly")
    assert not files_with(project, "secret-for-artifactory")


@pytest.mark.parametrize("mishaps, expected", [
    ([CLONE_FAILS, CLONE_FAILS, UPLOAD_FAILS], ["error", "error", "error", "built"]),
    ([("Compile", "curl: (6) Could not resolve host: example.org")] * 2, ["error", "error", "built"]),
    ([COMPILER_DIES], ["built"])], ids=["other stages", "network", "once"])
def test_infrastructure_failure_marks_no_commit_as_broken(project, farm, mishaps, expected):
    farm.mishaps = list(mishaps)
    finish(grind(farm, 2))

    assert [build["outcome"] for build in events(project, "build")] == expected


def test_commit_that_fails_to_compile_twice_is_worked_around(project, farm):
    farm.broken = lambda marks: "openj9-4" in marks and "openj9-5" not in marks

    assert hunt(farm, good=3, bad=5, status=1)["status"] == "ambiguous"
    assert farm.built().count(4) % 2 == 0 and 4 in farm.built()


def test_build_of_other_commits_is_refused(project, farm):
    farm.ignored = {"jcl"}
    old = project.commits["jcl"][0]
    project.save()

    message = refusal(project.start("grind", "--at", f"jcl={old},openj9=main,omr=main"))

    assert f"in place of {old[:10]}" in message and "On Windows and z/OS" in message
    assert not farm.grinder.builds

    project.recipe["components"]["jcl"] = None
    project.recipe["executor"]["build"] = {"parameters": {"OPENJDK_SHA": None}}
    project.recipe["executor"]["test"]["parameters"]["OPENJDK_SHA"] = None
    project.save()
    assert project.json("grind", "--at", "openj9=main,omr=main", "--runs", 1)["failures"] == 1


def test_grinder_that_tests_another_jdk_is_no_evidence(project, farm):
    other = farm.nightly_build(8)
    work = farm.grinder.work
    farm.grinder.work = lambda parameters: work({**parameters, "CUSTOMIZED_SDK_URL": other})

    assert f"tested openj9 {farm.shas(8)['openj9'][:10]} in place of" in refusal(grind(farm, 2))
    assert not {"pass", "fail"} & set(outcomes(project))


def test_moving_test_repository_must_reach_the_grinder(project, farm):
    project.repository("TKG", 4)
    project.recipe["components"]["TKG"] = {"repo": "TKG", "role": "test"}
    line = project.commits["TKG"]
    farm.tests["jit_0"] = Test(lambda marks, given: line.index(
        given["TKG_OWNER_BRANCH"].partition(":")[2]) >= 3 and PLANTED)
    arguments = "--TKG", f"{line[0]}..{line[4]}", "--until", "commit"
    project.save()
    assert "${OJB_SHA_TKG}" in project.run(*arguments, status=2).stderr

    project.recipe["executor"]["test"]["parameters"]["TKG_OWNER_BRANCH"] = "adoptium:${OJB_SHA_TKG}"
    project.save()
    assert project.culprit(project.json(*arguments)) == "TKG-3"

    farm.ignored = {"TKG"}
    assert "ran the tests of TKG" in project.run(*arguments, status=2).stderr


def test_pipeline_that_only_starts_builds_is_refused(project, farm):
    farm.personal.defaults["JOB_TYPE"] = ["pipeline"]

    assert "name one such as Build_JDK" in refusal(grind(farm, 2))


def test_ctrl_c_ends_a_grinder_that_catches_it(project, farm):
    project.recipe["executor"]["jobs"] = 1
    farm.grinder.hold = True
    process = grind(farm, 2, 6)
    wait_for(lambda: farm.grinder.running)
    process.send_signal(signal.SIGINT)

    assert process.wait(60) == 130
    [build] = farm.grinder.builds
    assert not build.building and build.signals == ["stop"] * 7


@pytest.mark.parametrize("may_cancel", [True, False])
def test_grinder_that_does_not_stop_is_killed_or_named(project, farm, may_cancel):
    farm.grinder.hold, farm.jenkins.may_cancel = True, may_cancel
    process = grind(farm, 2)
    wait_for(lambda: farm.grinder.running)
    farm.grinder.builds[0].catches = 1000
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=60)[1]

    if may_cancel:
        assert farm.grinder.builds[0].signals[-2:] == ["term", "kill"] and not farm.grinder.running
    else:
        assert "/job/Grinder/1/ is still running" in said and "Job/Cancel" in said


def test_test_that_a_stranger_interrupts_is_no_failure(project, farm):
    def interrupted(parameters):
        farm.grinder.work = work
        farm.tests["jit_0"] = Test(lambda marks, given: "Aborted by an administrator\nTerminated")
        build = work(parameters)
        farm.tests["jit_0"] = Test()
        return build

    work, farm.grinder.work = farm.grinder.work, interrupted
    finish(grind(farm, 2))

    assert outcomes(project) == ["error", "pass"]


def test_timeout_ends_a_test_that_hangs(project, farm):
    def hanging(parameters):
        build = work(parameters)
        build.console, build.shown = build.console.partition("Cancelling nested")[0], 1
        return build

    results = iter([None, HANG])
    farm.tests["jit_0"] = Test(lambda marks, given: next(results))
    work, farm.grinder.work, farm.grinder.hold = farm.grinder.work, hanging, True
    project.recipe["executor"]["jobs"] = 1
    project.recipe["test"]["timeout"] = "200ms"
    grind(farm, 2, 2).communicate(timeout=120)

    assert outcomes(project) == ["fail", "pass"]
    assert not farm.grinder.running


def test_build_that_jenkins_discards_keeps_its_finished_iterations(project, farm):
    project.recipe["executor"]["jobs"] = 1
    farm.grinder.hold = True
    process = grind(farm, 2, 12)
    wait_for(lambda: sum("progressiveText" in seen.path for seen in farm.jenkins.requests) > 1)
    with farm.jenkins.lock:
        farm.grinder.builds.clear()
        farm.grinder.hold = False
    finish(process)

    assert outcomes(project).count("pass") == 12
    assert int(farm.grinder.builds[0].parameters["ITERATIONS"]) < 12


def test_next_offers_several_candidates_and_spreads_a_long_grinder(project, farm):
    jdk = farm.nightly_build(8)
    project.recipe["test"].update(cost="1h", env={"BUILD_LIST": "functional/JIT_Test"})
    project.recipe["search"] = {"rate": "0.2"}
    project.save()
    project.run("start", "--openj9", f"{farm.shas(0)['openj9']}..main")
    form = project.json("next", "--no-checkout")["parameters"]["grinder"]
    assert form["CUSTOMIZED_SDK_URL"].startswith(jdk + " ")
    assert form["BUILD_LIST"] == "functional/JIT_Test"
    assert form["PARALLEL"] == "NodesByIterations" and int(form["ITERATIONS"]) <= 2

    build = farm.grinder.add(farm.grinder.work(farm.jenkins.complete(farm.grinder, form)))
    build.building = False
    project.run("record", "--log", f"{farm.jenkins.root}/job/Grinder/1/")
    entries = events(project, "entry")
    assert sum(entry["failures"] for entry in entries) == \
        int(form["ITERATIONS"]) * int(form["NUM_MACHINES"])

    offers = project.json("next", "--count", 3, "--machines", 1)["offers"]
    commits = [offer["candidate"]["openj9"] for offer in offers]
    assert len(set(commits)) == 3 and "PARALLEL" not in offers[0]["parameters"]["grinder"]
    assert "--at" in project.run("good", status=2).stderr
    assert f"good|bad|skip --at openj9={commits[2][:12]}" in project.run("next", "--count", 3).stdout
    project.run("good", "--at", f"openj9={min(commits, key=project.commits['openj9'].index)}")


def test_next_gives_the_grinder_the_options_and_settings(project, farm):
    project.recipe["test"]["settings"] = {"server": {"env": {"TEST_FLAG": "JITAAS"}}}
    project.save()
    project.run("start", "--openj9", f"{farm.shas(0)['openj9']}..main", "--option=-Xmx1g",
                "--setting", "count0", "--setting", "server")

    form = project.json("next", "--no-checkout")["parameters"]["grinder"]

    assert form["EXTRA_OPTIONS"] == "-XX:+MergeCompilerOptions -Xmx1g -Xjit:count=0"
    assert form["TEST_FLAG"] == "JITAAS"


def test_report_chooses_the_build_job_and_shapes_the_grinder(project, farm):
    farm.tests["load_0"] = Test(
        lambda marks, given: given["TEST_FLAG"] == "JITAAS" and fails_from(5)(marks, given),
        "system")
    good, bad = (farm.night(merge, "system", lists=2, TEST_FLAG="JITAAS") for merge in (4, 5))
    del project.recipe["test"]["target"]
    project.recipe["vars"] = {"jdk": "8", "platform": "s390x_linux"}
    project.save()
    url = f"{farm.jenkins.root}/job/{farm.test_job('system').name}"

    result = project.json("--good-report", f"{url}/{good.number}/", "--bad-report",
                          f"{url}/{bad.number}/", "--until", "commit")

    assert project.culprit(result) == "openj9-5"
    assert {(build.parameters["BUILD_LIST"], build.parameters["TARGET"])
            for build in farm.grinder.builds} == {("system", "load_0")}
    pasted = next(line for line in project.run("report").stdout.splitlines() if " grind " in line)
    assert project.json(*shlex.split(pasted.partition("ojbisect")[2]))["passes"] == 0


@pytest.mark.parametrize("target", ["disabled.jit", "sanity.functional"])
def test_target_need_not_be_the_name_that_tkg_prints(project, farm, target):
    project.recipe["executor"]["jobs"] = 1
    finish(grind(farm, 5, 3, "--target", target))

    assert outcomes(project) == ["fail"] * 3


def test_each_grinder_gets_enough_runs_to_be_worth_its_setup(project, farm):
    project.recipe["executor"]["jobs"] = 1

    assert project.culprit(hunt(farm, good=3, bad=6)) == "openj9-5"
    # The setup takes ten minutes, and a run two.
    assert min(int(build.parameters["ITERATIONS"]) for build in farm.grinder.builds[1:]) == 5


def test_server_that_hides_its_files_causes_no_endless_builds(project, farm):
    farm.store.route("/artifactory/.*", Reply(status=404))

    assert project.culprit(hunt(farm, good=4, bad=5)) == "openj9-5"
    assert sorted(farm.built()) == [4, 5]


def test_options_join_those_of_the_test(project, farm):
    project.recipe["test"]["env"] = {"EXTRA_OPTIONS": "-Xmx1g", "TEST_FLAG": "AOT"}
    finish(grind(farm, 2, 1, "--option=-Xjit:count=0"))

    [build] = farm.grinder.builds
    assert build.parameters["EXTRA_OPTIONS"] == "-Xmx1g -XX:+MergeCompilerOptions -Xjit:count=0"
    assert (build.parameters["TEST_FLAG"], build.parameters["JVM_OPTIONS"]) == ("AOT", "")
    assert "-Xjit" not in str(farm.personal.builds[0].parameters)
    assert "a shell would change it" in refusal(grind(farm, 2, 1, "--option=-Dx=$(id)"))


def test_grinder_that_drops_the_options_is_no_evidence(project, farm):
    project.recipe["test"]["env"] = {"JVM_OPTIONS": "-Xint"}

    assert "without the option '-Xmn2m'" in refusal(grind(farm, 2, 1, "--option=-Xmn2m"))
    assert not {"pass", "fail"} & set(outcomes(project))


@pytest.mark.heavy
def test_setting_that_provokes_the_failure_is_found_and_kept(project, farm):
    bad_runs = count(1)
    farm.tests["jit_0"] = Test(lambda marks, given: "openj9-5" in marks and (
        "-Xjit:count=0" in given["EXTRA_OPTIONS"] or next(bad_runs) % 7 == 0) and PLANTED)

    result = hunt(farm, "--until", "confirm", good=3, bad=6)

    assert (project.culprit(result), result["settings"]) == ("openj9-5", ["count0"])
    assert result["confirmed"]
    # At the end, the answer is checked without the setting.
    assert {build.parameters["EXTRA_OPTIONS"] for build in farm.grinder.builds
            if build.parameters["OPENJ9_SHA"] == farm.shas(5)["openj9"]} == \
        {"-XX:+MergeCompilerOptions -Xjit:count=0", ""}


def test_head_jdk_has_its_own_build_job_and_repository(project, farm):
    farm.jenkins.jobs[farm.personal.name.replace("JDK17", "JDKnext")] = farm.personal
    work = farm.grinder.work
    farm.grinder.work = lambda parameters: work({**parameters, "JDK_VERSION": "17"})
    project.recipe["executor"]["test"]["parameters"]["JDK_REPO"] = "jdk${OJB_VAR_JCL_SUFFIX}.git"
    finish(grind(farm, 2, 1, "--var", "jdk=next"))

    [build] = farm.grinder.builds
    assert build.parameters["JDK_VERSION"] == "next"
    assert build.parameters["JDK_REPO"] == "jdk.git"


def test_trial_compares_two_builds_of_one_job(project, farm):
    for merge in range(3, 7):
        farm.nightly_build(merge)

    result = hunt(farm, "--until", "confirm", good=3, bad=6)

    assert project.culprit(result) == "openj9-5" and result["confirmed"]
    assert sorted(farm.built()) == [4, 5]
    tried = [build.parameters["CUSTOMIZED_SDK_URL"] for build in farm.grinder.builds]
    proof = result["culprit"]["proof"]
    assert sum(farm.personal.name in urls for urls in tried) >= sum(
        proof[side]["passes"] + proof[side]["failures"] for side in ("passing", "failing")) > 0


@pytest.mark.heavy
def test_difference_between_the_two_build_jobs_blames_no_commit(project, farm):
    farm.tests["jit_0"] = Test(
        lambda marks, given: farm.personal.name in given["CUSTOMIZED_SDK_URL"] and PLANTED)
    farm.nightly_build(3)
    farm.nightly_build(4)

    result = hunt(farm, "--until", "confirm", good=3, bad=5, status=1)

    assert (result["status"], result["culprit"]) == ("not-in-range", None)


def test_platform_of_the_report_reaches_the_priors_and_next(project, farm):
    project.recipe = {"components": {"openj9": {"repo": "openj9", "only_on": {
        "ppc*": [f"marks/openj9-{n}*" for n in range(1, 8)],
        "s390*": ["marks/openj9-8*"]}}}}
    project.save()
    leaders = {}
    for platform in "s390x_linux", "ppc64_aix":
        project.write("report.md", f"Test_openjdk17_j9_sanity.functional_{platform}_Nightly\n"
                                   f"{PLANTED}\njit_0_FAILED\n")
        project.run("start", "--openj9", f"{farm.shas(0)['openj9']}..main", "--report", "report.md")
        task = project.json("next", "--no-checkout")
        assert task["parameters"]["grinder"]["PLATFORM"] == platform
        leaders[platform] = task["suspects"][0]["commit"]

    assert leaders["s390x_linux"] == farm.shas(8)["openj9"] != leaders["ppc64_aix"]
