"""Fixtures for running the built program, which $OJBISECT names, from outside."""
import pytest

from graphs import Graph
from project import Project


def pytest_addoption(parser):
    parser.addoption("--sample", type=int, metavar="N",
                     help="run every Nth test, with its first parameters only")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--sample"):
        first = {}
        for item in items:
            first.setdefault((item.path, item.originalname), item)
        items[:] = list(first.values())[::config.getoption("--sample")]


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
