"""ojbisect beside the real `git bisect run`. Usage: python3 tests/bench/git_bisect.py [HUNTS]

Both hunt in the same generated history of 32 merges, with the same scripts. Nothing is compiled:
a build is counted as 20 minutes and a run as 5.
"""
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from project import GIT_ENV, Project, git

MERGES = 32
BUILD = """echo >>"$HUNT/builds"
rm -rf out && mkdir out && cp marks/* out
"""
# The Nth run of a hunt fails on a bad commit if the Nth of the seeded dice says so.
TEST = """echo >>"$HUNT/runs"
test ! -e "$OJB_PRODUCT/vm-$CULPRIT" && exit
test "$(sed -n "$(wc -l <"$HUNT/runs")p" "$HUNT/dice")" = pass
"""
REPEAT = """sh "$HUNT/build.sh" || exit 125
for _ in $(seq "$1"); do OJB_PRODUCT=out sh "$HUNT/test.sh" || exit 1; done
"""


def by_git(project: Project, repeats: int) -> str:
    repo, commits = project.root / "vm", project.commits["vm"]
    git(repo, "bisect", "start", "--first-parent", commits[-1], commits[0])
    subprocess.run(["git", "bisect", "run", "sh", project.root / "repeat.sh", str(repeats)],
                   cwd=repo, env={**os.environ, **GIT_ENV}, capture_output=True, check=True)
    culprit: str = git(repo, "rev-parse", "refs/bisect/bad")
    git(repo, "bisect", "reset")
    return culprit


def by_ojbisect(project: Project) -> str:
    with tempfile.TemporaryDirectory(dir=project.root) as state:
        project.state = Path(state)
        done = project.run(*project.ranges(), "--until", "commit", "--json", status=None)
    return str((json.loads(done.stdout)["culprit"] or {}).get("commit"))


def compare(project: Project, rate: float, repeats: int, hunts: int) -> str:
    """One row of the table. No repeats stand for ojbisect."""
    right = builds = runs = 0
    for hunt in range(hunts):
        dice = random.Random(hunt)
        culprit = dice.randint(1, MERGES)
        os.environ["CULPRIT"] = str(culprit)
        project.write("dice", "".join("fail\n" if dice.random() < rate else "pass\n"
                                      for _ in range(5000)))
        project.write("builds", "")
        project.write("runs", "")
        named = by_git(project, repeats) if repeats else by_ojbisect(project)
        right += named == project.commits["vm"][culprit]
        builds += len(project.lines("builds"))
        runs += len(project.lines("runs"))
    method = f"`git bisect run`, repeats: {repeats}" if repeats else "ojbisect"
    return (f"| {rate:g} | {method} | {right}/{hunts} | {builds / hunts:.1f} | {runs / hunts:.0f} "
            f"| {(20 * builds + 5 * runs) / hunts:.0f} |")


def main() -> None:
    hunts = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    with tempfile.TemporaryDirectory() as root:
        project = Project(Path(root)).repository("vm", MERGES)
        os.environ["HUNT"] = root
        for name, text in {"build.sh": BUILD, "test.sh": TEST, "repeat.sh": REPEAT}.items():
            project.write(name, text)
        project.recipe = {
            "components": {"vm": {"repo": "vm"}},
            "build": {"run": 'cd vm && sh "$HUNT/build.sh"', "product": "vm/out", "cost": "20m"},
            "test": {"run": 'sh "$HUNT/test.sh"', "cost": "5m"}}
        project.save()
        print("| Failure rate | Method | Right | Builds | Runs | Minutes |\n|--:|---|--:|--:|--:|--:|")
        for rate in (1, 0.3, 0.1):
            for repeats in (1, 10, 0):
                print(compare(project, rate, repeats, hunts), flush=True)


if __name__ == "__main__":
    main()
