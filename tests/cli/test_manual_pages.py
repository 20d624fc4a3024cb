"""The manual's first page works as it is printed, and the manual's links lead somewhere."""
import os
import re
import subprocess
from pathlib import Path

import pytest

from project import BINARY, GIT_ENV, SOURCE

PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted((SOURCE / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


def follow(commands, folder):
    env = {**os.environ, **GIT_ENV, "PATH": f"{Path(BINARY).parent}:{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", commands], cwd=folder, env=env, text=True, timeout=600,
                          stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def shape(text):
    """The words of some output, without the commit ids and numbers that differ each time."""
    counted = re.sub(r"\b(all \d+|\d+ of \d+|(its )?one|both) runs?\b", "N runs", text)
    return " ".join(re.sub(r"\b[0-9a-f]{10,40}\b|\d+", "N", counted).split())


@pytest.mark.heavy
def test_the_first_example_prints_what_the_page_shows(tmp_path):
    page = SOURCE / "docs/first-hunt.md"
    printed = follow(blocks(page, "sh")[0], tmp_path)
    assert "Change 8" in printed
    for line in blocks(page, "text")[0].splitlines():
        if line != "…":
            assert shape(line) in shape(printed)


@pytest.mark.heavy
def test_the_example_with_a_recipe_ends_with_its_report(tmp_path):
    printed = follow(blocks(SOURCE / "docs/first-hunt.md", "sh")[1], tmp_path)
    assert "13 suspects" in printed and "## Culprit: opt" in printed


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
