"""How the commands that show a session grow with it. Usage: python3 tests/bench/reports.py

Each size is a real session over two generated repositories, whose runs are written straight into
the database: 100 on each of many candidates, on 20 hosts. A figure is the least CPU time of five.
"""
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from project import Project  # noqa: E402

SIZES = [(500, 10_000), (1_250, 25_000), (2_500, 50_000), (5_000, 100_000)]
COMMANDS = [["status"], *(["report", "--format", form] for form in ("markdown", "html", "json")),
            ["log"]]


def fill(project: Project, commits: int, runs: int) -> None:
    length, chance = commits // 2, random.Random(1)
    project.repository("vm", length).repository("opt", length).plant("false")
    project.run("start", *project.ranges())
    rows = []
    for place in chance.sample(range(length + 1), runs // 100):
        candidate = ",".join(f"{name}={line[place]}" for name, line in project.commits.items())
        for _ in range(100):
            failed = place > length // 3 and chance.random() < 0.2
            rows.append((f"{place},{place}" if place else "0", candidate,
                         "fail" if failed else "pass", "crash" if failed else None,
                         f"host-{chance.randrange(20)}", f"sessions/1/{len(rows)}/log"))
    with closing(sqlite3.connect(project.state / "ojbisect.db")) as database, database:
        database.executemany(
            "INSERT INTO runs (point, candidate, outcome, signature, host, log, session, question,"
            " trouble, seconds) VALUES (?, ?, ?, ?, ?, ?, 1, 'commit', 'none', 60)", rows)


def cpu_seconds(project: Project, command: list[str]) -> float:
    process = project.start(*command, stdout=subprocess.DEVNULL, stderr=None)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"'{' '.join(command)}' failed")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    print("| Commits | Runs |", " | ".join(command[-1] for command in COMMANDS), "|")
    print("|---" * (len(COMMANDS) + 2) + "|")
    for commits, runs in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            project = Project(Path(folder))
            fill(project, commits, runs)
            times = [min(cpu_seconds(project, command) for _ in range(5)) for command in COMMANDS]
        print(f"| {commits:,} | {runs:,} |", " | ".join(f"{t:.2f} s" for t in times), "|", flush=True)


if __name__ == "__main__":
    main()
