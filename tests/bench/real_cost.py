"""What the program spends, beside `bench-confirm cost`. Usage: real_cost.py [HUNTS [RATE...]]

Each hunt has 8 merges and all the default stages. Nothing is compiled: a build is counted as 20
minutes and a run as 5.
"""
import json
import os
import random
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from project import Project

MERGES = 8
BUILD = 'echo >>"$HUNT/builds"; cd vm && rm -rf out && mkdir out && cp -r marks/. out'
# The Nth run of a hunt fails on a bad build if the Nth of the seeded dice says so.
TEST = """echo >>"$HUNT/runs"
test ! -e "$OJB_PRODUCT/vm-$CULPRIT" && exit
test "$(sed -n "$(wc -l <"$HUNT/runs")p" "$HUNT/dice")" = pass
"""


def hunt(project: Project, rate: float, seed: int) -> tuple[bool, int, int]:
    """Whether the culprit was confirmed, and the builds and runs that the scripts counted."""
    dice = random.Random(seed)
    culprit = 1 + seed % MERGES
    os.environ["CULPRIT"] = str(culprit)
    project.write("dice", "".join("fail\n" if dice.random() < rate else "pass\n"
                                  for _ in range(int(200 / rate))))
    project.write("builds", "")
    project.write("runs", "")
    with tempfile.TemporaryDirectory(dir=project.root) as state:
        project.state = Path(state)
        result = json.loads(project.run(*project.ranges(), "--json", status=None).stdout)
    right = result["confirmed"] and result["culprit"]["commit"] == project.commits["vm"][culprit]
    return bool(right), len(project.lines("builds")), len(project.lines("runs"))


def main() -> None:
    hunts = int(sys.argv[1]) if len(sys.argv) > 1 else 24
    with tempfile.TemporaryDirectory() as root:
        project = Project(Path(root)).repository("vm", MERGES)
        os.environ["HUNT"] = root
        project.recipe = {"components": {"vm": {"repo": "vm"}},
                          "build": {"run": BUILD, "product": "vm/out", "cost": "20m"},
                          "test": {"run": TEST, "cost": "5m"}}
        project.save()
        print("| Failure rate | Confirmed | Builds | Runs | Minutes |\n|--:|--:|--:|--:|--:|")
        for rate in [float(word) for word in sys.argv[2:]] or [1, 0.5]:
            right, builds, runs = zip(*(hunt(project, rate, seed) for seed in range(hunts)))
            minutes = [20 * built + 5 * ran for built, ran in zip(builds, runs)]
            error = statistics.pstdev(minutes) / hunts**0.5
            print(f"| {rate:g} | {sum(right)}/{hunts} | {statistics.mean(builds):.1f} "
                  f"| {statistics.mean(runs):.1f} | {statistics.mean(minutes):.0f} ± {error:.0f} |",
                  flush=True)


if __name__ == "__main__":
    main()
