"""How often the stages `inside` and `partner` name a wrong commit where builds mislead.

Usage: python3 tests/bench/later_stages.py [HUNTS [FIRST_SEED [WORLD...]]]

It fails if they do so in more than 1% of all hunts.
"""
import random
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from graphs import Graph
from project import Project

WORLDS = ["plain", "hiding", "rates", "stale", "returns"]
TEST = 'read rate <"$OJB_PRODUCT/rate"; [ $(($(od -An -N2 -tu2 /dev/urandom) % 100)) -ge $rate ]'


class Case(NamedTuple):
    ranges: list[str]
    fault: str  # a shell condition, in which `has X` says that the build has the commit X
    broken: str
    right: set[str]  # the subjects that the answer must consist of


def comes_back(names: list[str], dice: random.Random) -> tuple[str, str]:
    brings, mends, returns = (names[i] for i in sorted(dice.sample(range(len(names)), 3)))
    return f"{{ has {brings} && ! has {mends} || has {returns}; }}", returns


def pull_request(project: Project, world: str, dice: random.Random) -> Case:
    """A third of its commits rewrite one line, and a fifth do not build without an earlier one."""
    graph = Graph(project.root / "p").line("m0 m1 m2", NEWS="old")
    graph.line("m3 m4", "m2", NEWS=dice.choice(["old", "old", "main"]))
    names = [f"t{n}" for n in range(1, dice.randint(3, 10) + 1)]
    news = "old"
    for parent, name in zip(["m2", *names], names):
        news = name if dice.random() < 0.33 else news
        graph.add(name, parent, NEWS=news)
    graph.add("merge", "m4", names[-1], marked=dice.random() < 0.3,
              NEWS=graph.files["m4"]["NEWS"] if news == "old" else news)
    graph.line("m5 m6 m7 m8", "merge").write()
    broken = [f"{{ has {name} && ! has {dice.choice(names[:i])}; }}"
              for i, name in enumerate(names) if i and dice.random() < 0.2]

    culprit = dice.choice(names + ["merge"] * ("merge" in graph.files["merge"]))
    earlier = names[:names.index(culprit)] if culprit in names else names
    fault = f"has {culprit}"
    if world == "returns":
        fault, culprit = comes_back(names, dice)
    elif earlier and dice.random() < 0.3:
        fault += f" && has {dice.choice(earlier)}"
    return Case(["--p", "m0..m8"], fault, " || ".join(broken) or "false", {culprit})


def two_components(project: Project, world: str, dice: random.Random) -> Case:
    """The commits of q are all older than the culprit, and in half of the cases one is needed."""
    names = [f"q{n}" for n in range(1, 8)]
    Graph(project.root / "q").line(" ".join(["q0", *names])).write()
    graph = Graph(project.root / "p").add("m0")
    for n in range(1, 9):
        graph.add(f"m{n}", f"m{n - 1}", hour=100 + n)
    graph.write()
    culprit, partner = f"m{dice.randint(1, 8)}", dice.choice(names)
    needs = f"has {partner}"
    if world == "returns":
        needs, partner = comes_back(names, dice)
    elif dice.random() < 0.5:
        needs, partner = "true", culprit
    return Case(["--p", "m0..m8", "--q", "q0..q7"], f"has {culprit} && {needs}", "false",
                {culprit, partner})


def plant(project: Project, case: Case, world: str, seed: int) -> None:
    """A build writes how many runs in 100 fail. A hash of its files stands for their layout."""
    rate = {"hiding": "layout < 30 ? 0 : 100",
            "rates": "layout < 30 ? 10 : layout < 60 ? 40 : 90"}.get(world, "100")
    project.write("build.sh", f"""has() {{ test -e "objects/$1"; }}
{"" if world == "stale" else "rm -rf objects"}
mkdir -p objects out; cp p/* objects; test ! -d q || cp q/* objects
if {case.broken}; then exit 1; fi
layout=$(($({{ echo {seed}; cat objects/*; }} | md5sum | tr -dc 0-9 | cut -c-8 | sed s/^/1/) % 100))
if {case.fault}; then echo $(({rate})); else echo 0; fi >out/rate
""")
    project.recipe = {
        "components": {name: {"repo": name} for name in "pq" if f"--{name}" in case.ranges},
        "build": {"run": 'sh "$OJB_RECIPE_DIR/build.sh"', "product": "out", "cost": "20m"},
        "test": {"run": TEST, "cost": "1m"},
        "search": {"reproduce_runs": 40}}
    project.save()


def judge(stage: str, case: Case, result: dict) -> str:
    culprit = result["culprit"]
    if not culprit or len(result["culprits"]) > 1:
        return "no culprit"
    if stage == "partner":
        if culprit["subject"] not in case.right:
            return "no culprit"
        if culprit["needs"] is None:
            return "open"
        named = {culprit["subject"], *(need["subject"] for need in culprit["needs"])}
    elif culprit["subject"] != "merge":
        return "no culprit"
    elif culprit["inner_subject"] or "The merge itself" in result["notes"]["inside"]:
        named = {culprit["inner_subject"] or "merge"}
    else:
        return "open"
    return "right" if named == case.right else "wrong"


def hunt(stage: str, world: str, seed: int) -> tuple[str, int]:
    with tempfile.TemporaryDirectory() as root:
        project = Project(Path(root))
        make = pull_request if stage == "inside" else two_components
        case = make(project, world, random.Random(seed))
        plant(project, case, world, seed)
        result = project.json(*case.ranges, "--until", stage, status=None)
    verdict = judge(stage, case, result)
    if verdict in ("wrong", "open"):
        print(f"{stage}, {world}, seed {seed}: {verdict}", file=sys.stderr)
    return verdict, result["builds"]


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    rows = sys.argv[3:] or [f"{stage}/{world}" for stage in ("inside", "partner") for world in WORLDS]
    total: Counter[str] = Counter()
    print("| Stage and world | Right | Wrong | Left open | Not reached | Mean builds |")
    print("|---|--:|--:|--:|--:|--:|")
    for row in rows:
        stage, world = row.split("/")
        hunts = [hunt(stage, world, seed) for seed in range(first, first + count)]
        verdicts = Counter(verdict for verdict, _ in hunts)
        builds = statistics.mean(builds for _, builds in hunts)
        total += verdicts
        print(f"| {row} | {verdicts['right']} | {verdicts['wrong']} | {verdicts['open']} "
              f"| {verdicts['no culprit']} | {builds:.1f} |", flush=True)
    if total["wrong"] > 0.01 * count * len(rows):
        sys.exit("more than 1% of the answers are wrong")


if __name__ == "__main__":
    main()
