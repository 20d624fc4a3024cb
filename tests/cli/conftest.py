"""Fixtures for running the built program, which $OJBISECT names, from outside."""
import pytest

from graphs import Graph
from project import Project


def pytest_addoption(parser):
    parser.addoption("--first-cases", action="store_true",
                     help="run each test with its first parameters only")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--first-cases"):
        first = {}
        for item in items:
            first.setdefault((item.path, item.originalname), item)
        items[:] = first.values()


@pytest.fixture
def project(tmp_path):
    # The space and the accent catch any path that is spliced into a command.
    root = tmp_path / "a café"
    root.mkdir()
    made = Project(root)
    yield made
    made.stop()


@pytest.fixture
def graph(project):
    return Graph(project.root / "p")
