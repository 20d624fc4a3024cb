"""OpenJ9's jobs on the stand-in for Jenkins, with an Artifactory beside it.

Names, parameters, stages and files follow buildenv/jenkins in the repositories of OpenJ9 and
aqa-tests, and TKG's resultsSum.pl. A JDK is the set of marks of its commits: see project.py.
"""
import base64
import io
import tarfile
from urllib.parse import urlencode

from jenkins_stand_in import STAMP, Build
from loopback import Loopback, Reply
from project import git

PLATFORM, JDK = "x86-64_linux", "17"
COMPONENTS = {"jcl": "OPENJDK", "openj9": "OPENJ9", "omr": "OMR"}
HANG = object()  # what a test does in place of printing a failure
HOUR = 3_600_000  # in milliseconds
EPOCH = 1_715_000_000_000
RULE = "=" * 47
STORE_LOGIN = "Basic " + base64.b64encode(b"reader:secret-for-artifactory").decode()
CLONE_FAILS = ("Get Source", "fatal: unable to access 'https://example.org/openj9.git/': 502")
UPLOAD_FAILS = ("Archive", "java.io.IOException: Failed to deploy file. Status code: 503")
COMPILER_DIES = ("Compile", "make[3]: *** [j9vm.o] Segmentation fault")

BUILD_PARAMETERS = {
    **{f"{name}_{part}": "" for name in COMPONENTS.values() for part in ("REPO", "BRANCH", "SHA")},
    "BUILD_IDENTIFIER": "", "PERSONAL_BUILD": "", "NODE": "", "EXTRA_CONFIGURE_OPTIONS": "",
    "EXTRA_MAKE_OPTIONS": "", "ARCHIVE_JAVADOC": False, "JOB_TYPE": ["build"]}
TEST_PARAMETERS = {
    "ADOPTOPENJDK_REPO": "", "ADOPTOPENJDK_BRANCH": "master", "OPENJ9_REPO": "",
    "OPENJ9_BRANCH": "master", "OPENJ9_SHA": "", "JDK_REPO": "", "JDK_BRANCH": "",
    "OPENJDK_SHA": "", "TKG_OWNER_BRANCH": "adoptium:master", "PLATFORM": PLATFORM, "LABEL": "",
    "LABEL_ADDITION": "", "SDK_RESOURCE": "upstream", "JDK_VERSION": "8", "JDK_IMPL": "hotspot",
    "CUSTOMIZED_SDK_URL": "", "CUSTOMIZED_SDK_URL_CREDENTIAL_ID": "", "BUILD_LIST": "openjdk",
    "DYNAMIC_COMPILE": False, "TARGET": "", "CUSTOM_TARGET": "",
    "TEST_FLAG": ["", "JITAAS", "AOT", "FIPS140_2"], "EXTRA_OPTIONS": "", "JVM_OPTIONS": "",
    "ITERATIONS": "1", "TIME_LIMIT": "10", "PARALLEL": ["None", "Dynamic", "NodesByIterations"],
    "NUM_MACHINES": "", "USE_TESTENV_PROPERTIES": False, "RERUN_ITERATIONS": "0"}


def stamped(lines):
    """The pipeline's own lines have no timestamp."""
    return "".join(f"{'' if line.startswith('[Pipeline]') else STAMP}{line}\n"
                   for text in lines for line in text.splitlines())


def stage(name):
    return f"[Pipeline] stage\n[Pipeline] {{ ({name})"


def jtreg(failed, count=40):
    """What a target of jtreg prints if any test fails. It is silent about those that pass."""
    return failed and "".join(
        f"{'-' * 50}\nTEST: {name}\nTEST JDK: /home/jenkins/jdk\n\nSTDERR:\n{exception}\n\n"
        f"TEST RESULT: Failed. Execution failed: `main' threw exception: {exception}\n"
        for name, exception in failed.items()
    ) + f"{'-' * 50}\nTest results: passed: {count - len(failed)}; failed: {len(failed)}"


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(text.encode()), 0o755
            tar.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def banner(shas):
    return (f'openjdk version "{JDK}.0.11-internal" 2024-04-16\n'
            f"Eclipse OpenJ9 VM (build master-{shas['openj9'][:11]}, JRE {JDK} Linux amd64-64-Bit "
            f"Compressed References 20240508_7 (JIT enabled, AOT enabled)\n"
            f"OpenJ9   - {shas['openj9'][:11]}\nOMR      - {shas['omr'][:11]}\n"
            f"JCL      - {shas['jcl'][:11]} based on jdk-{JDK}.0.11+9)")


def release(shas):
    return (f'IMPLEMENTOR="Eclipse OpenJ9"\nJAVA_VERSION="{JDK}.0.11"\nOS_ARCH="x86_64"\n'
            f'OS_NAME="Linux"\nSOURCE="OpenJDK:{shas["jcl"][:11]} OpenJ9:{shas["openj9"][:11]} '
            f'OMR:{shas["omr"][:11]}"')


class Artifactory(Loopback):
    def __init__(self):
        super().__init__()
        self.files = {}  # by URL
        self.private = False
        self.route("/artifactory/.*", self._get, method="GET")

    def _get(self, request):
        if self.private and request.headers.get("authorization") != STORE_LOGIN:
            return Reply({"errors": [{"status": 401}]}, status=401)
        return self.files.get(self.url + request.path, Reply(status=404))

    def expire(self, job):
        self.files = {url: data for url, data in self.files.items() if f"/{job.name}/" not in url}


class Test:
    """`outcome` goes from the marks of a JDK and the job's parameters to None, HANG or a failure."""
    __test__ = False

    def __init__(self, outcome=lambda marks, parameters: None, group="functional"):
        self.outcome, self.group = outcome, group


class OpenJ9Farm:
    def __init__(self, project, jenkins, store, merges=8):
        self.project, self.jenkins, self.store = project, jenkins, store
        project.repository("jcl", 1).repository("omr", 1).repository("openj9", merges)
        project.env.update(jenkins.env)
        self.tests = {}  # by name, with the number of the variation
        self.broken = lambda marks: False
        self.mishaps = []  # of the next builds: the stage that fails, and what it prints
        self.ignored = set()  # components whose SHA the build job does not heed
        self.jdks = {}  # URL: SHAs
        self.trees = {}  # SHA: marks
        self.personal, self.nightly = self._build_job("Personal"), self._build_job("Nightly")
        self.grinder = jenkins.job("Grinder", TEST_PARAMETERS, self._grind)
        project.recipe = {
            "extends": "openj9-jenkins", "vars": {"jdk": JDK},
            "components": {name: {"repo": name, "ref": "main", "web": None} for name in COMPONENTS},
            "executor": {"url": jenkins.root, "poll": "5ms", "jobs": 2,
                         "test": {"parameters": {"JDK_REPO": str(project.root / "jcl")}}},
            "build": {"cost": "20m"}, "test": {"cost": "2m"}}
        project.save()

    def shas(self, merge):
        """The commits of a night on which OpenJ9 was at that merge."""
        return {**{name: self.project.commits[name][-1] for name in COMPONENTS},
                "openj9": self.project.commits["openj9"][merge]}

    def marks(self, shas):
        for name, sha in shas.items():
            if sha not in self.trees:
                self.trees[sha] = git(self.project.root / name, "ls-tree", "--name-only",
                                      f"{sha}:marks").split()
        return {mark for sha in shas.values() for mark in self.trees[sha]}

    def built(self):
        """The merges of OpenJ9 that were asked of the personal build job."""
        line = self.project.commits["openj9"]
        asked = [build.parameters["OPENJ9_SHA"] for build in self.personal.builds]
        return [line.index(sha) for sha in asked if sha in line]

    def _build_job(self, identifier):
        job = self.jenkins.job(f"Build_JDK{JDK}_{PLATFORM}_{identifier}",
                               {**BUILD_PARAMETERS, "SDK_VERSION": [JDK], "PLATFORM": [PLATFORM]})
        job.work = lambda parameters: self._build(job, parameters)
        return job

    def _build(self, job, parameters):
        shas = {name: (name not in self.ignored and parameters[f"{prefix}_SHA"])
                or self.project.commits[name][-1] for name, prefix in COMPONENTS.items()}
        boot = banner(dict.fromkeys(COMPONENTS, "0123456789a"))
        failing, message = self.mishaps.pop(0) if self.mishaps else (None, "")
        if not failing and self.broken(self.marks(shas)):
            failing, message = "Compile", "vm.c:7: error: expected ';'\nmake: *** [all] Error 2"
        lines = ["[Pipeline] Start of Pipeline"]
        description = f"<a href={self.jenkins.root}/computer/builder1>builder1</a>"
        for name, output in [("Queue", "Running on builder1 in /home/jenkins/workspace/Build"),
                             ("Setup", ""), ("Get Source", "+ bash get_source.sh"),
                             ("Compile", f"checking Boot JDK version... {boot}"),
                             ("Java Version", f"+ jdk/bin/java -Xjit -version\n{banner(shas)}"),
                             ("Archive", "")]:
            lines += [stage(name), message if name == failing else output]
            if name == failing:
                return Build("FAILURE", stamped([*lines, "Finished: FAILURE"]), {}, description)
        folder = f"{self.store.url}/artifactory/ci-openj9/{job.name}/{job.made + 1}/"
        jdk = {"jdk/release": release(shas), "jdk/bin/java": "#!/bin/sh\n",
               **{f"jdk/{mark}": "" for mark in self.marks(shas)}}
        files = {f"OpenJ9-JDK{JDK}-{PLATFORM}-20240508-0812.tar.gz": jdk,
                 "test-images.tar.gz": {"test-images/openj9/libjvmtitest.so": shas["openj9"]},
                 "debug-image.tar.gz": {"debug-image/libj9vm.debuginfo": ""}}
        for name, content in files.items():
            self.store.files[folder + name] = archive(content)
            description += f"<br><a href={folder}{name}>{name}</a>"
        self.jdks[folder + next(iter(files))] = shas
        return Build("SUCCESS", stamped([*lines, "Finished: SUCCESS"]), {}, description)

    def nightly_build(self, merge):
        """Returns the URL of the JDK."""
        parameters = {f"{COMPONENTS[name]}_SHA": sha for name, sha in self.shas(merge).items()}
        build = self.nightly.add(self._build(self.nightly, parameters))
        build.parameters, build.building = parameters, False
        return list(self.jdks)[-1] if build.result == "SUCCESS" else None

    def _setup(self, parameters, shas, host):
        link = urlencode({**parameters, "PARALLEL": "None"}).replace("&", "&amp;")
        return ["[Pipeline] Start of Pipeline", f"Running on {host} in /home/jenkins/workspace/Test",
                "Timeout set to expire in 10 hr", stage("Setup"), "=JAVA VERSION OUTPUT BEGIN=",
                banner(shas), "=JAVA VERSION OUTPUT END=", "=RELEASE INFO BEGIN=", release(shas),
                "=RELEASE INFO END=",
                f"Rerun in Grinder: {self.jenkins.root}/job/Grinder/parambuild/?{link}"]

    def _sources(self, parameters):
        """What TKG's getSHAs.sh prints. The pipeline's own repository is always at its tip."""
        lines = []
        for name in "aqa-tests", "TKG":
            line = self.project.commits.get(name, ["f" * 40])
            asked = parameters["TKG_OWNER_BRANCH"].partition(":")[2]
            lines += [RULE + "=", f"repo dir: /home/jenkins/workspace/Test/{name}", "git repo: ",
                      f"  Fetch URL: https://example.org/adoptium/{name}.git", "sha:",
                      asked if name == "TKG" and asked in line and name not in self.ignored
                      else line[-1]]
        return lines

    def _run(self, name, parameters, shas, names, host="tester1"):
        """A build of a test job that runs these tests itself."""
        build = Build(timestamp=EPOCH)
        sources = self._sources(parameters)
        lines = [*self._setup(parameters, shas, host), stage("Build"), *sources, stage("Test")]
        iterations, clock = int(parameters["ITERATIONS"]), EPOCH + HOUR // 6
        build.catches = iterations
        for iteration in range(1, iterations + 1):
            lines.append(f"ITERATION: {iteration}/{iterations}")
            tap, failed = [], 0
            for number, test in enumerate(names, 1):
                failure = self.tests[test].outcome(self.marks(shas), parameters)
                start = [RULE, f"{test} Start Time: Wed May  8 2024 Epoch Time (ms): {clock}",
                         "variation: NoOptions",
                         f"JVM_OPTIONS: {parameters['JVM_OPTIONS'] or parameters['EXTRA_OPTIONS']}"]
                lines += [RULE, f"Running test {test} ...", *start]
                if failure is HANG:
                    build.result, build.duration = "ABORTED", HOUR * int(parameters["TIME_LIMIT"])
                    build.console = stamped([
                        *lines, "Cancelling nested steps due to timeout",
                        "Sending interrupt signal to process", "make: *** [settings.mk] Terminated",
                        stage("Post"), "Timeout has been exceeded", "Finished: ABORTED"])
                    return build
                in_jtreg = self.tests[test].group == "openjdk"
                well = "Test results: passed: 40" if in_jtreg else "all is well"
                output = [*(failure or well).splitlines(), "-" * 35,
                          f"{test}_{'FAILED' if failure else 'PASSED'}"]
                clock += 120_000
                lines += [*output, f"{test} Finish Time: Wed May  8 2024 Epoch Time (ms): {clock}"]
                failed += bool(failure)
                tap += [f"{'not ' * bool(failure)}ok {number} - {test}", "  ---"]
                if failure:
                    cases = [line for line in output if line.startswith(("TEST: ", "Test results"))]
                    shown = ["Failed test cases: ", *cases] if in_jtreg and cases else start + output
                    tap += ["    output:", "      |", *(" " * 8 + line for line in shown)]
                tap += ["    duration_ms: 120000", "  ..."]
            total = (f"TOTAL: {len(names)}   EXECUTED: {len(names)}   PASSED: {len(names) - failed}"
                     f"   FAILED: {failed}   DISABLED: 0   SKIPPED: 0")
            lines += ["TEST TARGETS SUMMARY", total]
            head = ["AQACert.log content: ", *f"DETECTED_JAVA_VERSION={banner(shas)}".splitlines(),
                    *f"DETECTED_RELEASE_INFO={release(shas)}".splitlines(), f"Hostname: {host}",
                    "SHAs.txt content: ", *sources, f"TEST TARGETS RESULTS SUMMARY: {total}"]
            build.artifacts[f"aqa-tests/TKG/output_{clock}/{name}.tap"] = "\n".join(
                [*(f"# {line}" for line in head), f"1..{len(names) + 1}", *tap,
                 f"ok {len(names) + 1} - elsewhere_0 # skip", "  ---", ""]).encode()
            if failed or not names:
                build.result = "UNSTABLE" if names else "FAILURE"
        build.duration = clock - EPOCH
        build.console = stamped([*lines, stage("Post"), f"Finished: {build.result}"])
        return build

    def _parent(self, name, parameters, shas, lists):
        """A build that leaves the tests to its children, and archives their TAP files."""
        parent, lines = Build(timestamp=EPOCH), self._setup(parameters, shas, "master1")
        for suffix, names in lists.items():
            job = self.jenkins.jobs.get(name + suffix) or self.jenkins.job(name + suffix)
            child = job.add(self._run(job.name, parameters, shas, names, f"tester{suffix[-1]}"))
            child.building, child.parameters = False, parameters
            lines += [f"Starting building: {job.name} #{child.number}",
                      f"{job.name} #{child.number} completed with status {child.result}"]
            parent.artifacts.update({f"{job.name}/{child.number}/{path}": tap
                                     for path, tap in child.artifacts.items()})
            parent.result = max(parent.result, child.result,
                                key=["SUCCESS", "UNSTABLE", "FAILURE", "ABORTED"].index)
        parent.console = stamped([*lines, f"Finished: {parent.result}"])
        return parent

    def _grind(self, parameters):
        urls = parameters["CUSTOMIZED_SDK_URL"].split()
        wanted = {"SDK_RESOURCE": "customized", "JDK_VERSION": JDK, "JDK_IMPL": "openj9",
                  "PLATFORM": PLATFORM, "ADOPTOPENJDK_BRANCH": "master"}
        if not wanted.items() <= parameters.items() or not urls or set(urls) - set(self.store.files):
            return Build("FAILURE", stamped([stage("Setup"), "curl error code: 22"]))
        target = parameters["TARGET"].removeprefix("disabled.")
        names = [name for name, test in self.tests.items()
                 if target in (name, name[:-2], f"sanity.{test.group}")
                 and test.group in parameters["BUILD_LIST"]]
        if parameters["PARALLEL"] != "NodesByIterations":
            return self._run("Grinder", parameters, self.jdks[urls[0]], names)
        machines = range(min(int(parameters["NUM_MACHINES"]), 20))
        return self._parent("Grinder", parameters, self.jdks[urls[0]],
                            {f"_iteration_{number}": names for number in machines})

    def test_job(self, group="functional"):
        name = f"Test_openjdk{JDK}_j9_sanity.{group}_{PLATFORM}_Nightly"
        return self.jenkins.jobs.get(name) or self.jenkins.job(name, TEST_PARAMETERS)

    def night(self, merge, group="functional", lists=2, **given):
        """Builds a JDK and tests it. The tests are dealt to the children anew each night."""
        job = self.test_job(group)
        parameters = {
            **self.jenkins.complete(job, {}), "CUSTOMIZED_SDK_URL": self.nightly_build(merge),
            "SDK_RESOURCE": "customized", "JDK_VERSION": JDK, "JDK_IMPL": "openj9",
            "BUILD_LIST": group, "TARGET": f"sanity.{group}", "PARALLEL": "Dynamic", **given}
        names = [name for name, test in self.tests.items() if test.group == group]
        dealt = {f"_testList_{(number + job.made) % lists}": names[number::lists]
                 for number in range(lists)}
        build = job.add(self._parent(job.name, parameters, self.shas(merge), dealt) if lists > 1
                        else self._run(job.name, parameters, self.shas(merge), names))
        build.building, build.parameters = False, parameters
        return build
