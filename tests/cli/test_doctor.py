"""`ojbisect doctor`."""
import pytest

from loopback import Loopback, Reply


def checks(project, status=0):
    result = project.json("doctor", status=status)
    assert result["ok"] == (status == 0)
    return {check["subject"]: f"{check['status']}: {check['text']}" for check in result["checks"]}


@pytest.fixture
def healthy(project):
    return project.repository("vm", 1).plant("false", storage={"cache": "1M", "min_free": "1M"})


def test_a_sound_recipe_passes_and_nothing_is_made(healthy):
    out = healthy.run("doctor").stdout
    assert healthy.commits["vm"][-1][:10] in out and out.endswith("No problem found.\n")
    assert "warning" not in out
    assert not healthy.state.exists() and not healthy.lines("builds")


def test_all_mistakes_are_named_at_once(healthy):
    healthy.recipe["components"].update(gone={"repo": "nowhere"}, vm={"repo": "vm", "ref": "mian"})
    healthy.recipe["build"]["inputs"] = ["lost.sh"]
    healthy.recipe["test"]["run"] = "if true; then"
    healthy.save()
    found = checks(healthy, status=2)
    for subject, word in [("gone", "nowhere"), ("vm", "mian"), ("build", "lost.sh"),
                          ("test.run", "yntax error")]:
        assert found[subject].startswith("problem") and word in found[subject]


def test_an_unreadable_recipe_is_a_finding(project):
    project.write("ojbisect.yaml", "tset: {}\n")
    assert "the nearest is 'test'" in checks(project, status=2)["recipe"]


def test_a_missing_build_is_a_problem_and_a_missing_test_is_not(healthy):
    del healthy.recipe["build"], healthy.recipe["test"]
    healthy.save()
    found = checks(healthy, status=2)
    assert found["build"].startswith("problem: no build command")
    assert found["test"].startswith("warning") and "--test" in found["test"]
    healthy.run("doctor", "--build", "true")


def test_urls_are_asked_but_not_cloned(healthy):
    url = (healthy.root / "vm").as_uri()
    healthy.recipe["components"] = {"vm": {"repo": url, "ref": "main"}, "far": {"repo": url + "x"}}
    healthy.save()
    found = checks(healthy, status=3)
    assert healthy.commits["vm"][-1][:10] in found["vm"]
    assert found["far"].startswith("problem: cannot reach")
    healthy.recipe["components"] = {"vm": {"repo": url, "ref": "mian"}}
    healthy.save()
    assert "no branch or tag 'mian'" in checks(healthy, status=2)["vm"]


def test_too_little_disk_and_a_damaged_database(healthy):
    healthy.recipe["storage"] = {"min_free": "100000T"}
    healthy.save()
    assert checks(healthy, status=3)["disk"].startswith("problem")
    database = healthy.write("state/ojbisect.db", "not a database, " * 100)
    assert "problem  state" in healthy.start("doctor").communicate()[0]
    assert database.read_text() == "not a database, " * 100


def test_a_slurm_that_refuses(healthy):
    healthy.write("bin/sbatch", "#!/bin/sh\necho 'invalid partition: big' >&2; exit 1\n").chmod(0o755)
    healthy.env["PATH"] = f"{healthy.root}/bin:/usr/bin:/bin"
    healthy.recipe["executor"] = {"test": {"kind": "slurm", "partition": "big"}}
    healthy.save()
    out = healthy.start("doctor").communicate()[0]
    assert "ok       executor.build" in out
    assert "problem  executor.test" in out and "invalid partition: big" in out


def test_tokens_are_tried_and_never_shown(healthy):
    with Loopback() as server:
        server.route("/repos/o/r", lambda request: {} if "good" in request.headers["authorization"]
                     else Reply({"message": "Bad credentials"}, status=401))
        server.route("/user", {"login": "bot"})
        server.route("/job/nightly/api/json", {"name": "nightly"})
        healthy.recipe["triage"] = {"github": {"api": server.url, "repo": "o/r"},
                                    "jenkins": {"url": server.url, "job": "nightly"}}
        healthy.save()
        healthy.env["GITHUB_TOKEN"] = "good-secret"
        found = checks(healthy)
        assert found["github"].endswith("the token of bot") and found["jenkins"].startswith("ok")
        healthy.env["GITHUB_TOKEN"] = "stale-secret"
        done = healthy.run("doctor", "--json", status=2)
        assert "401" in done.stdout and "secret" not in done.stdout + done.stderr
