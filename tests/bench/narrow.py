#!/usr/bin/env python3
"""Runs `ojbisect narrow` on the stand-in VM. Usage: narrow.py OJBISECT VM [SEARCHES]"""
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

AGENT_RUNS = 133  # the debug agent's published search among 503 methods
RUN_LIMIT = 66


def search(program: str, vm: str, methods: int, percent: int,
           dice: random.Random) -> tuple[bool, int, float]:
    """Whether the answer was right, the runs, and the CPU seconds of ojbisect itself."""
    method, index, sub_index = dice.randint(1, methods), dice.randint(1, 120), dice.randint(1, 8)
    test = (f'"$OJB_PRODUCT/{Path(vm).name}" methods={methods} passes=120 method={method} '
            f"pass={index} sub={sub_index} percent={percent}")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as out:
        process = subprocess.Popen([program, "narrow", "--product", Path(vm).parent, "--test", test,
                                    "--state", folder, "--json", "--quiet"], cwd=folder, stdout=out)
        # Until it is reaped, its own time can be told from that of the runs.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
        process.wait()
        out.seek(0)
        result = json.load(out)
    found = result["narrow"]
    right = (result["status"] == "found"
             and [name.partition(".")[0] for name in found["methods"]] == [f"app/C{method}"]
             and (found["opt_index"], found["opt_sub_index"]) == (index, sub_index))
    return right, result["runs"], seconds


def main() -> int:
    program, vm = (os.path.abspath(path) for path in sys.argv[1:3])
    searches = int(sys.argv[3]) if len(sys.argv) > 3 else 40
    dice = random.Random(1)
    held = True

    print("methods  fails  right  mean runs  most runs  runs/agent's  own CPU")
    base = 0.0
    for methods, percent, count in [(503, 100, searches), (503, 25, searches),
                                    (5_000, 100, searches // 8), (50_000, 100, searches // 8)]:
        if count == 0:
            continue
        right, runs, seconds = zip(*(search(program, vm, methods, percent, dice)
                                     for _ in range(count)))
        base = base or statistics.mean(seconds)
        print(f"{methods:7}  {percent:4}%  {sum(right):2}/{count:<2}  {statistics.mean(runs):9.1f}  "
              f"{max(runs):9}  {statistics.mean(runs) / AGENT_RUNS:12.2f}  "
              f"{statistics.mean(seconds) / base:6.1f}x", flush=True)
        if (methods, percent) == (503, 100):
            held = all(right) and max(runs) <= RUN_LIMIT
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main())
