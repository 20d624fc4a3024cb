"""ojbisect beside the real `git bisect run`, on random histories with merges of every kind.

Usage: python3 tests/bench/histories.py [HISTORIES [FIRST_SEED]]

It fails if git names the exact commit of a history and ojbisect does not.
"""
import random
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from graphs import hunt, random_graph
from project import Project, git

COUNT_BUILD = 'echo >>"$OJB_RECIPE_DIR/builds"'


class Outcome(NamedTuple):
    exact: bool
    builds: int


def by_git(project: Project, good: str, bad: str, culprit: str) -> Outcome:
    repo = project.root / "p"
    git(repo, "bisect", "start", bad, good)
    git(repo, "bisect", "run", "sh", "-c", f"echo >>../git-builds; test ! -e {culprit}")
    subject = git(repo, "log", "-1", "--format=%s", "refs/bisect/bad")
    git(repo, "bisect", "reset")
    return Outcome(subject == culprit, len(project.lines("git-builds")))


def by_ojbisect(project: Project, good: str, bad: str, culprit: str) -> Outcome:
    result = hunt(project, f"{good}..{bad}", f"test ! -e {culprit}", build=COUNT_BUILD, status=None)
    named = result["culprit"] or {}
    subject = named.get("inner_subject") or named.get("subject")
    return Outcome(subject == culprit, len(project.lines("builds")))


def row(method: str, outcomes: list[Outcome]) -> str:
    builds = [outcome.builds for outcome in outcomes]
    return (f"| {method} | {sum(outcome.exact for outcome in outcomes)}/{len(outcomes)} "
            f"| {statistics.mean(builds):.1f} | {max(builds)} |")


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    theirs, ours, missed = [], [], []
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as root:
            project = Project(Path(root))
            _, good, bad, culprit = random_graph(project.root / "p", random.Random(seed))
            theirs.append(by_git(project, good, bad, culprit))
            ours.append(by_ojbisect(project, good, bad, culprit))
        if theirs[-1].exact and not ours[-1].exact:
            missed.append(seed)
    print("| Method | Exact | Mean builds | Most builds |\n|---|--:|--:|--:|")
    print(row("`git bisect run`", theirs), row("ojbisect", ours), sep="\n")
    if missed:
        sys.exit(f"git is exact and ojbisect is not with the seeds {missed}")


if __name__ == "__main__":
    main()
