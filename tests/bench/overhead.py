"""What a run costs on top of its test. Usage: python3 tests/bench/overhead.py

The test does next to nothing. The baseline starts the same shell command as often, one by one.
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from project import Project  # noqa: E402

# It fails on every 500th run of a bad build, without starting a program.
TEST = ('test -e "$OJB_PRODUCT/vm-20" || exit 0; read n <"$OJB_RECIPE_DIR/count"; '
        'echo $((n + 1)) 1<>"$OJB_RECIPE_DIR/count"; [ $((n % 500)) != 499 ]')


def baseline(project: Project, runs: int = 3000) -> float:
    env = {"OJB_PRODUCT": str(project.root), "OJB_RECIPE_DIR": str(project.root)}
    start = time.perf_counter()
    for _ in range(runs):
        subprocess.run(["/bin/sh", "-c", TEST], env=env, check=False)
    return (time.perf_counter() - start) / runs


def measure(label: str, *args: object) -> None:
    with tempfile.TemporaryDirectory() as root:
        project = Project(Path(root)).repository("vm", 64).plant("false", test={"run": TEST})
        project.write("count", "0\n")
        bare = baseline(project)
        start = time.perf_counter()
        process = project.start(*(args or (*project.ranges(), "--until", "commit")), "--quiet")
        process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        assert status == 0, process.stderr.read()
        runs = project.json("status")["runs"]
        print(f"{label:6} {runs:7} runs  {1000 * bare:5.2f} ms bare  "
              f"{1000 * (seconds / runs - bare):5.2f} ms more  {seconds / runs / bare:4.1f} times  "
              f"{usage.ru_maxrss / 1024:4.0f} MB", flush=True)


if __name__ == "__main__":
    measure("hunt")
    for count in (5_000, 100_000):
        measure("grind", "grind", "--product", ".", "--runs", count)
