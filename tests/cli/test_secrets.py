"""The values of secret variables reach neither the database nor any output."""
import re
import subprocess

import pytest

SECRET = 'Made"Up-20240507-Secret'
FAIL = 'if has vm-2; then echo "java.lang.RuntimeException: no login with $%s"; exit 1; fi'


def everything(project):
    texts = [project.run("report", "--format", form).stdout
             for form in ("text", "markdown", "html", "json")]
    texts += [project.run(command, *json).stdout
              for command in ("status", "log", "list") for json in ([], ["--json"])]
    files = [*project.state.glob("ojbisect.db*"), project.state / "sessions/1/report.html"]
    return "".join(texts + [path.read_text(errors="replace") for path in files])


def assert_hidden(project, done):
    project.env = {}
    text = done.stdout + done.stderr + everything(project)
    assert "no login with [secret:" in text and not re.search("Made|Up-", text)


@pytest.mark.parametrize("name", ["NEXUS_TOKEN", "db_password", "SIGNING_KEY"])
def test_a_secret_of_the_environment_that_the_test_prints(project, name):
    project.repository("vm", 2).plant("false", before=FAIL % name)
    project.env[name] = SECRET
    assert_hidden(project, project.run(*project.ranges(), "--until", "commit"))


def test_a_secret_in_the_recipe_is_read_from_its_file_again(project):
    project.repository("vm", 2).plant(
        "false", before='echo "$API_KEY" >>"$OJB_RECIPE_DIR/seen"\n' + FAIL % "API_KEY",
        test={"env": {"API_KEY": SECRET}})
    project.run("start", *project.ranges())
    done = project.run("resume", "--until", "commit")
    assert set(project.lines("seen")) == {SECRET} and "changed" not in done.stderr
    assert_hidden(project, done)


def test_a_secret_in_a_var_has_to_be_given_again(project):
    project.repository("vm", 2).plant("false", before=FAIL % "OJB_VAR_LOGIN_TOKEN")
    project.run("start", *project.ranges(), "--var", f"login_token={SECRET}")
    assert "vars.login_token" in project.run("resume", status=2).stderr
    assert_hidden(project, project.run("resume", "--until", "commit",
                                       "--var", f"login_token={SECRET}"))


def test_a_suggested_command_takes_its_secret_from_the_variable(project):
    project.repository("vm", 2).plant("false")
    project.env["MY_TOKEN"] = "abc123def456"
    project.hunt("--test", 'test -e "$OJB_PRODUCT/vm-2" && exit 1; echo abc123def456')
    command = re.search("ojbisect grind .*", project.run("report").stdout)[0]
    words = subprocess.run(f"ojbisect() {{ echo \"$@\"; }}; {command}", shell=True, text=True,
                           env=project.env, capture_output=True).stdout
    assert "abc123" not in command and "echo abc123def456" in words
    del project.env["MY_TOKEN"]
    assert "$MY_TOKEN" in project.run("resume", status=2).stderr


def test_harmless_variables_are_shown(project):
    project.env = {"OPT_PASS": "localValuePropagation", "TOKEN_FILE": "tokens-1.txt"}
    project.repository("vm", 2).plant("false", before=FAIL % "OPT_PASS $TOKEN_FILE")
    assert "localValuePropagation tokens-1.txt" in project.hunt()["failure"][0]


def test_a_later_process_that_does_not_know_a_secret_cannot_quote_it(project):
    project.repository("vm", 2).plant("false", before="printf '\\0'\n" + FAIL % "NEXUS_TOKEN")
    project.env["NEXUS_TOKEN"] = SECRET
    project.hunt()
    project.env = {}
    assert_hidden(project, project.run("resume"))
    assert not any(b"Made" in log.read_bytes() for log in project.state.rglob("output.log"))


def test_our_tokens_reach_no_command_under_their_usual_names(project):
    names = ["GH_TOKEN", "GH_ENTERPRISE_TOKEN", "INPUT_GITHUB_TOKEN", "JENKINS_API_TOKEN",
             "JENKINS_AUTH", "ARTIFACTORY_API_KEY"]
    project.env = {name: f"made-up-{number}" for number, name in enumerate(names)}
    record = 'env >>"$OJB_RECIPE_DIR/seen"'
    project.repository("vm", 2).plant("has vm-2", before=record, broken="! " + record).hunt()
    assert project.lines("seen") and not any("made-up" in line for line in project.lines("seen"))


@pytest.mark.parametrize("name", ["DEPLOY_KEY", "DB_PASS"])
def test_a_secret_needs_no_digit(project, name):
    project.repository("vm", 2).plant("false", before=FAIL % name)
    project.env[name] = "MadeUpAndOnlyLetters"
    assert_hidden(project, project.run(*project.ranges(), "--until", "commit"))
