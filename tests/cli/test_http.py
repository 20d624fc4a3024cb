"""Reports from GitHub and Jenkins, which loopback servers stand in for."""
import base64
import ssl
import subprocess
import time

import pytest

from loopback import Loopback, Reply

ISSUE = "/repos/o/r/issues/7"
COMPARE = "https://github.com/eclipse/openj9/compare/"
LOG = "Started by timer\nOpenJ9   - bbbb222\nRunning test Some_0 ...\nSome_0_FAILED\n"
NOW = {"Retry-After": "0"}


def issue():
    return {"number": 7, "title": "Some_0 crash", "body": COMPARE + "aaaa000...bbbb222"}


@pytest.fixture
def server(project):
    with Loopback() as made:
        made.route(ISSUE, issue())
        made.route(ISSUE + "/comments", [])
        made.issue = made.url + "/o/r/issues/7"
        project.env.update(GITHUB_API_URL=made.url, GITHUB_TOKEN="s3cret", JENKINS_URL=None)
        yield made


@pytest.fixture
def stranger():
    with Loopback() as made:
        yield made


def credentials(server):
    return {request.headers.get("authorization") for request in server.requests}


def test_all_pages_of_comments_are_read(project, server):
    comments = [{"body": "Looking."}] * 4 + [{"body": f"Narrowed: {COMPARE}aaaa111...bbbb222"}]
    server.paged(ISSUE + "/comments", comments, 2)
    found = project.json("parse", server.issue + "#issuecomment-1")
    assert found["ranges"]["openj9"] == {"good": "aaaa111", "bad": "bbbb222"}
    assert found["evidence"]["ranges.openj9.good"]["source"] == "comment 5"
    assert len(server.requests) == 4 and credentials(server) == {"Bearer s3cret"}


def test_pages_in_a_circle_end(project, server):
    server.route(ISSUE + "/comments", Reply([], headers={"Link": '<comments>; rel="next"'}))
    assert "list too long" in project.run("parse", server.issue, status=2).stderr


@pytest.mark.parametrize("refusal", [
    Reply(status=429, headers=NOW), Reply(status=403, headers=NOW), Reply(status=503, headers=NOW),
    Reply(status=403, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}),
    Reply(issue(), cut=10)])
def test_limits_and_outages_are_waited_out(project, server, refusal):
    server.route(ISSUE, refusal, issue())
    done = project.run("parse", server.issue)
    assert "aaaa000..bbbb222" in done.stdout and "waiting" in done.stderr


def test_a_long_limit_is_reported_and_not_waited_for(project, server):
    server.route(ISSUE, Reply(status=403, headers={
        "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": int(time.time()) + 3000}))
    project.env["GITHUB_TOKEN"] = None
    err = project.run("parse", server.issue, status=3).stderr
    assert "rate limit" in err and "set a token" in err and len(server.requests) == 1


def test_retries_end(project, server):
    server.route(ISSUE, Reply(status=429, headers=NOW))
    assert "rate limit" in project.run("parse", server.issue, status=3).stderr
    assert len(server.requests) == 4


@pytest.mark.parametrize("status", [401, 403, 404, 410])
def test_a_refusal_is_final_and_hides_the_token(project, server, status):
    server.route(ISSUE, Reply({"message": "no use: s3cret"}, status=status))
    err = project.run("parse", server.issue, status=2).stderr
    assert f"HTTP {status}" in err and "no use: ***" in err and len(server.requests) == 1


def test_a_moved_issue_is_followed(project, server):
    server.route(ISSUE, Reply(status=301, headers={"Location": "/repositories/1/issues/9"}))
    server.route("/repositories/1/issues/9", issue())
    server.route("/repositories/1/issues/9/comments", [{"body": "Failed 1/8."}])
    assert project.json("parse", server.issue)["rate"] == {"failures": 1, "runs": 8}
    assert credentials(server) == {"Bearer s3cret"}


@pytest.mark.parametrize("way", ["redirect", "next page", "address"])
def test_the_token_goes_only_to_its_own_origin(project, server, stranger, way):
    stranger.route(".*/7", issue())
    stranger.route(".*/comments", [])
    if way == "redirect":
        server.route(ISSUE, Reply(status=302, headers={"Location": stranger.url + ISSUE}))
    server.route(ISSUE + "/comments",
                 Reply([], headers={"Link": f'<{stranger.url}/comments>; rel="next"'}))
    project.run("parse", stranger.url + "/o/r/issues/7" if way == "address" else server.issue)
    assert credentials(stranger) == {None}


def test_redirects_lead_neither_in_circles_nor_to_files(project, server):
    server.route("/loop", Reply(status=302, headers={"Location": "/loop"}))
    server.route("/file", Reply(status=302, headers={"Location": project.write("a", LOG).as_uri()}))
    assert "too many" in project.run("parse", server.url + "/loop", status=3).stderr
    assert "redirect refused" in project.run("parse", server.url + "/file", status=3).stderr


def test_links_in_a_report_are_not_fetched(project, server, stranger):
    server.route(ISSUE + "/comments", [{"body": f"{stranger.url}/job/a/1/console\n"
                                                f"{stranger.url}/o/omr/compare/cccc333...dddd444"}])
    assert project.json("parse", server.issue)["ranges"]["omr"]["bad"] == "dddd444"
    assert not stranger.requests


@pytest.mark.parametrize("page", ["", "/", "/console", "/consoleFull#end"])
def test_a_jenkins_build_is_read_from_its_console(project, server, stranger, page):
    stranger.route("/job/a/4/consoleText", LOG)
    project.env.update(JENKINS_URL=stranger.url, JENKINS_USER="me", JENKINS_TOKEN="key")
    found = project.json("parse", stranger.url + "/job/a/4" + page)
    assert (found["tests"], found["ranges"]) == (["Some_0"], {"openj9": {"bad": "bbbb222"}})
    assert credentials(stranger) == {"Basic " + base64.b64encode(b"me:key").decode()}


@pytest.mark.parametrize("path, reply, status, message", [
    ("/job/a/4/consoleText", Reply(LOG, cut=40), 3, "cut short"),
    ("/log", Reply("<html>", headers={"Content-Type": "text/html"}), 2, "is a web page"),
    ("/job/a/", Reply(), 2, "add the number of a build"),
    (ISSUE, Reply("<html>"), 3, "not JSON"), (ISSUE, Reply([]), 3, "is it a GitHub API?")])
def test_a_wrong_or_partial_reply_is_no_report(project, server, path, reply, status, message):
    server.route(path, reply)
    done = project.run("parse", server.url + path, status=status)
    assert message in done.stderr and not done.stdout


@pytest.mark.heavy
def test_an_endless_issue_is_refused(project, server):
    server.route(ISSUE, b" " * (65 << 20))
    assert "too large" in project.run("parse", server.issue, status=2).stderr


@pytest.mark.parametrize("command", [["parse"], ["plan", "--report"], ["builds", "import"]])
def test_every_command_gives_the_jenkins_token_to_the_recipes_server_only(project, command):
    with Loopback() as ours, Loopback() as other:
        project.recipe = {"components": {"vm": {"repo": "vm"}}, "test": {"run": "true"},
                          "triage": {"jenkins": {"url": ours.url, "job": "Nightly"}}}
        project.repository("vm", 1).save()
        project.env.update(JENKINS_URL=other.url, JENKINS_USER="me", JENKINS_TOKEN="key")
        for server in ours, other:
            project.run(*command, server.url + "/file", status=2)

    assert "authorization" in ours.requests[0].headers
    assert "authorization" not in other.requests[0].headers


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "CURL_CA_BUNDLE"])
def test_private_certificate_authority_can_be_named(project, variable):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=127.0.0.1", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "ca.pem"],
                   cwd=project.root, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(project.root / "ca.pem", project.root / "key.pem")
    project.env.update(SSL_CERT_FILE=None, CURL_CA_BUNDLE=None)
    with Loopback(tls) as private:
        private.route("/log", LOG)
        assert "$SSL_CERT_FILE" in project.run("parse", private.url + "/log", status=3).stderr

        project.env[variable] = str(project.root / "ca.pem")
        assert "Some_0" in project.run("parse", private.url + "/log").stdout


def test_a_parent_job_s_failure_is_read_from_its_children(project, server):
    server.route("/job/T/4/consoleText", "Started by timer\n[Pipeline] build\nOpenJ9 - bbbb222\n"
                 "Starting building: T_testList_0 #7\nStarting building: T_testList_1 #9\n")
    server.route("/job/T_testList_0/7/consoleText", "Running test Other_0 ...\nOther_0_PASSED\n")
    server.route("/job/T_testList_1/9/consoleText", LOG)
    found = project.json("parse", server.url + "/job/T/4/")
    assert (found["tests"], found["ranges"]) == (["Some_0"], {"openj9": {"bad": "bbbb222"}})
    assert found["evidence"]["tests.0"]["source"].endswith("/T_testList_1/9/consoleText")
