"""A folder with generated git repositories and a recipe, and the program run inside it.

Merge N of component C adds the file marks/C-N, and its Kth inner commit marks/C-N-K. The build
copies all marks into the product, so shell conditions such as `has vm-3` plant failures.
"""
import json
import os
import subprocess
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("OJBISECT", SOURCE / "build/ojbisect")).resolve()
EPOCH = 1_600_000_000
GIT_ENV = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1",
           "GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.org",
           "GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.org"}


def git(repo, *args, text=None):
    done = subprocess.run(["git", "-C", str(repo), *args], input=text, capture_output=True,
                          text=True, env={**os.environ, **GIT_ENV})
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the awaited event did not come"
        time.sleep(0.01)


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Project:
    def __init__(self, root):
        self.root = root
        self.state = root / "state"
        self.commits = {}  # component: first-parent SHAs, the good end first
        self.inner = {}  # mark: SHA
        self.recipe = {}
        self.env = {}
        self._started = []

    def repository(self, name, merges, inner=1):
        """Merge N happens in hour N, and components made later merge later in that hour."""
        script, offset = [], 60 * len(self.commits)

        def commit(branch, hour, subject, parents, marks):
            script.append(f"commit refs/heads/{branch}\ncommitter Test <test@example.org> "
                          f"{EPOCH + 3600 * hour + offset} +0000\ndata <<END\n{subject}\nEND\n"
                          + parents + "".join(f"M 644 inline marks/{m}\ndata 0\n" for m in marks))

        commit("main", 0, "Begin", "", [f"{name}-0"])
        for n in range(1, merges + 1):
            marks = [f"{name}-{n}-{k}" for k in range(1, inner + 1)]
            for mark in marks:
                first = mark == marks[0]
                commit(f"topic{n}", n, f"Add {mark}", "from refs/heads/main\n" * first,
                       [mark] + [f"{name}-{n}"] * first)
            commit("main", n, f"Merge pull request #{n} from topic{n}",
                   f"merge refs/heads/topic{n}\n", marks + [f"{name}-{n}"])
        repo = self.root / name
        git(self.root, "init", "-q", "-b", "main", name)
        git(repo, "fast-import", "--quiet", text="".join(script))
        git(repo, "reset", "-q", "--hard")
        self.commits[name] = git(repo, "rev-list", "--first-parent", "--reverse", "main").split()
        for line in git(repo, "log", "--format=%H %s", "--no-merges").splitlines():
            self.inner[line.split()[-1]] = line.split()[0]
        return self

    def plant(self, bad, every=1, broken="false", before="", build=None, test=None, **sections):
        """Writes a recipe whose test fails on each `every`-th run of a candidate that is `bad`."""
        has = 'has() { test -e "$marks/$1"; }\n'
        self.write("build.sh", has + f"""marks=out
echo "$PWD" >>"$OJB_RECIPE_DIR/builds"
rm -rf out && mkdir out && find . -path '*/marks/*' -exec cp -t out {{}} +
if {broken}; then echo 'error: does not compile'; exit 1; fi
""")
        self.write("test.sh", has + f"""marks=$OJB_PRODUCT
echo "$PWD" >>"$OJB_RECIPE_DIR/runs"
{before}
if {bad}; then
    echo >>"$OJB_RECIPE_DIR/bad-runs"
    if [ $(($(wc -l <"$OJB_RECIPE_DIR/bad-runs") % {every})) = 0 ]; then
        echo 'java.lang.IllegalStateException: planted'; exit 1
    fi
fi
""")
        self.recipe = {
            "components": {name: {"repo": name} for name in self.commits},
            "build": {"run": 'sh "$OJB_RECIPE_DIR/build.sh"', "product": "out", "cost": "20m",
                      **(build or {})},
            "test": {"run": 'sh "$OJB_RECIPE_DIR/test.sh"', "cost": "2m", **(test or {})},
            **sections}
        self.save()
        return self

    def save(self):
        self.write("ojbisect.yaml", json.dumps(self.recipe, indent=1))

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def lines(self, name):
        """The lines of a file that the scripts append to, such as "builds" or "runs"."""
        path = self.root / name
        return path.read_text().splitlines() if path.exists() else []

    def ranges(self):
        return [word for name, line in self.commits.items()
                for word in (f"--{name}", f"{line[0][:10]}..{line[-1][:10]}")]

    def start(self, *args, cwd=None, **options):
        env = {k: v for k, v in os.environ.items()
               if not k.endswith("_TOKEN") and not k.lower().endswith("_proxy")}
        env.update({**GIT_ENV, "OJBISECT_STATE": str(self.state), **self.env})
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                   **options}
        process = subprocess.Popen([BINARY, *map(str, args)], cwd=cwd or self.root, text=True,
                                   env={k: v for k, v in env.items() if v is not None}, **options)
        self._started.append(process)
        return process

    def stop(self):
        for process in self._started:
            process.kill()
            process.wait()

    def run(self, *args, status=0, stdin="", cwd=None):
        """Checks the exit status unless that is None, and returns the CompletedProcess."""
        process = self.start(*args, cwd=cwd)
        out, err = process.communicate(stdin, timeout=300)
        assert status in (None, process.returncode), f"status {process.returncode}\n{err}\n{out}"
        return subprocess.CompletedProcess(args, process.returncode, out, err)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def hunt(self, *args, until="commit", **options):
        return self.json(*self.ranges(), "--until", until, *args, **options)

    def culprit(self, result):
        """The mark of the merge that a result blames, such as "vm-3"."""
        assert result["status"] == "found", result
        name = result["culprit"]["component"]
        return f"{name}-{self.commits[name].index(result['culprit']['commit'])}"
