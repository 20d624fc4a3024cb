"""`ojbisect report`, and that other people's words stay text in it."""
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from browser import CHROMIUM, Browser
from project import Project, git

WEB = "https://forge.example/team/vm"
MARKUP = "<script>x()</script><img src=x> @team #12 `a` | [b](https://c.example) **d** </svg>"
ESCAPES = "\x1b[2J\x1b]0;title\x07\u202e\u009b"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text, self.prose = set(), [], "", ""
        self._code = False
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]
        self._code |= tag == "code"

    def handle_endtag(self, tag):
        self._code &= tag != "code"

    def handle_data(self, data):
        self.text += data
        self.prose += "" if self._code else data


def as_github_shows(markdown):
    if not shutil.which("cmark-gfm"):
        pytest.skip("needs cmark-gfm")
    return subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e",
                           "strikethrough"], input=markdown, text=True, capture_output=True,
                          check=True).stdout


@pytest.fixture(scope="module")
def hunted(tmp_path_factory):
    """Ten commits, of which one does not build, with markup wherever a user can put it."""
    project = Project(tmp_path_factory.mktemp("a #café"))
    project.repository("vm", 5).repository("opt", 3)
    for subject in (f"{MARKUP} {ESCAPES} (#77)", "Tidy up"):
        project.write(f"vm/marks/vm-{len(project.commits['vm'])}", "")
        git(project.root / "vm", "add", ".")
        git(project.root / "vm", "commit", "-qm", subject)
        project.commits["vm"].append(git(project.root / "vm", "rev-parse", "HEAD"))
    project.write("failure", f"java.lang.IllegalStateException: {MARKUP} {ESCAPES}\n")
    project.plant("false", broken="has vm-3 && ! has vm-4", test={"target": "jit_test"},
                  before='if has vm-6; then cat "$OJB_RECIPE_DIR/failure"; exit 1; fi')
    project.recipe["components"]["vm"]["web"] = WEB
    project.save()
    assert project.culprit(project.hunt("--var", f"name={MARKUP}```", until="handoff")) == "vm-6"
    project.run("record", "--failures", 0, "--runs", 3, "--host", MARKUP + ESCAPES + "\n# x",
                "--at", f"vm={project.commits['vm'][0]},opt={project.commits['opt'][0]}")
    return project


def test_no_command_passes_an_escape_sequence_on(hunted):
    for words in (["status"], ["log"], ["list"], ["next"], ["status", "--json"], ["log", "--json"],
                  *(["report", "--format", form] for form in ("text", "markdown", "html", "json"))):
        done = hunted.run(*words)
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", done.stdout + done.stderr), words
    assert f"{MARKUP} \\x1b[2J" in hunted.run("report").stdout
    assert hunted.json("report")["culprit"]["subject"] == f"{MARKUP} {ESCAPES} (#77)"


def test_markdown_tells_the_story_and_nothing_of_this_machine(hunted):
    markdown = hunted.run("report", "--format", "markdown").stdout
    assert re.findall("^### (.*)", markdown, re.M) == [
        "The failure", "Why we are sure", "The confirming experiment", "Details",
        "Builds of the search", "Ruled out", "Broken builds", "By symptom", "By host", "Reproduce",
        "What was searched"]
    for part in (hunted.commits["vm"][6], f"({WEB}/pull/77)", "**Confidence:**", "**Author:**",
                 "ojbisect grind --at vm="):
        assert part in markdown
    assert str(hunted.root) not in markdown
    assert str(hunted.state) in hunted.run("report", "--format", "markdown", "--paths").stdout


def test_markdown_mentions_nobody_and_links_only_to_the_repository(hunted):
    rendered = as_github_shows(hunted.run("report", "--format", "markdown").stdout)
    page = Page(rendered)
    assert not page.tags & {"script", "img", "svg", "h1"}
    assert all(link.startswith(WEB + "/") for link in page.links)
    assert not re.search("[@#]", page.prose)
    # As a subject, a symptom, a host and an argument.
    assert page.text.count("`a` | [b](https://c.example) **d**") >= 4
    for table in re.findall("<table>.*?</table>", rendered, re.S):
        assert len({row.count("</t") for row in table.split("</tr>")[1:-1]}) <= 2


def test_the_page_is_self_contained_and_its_logs_exist(hunted):
    page = Page(hunted.run("report", "--format", "html").stdout)
    assert not page.tags & {"script", "img", "link", "iframe"}
    logs = [Path(unquote(urlsplit(link).path)) for link in page.links if link.startswith("file:")]
    assert logs and all(log.exists() for log in logs)
    assert all(link.startswith(("file:", WEB + "/")) for link in page.links)
    assert MARKUP in page.text


def test_the_json_report_has_every_commit_and_candidate(hunted):
    report = hunted.json("report")
    assert len(report["commits"]) == 10
    assert sum(commit["probability"] for commit in report["commits"]) == pytest.approx(1, abs=0.01)
    assert sum(candidate["failures"] for candidate in report["candidates"]) > 0
    assert {key: report[key] for key in hunted.json("status")} == hunted.json("status")


def test_a_wrong_format_is_refused(hunted):
    assert "unknown format 'pdf'" in hunted.run("report", "--format", "pdf", status=2).stderr
    assert "contradicts" in hunted.run("report", "--format", "html", "--json", status=2).stderr


def test_candidates_off_the_timeline_are_drawn_on_their_side_of_the_culprit(project):
    project.repository("vm", 3).repository("opt", 3).plant("false").run("start", *project.ranges())
    for vm, opt, failures in ((3, 3, 20), (2, 0, 20), (1, 3, 0), (1, 0, 0)):
        project.run("record", "--failures", failures, "--runs", 20,
                    "--at", f"vm={project.commits['vm'][vm]},opt={project.commits['opt'][opt]}")
    page = project.run("report", "--format", "html").stdout
    good, band, bad = (float(re.search(pattern + '="([\\d.]+)%', page)[1]) for pattern in
                       ('(?s).*"hollow" cx', '"band" x', '(?s)"solid".*"solid" cx'))
    assert good <= band + 0.01 < bad and page.count("off the timeline") == 2
    assert [c["failures"] for c in project.json("report")["candidates"]] == [0, 0, 20, 20]


def long_hunt(project):
    """500 commits, searched by hand."""
    project.repository("vm", 300).repository("opt", 200).plant("false")
    project.run("start", *project.ranges())
    while candidate := project.json("next", "--no-checkout")["candidate"]:
        bad = project.commits["opt"].index(candidate["opt"]) >= 137
        project.run("record", "--failures", 12 * bad, "--runs", 30)
    assert project.culprit(project.json("status")) == "opt-137"
    return project


def test_markdown_fits_a_comment_however_much_happened(project):
    project.repository("vm", 3).plant("has vm-2").hunt()
    with closing(sqlite3.connect(next(project.state.glob("*.db")))) as database, database:
        database.executemany(
            "INSERT INTO runs (session, question, point, outcome, trouble, signature, seconds, "
            "host) VALUES (1, 'commit', '3', 'fail', 'none', ?1, 1, ?1)",
            [(f"{n} " + "`\U0001f600|" * 200,) for n in range(300)])
    markdown = project.run("report", "--format", "markdown").stdout
    assert len(markdown.encode()) <= 60000
    assert "more not shown" in markdown
    assert "<h3>What was searched</h3>" in as_github_shows(markdown)


LOOK = """(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const box = (element) => element.getBoundingClientRect();
    const light = (colour) => colour.match(/\\d+/g).slice(0, 3).map((v) => (v / 255) ** 2.2)
        .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
    const page = light(getComputedStyle(document.body).backgroundColor);
    const contrast = (element) => light(getComputedStyle(element).color) / page;
    const labels = all('.chart text').map(box);
    const bars = all('figure:first-of-type rect.suspect, figure:first-of-type rect.muted');
    const tallest = bars.reduce((a, b) => box(b).height > box(a).height ? b : a);
    return {
        dark: page < 0.2,
        contrast: Math.min(...all('body *').map(contrast).map((c) => Math.max(c, 1 / c))),
        overflow: document.documentElement.scrollWidth > innerWidth,
        overlaps: labels.filter((a, i) => labels.slice(0, i).some((b) =>
            a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length,
        commits: bars.length,
        tallest: [box(tallest).width >= 2, tallest.nextElementSibling.textContent],
        candidates: all('figure:first-of-type .candidate').length,
        text: document.body.innerText,
    };
})()"""


@pytest.mark.heavy
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_in_a_browser(hunted, project, tmp_path):
    with Browser(tmp_path / "profile") as browser:
        for session in (hunted, long_hunt(project)):
            report = session.json("report")
            page = session.write("report.html", session.run("report", "--format", "html").stdout)
            for scheme, width in (("light", 1100), ("dark", 1100), ("light", 400)):
                browser.open(page, scheme, width)
                look = browser.value(LOOK)
                assert look["dark"] == (scheme == "dark") and look["contrast"] >= 4.5
                assert not look["overflow"] and not look["overlaps"]
                assert look["commits"] == len(report["commits"])
                assert look["candidates"] == len(report["candidates"])
                assert look["tallest"][0] and report["culprit"]["commit"][:10] in look["tallest"][1]
                assert (MARKUP if session is hunted else "Merge pull request #137") in look["text"]
                assert len(browser.seen("Network.requestWillBeSent")) == 1
                assert browser.seen("Log.entryAdded") == []
