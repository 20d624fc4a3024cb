"""Histories of any shape. A commit named X adds the file X and has the tag X."""
import random
from pathlib import Path

from project import EPOCH, git


class Graph:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: dict[str, dict[str, str]] = {}
        self.parents: dict[str, tuple[str, ...]] = {}
        self._script: list[str] = []

    def add(self, name: str, *parents: str, hour: int | None = None, subject: str = "",
            pin: str = "", marked: bool = True, **files: str) -> "Graph":
        """It has its parents' files, a later parent's outranking an earlier one's, and then these.

        `pin` is the commit of the submodule lib, whose repository lies beside this one.
        """
        tree = {path: text for parent in parents for path, text in self.files[parent].items()}
        tree.update(files)
        if marked:
            tree[name] = name
        if pin:
            tree.update({"lib": pin, ".gitmodules": '[submodule "lib"]\npath = lib\nurl = ../lib'})
        time = EPOCH + 3600 * (len(self.files) if hour is None else hour)
        self._script += [f"commit refs/tags/{name}", f"committer Test <test@example.org> {time} +0000",
                         f"data <<END\n{subject or name}\nEND"]
        self._script += [f"{'merge' if i else 'from'} refs/tags/{parent}"
                         for i, parent in enumerate(parents)]
        for path, text in tree.items():
            if not parents or self.files[parents[0]].get(path) != text:
                self._script.append(f"M 160000 {text} lib" if path == "lib"
                                    else f"M 644 inline {path}\ndata <<END\n{text}\nEND")
        self.files[name], self.parents[name] = tree, parents
        return self

    def line(self, names: str, after: str = "", **files: str) -> "Graph":
        for name in names.split():
            self.add(name, *after.split(), hour=None, subject="", pin="", marked=True, **files)
            after = name
        return self

    def write(self) -> "Graph":
        """Makes the repository, and checks out the last commit as the branch main."""
        git(self.path.parent, "init", "-q", "--template=", "-b", "main", self.path.name)
        git(self.path, "fast-import", "--quiet", text="\n".join(self._script) + "\n")
        git(self.path, "reset", "-q", "--hard", list(self.files)[-1])
        return self

    def sha(self, name: str) -> str:
        sha: str = git(self.path, "rev-parse", name)
        return sha

    def ancestors(self, name: str) -> set[str]:
        """Itself included."""
        return self.files[name].keys() & self.files.keys()


def random_graph(path: Path, dice: random.Random) -> tuple[Graph, str, str, str]:
    """A history with its good end, its bad end, and a culprit from anywhere between them.

    Branches fork from and merge into one another, which makes nested, back and fox-trot merges. Some
    merges have up to four parents, a quarter of the commits rewrite the one line of NEWS, which puts
    them in conflict, and a fifth have a date that is far off.
    """
    graph = Graph(path).add("c0", NEWS="c0")
    tips = ["c0"]

    def commit(*parents: str) -> str:
        number = len(graph.files)
        name = f"c{number}"
        texts = {graph.files[parent]["NEWS"] for parent in parents}
        rewrites = len(texts) > 1 or dice.random() < 0.25
        hour = number + (dice.randint(-200, 200) if dice.random() < 0.2 else 0)
        graph.add(name, *parents, hour=hour, NEWS=name if rewrites else texts.pop())
        return name

    def merge(into: int, others: list[int]) -> None:
        known = graph.ancestors(tips[into])
        parents = [tips[into], *dict.fromkeys(tips[i] for i in others if tips[i] not in known)]
        if len(parents) > 1:
            tips[into] = commit(*(parents[::-1] if dice.random() < 0.15 else parents))

    for _ in range(dice.randint(20, 120)):
        branch, roll = dice.randrange(len(tips)), dice.random()
        if roll < 0.15 and len(tips) < 6:
            tips.append(commit(tips[branch]))
        elif roll < 0.4 and len(tips) > 1:
            count = min(dice.choice([1, 1, 1, 2, 3]), len(tips))
            others = dice.sample(range(len(tips)), count)
            merge(branch if dice.random() < 0.5 else 0, others)
        else:
            tips[branch] = commit(tips[branch])
    for branch in range(1, len(tips)):
        merge(0, [branch])
    bad = commit(tips[0])
    names = list(graph.files)
    good = dice.choice(names[:max(len(names) // 3, 1)])
    culprit = dice.choice([name for name in names if name not in graph.ancestors(good)])
    return graph.write(), good, bad, culprit


def hunt(project, span, test, *args, build="true", until="inside", status=0, **component):
    """Hunts in the repository p, with a test that runs in the built tree."""
    project.recipe = {"components": {"p": {"repo": "p", "path": ".", **component}},
                      "build": {"run": build, "cost": "20m"},
                      "test": {"run": f'cd "$OJB_PRODUCT"; {test}', "cost": "1m"}}
    project.save()
    return project.json("--p", span, "--until", until, *args, status=status)


def named(result):
    """The subject of the most exact commit that a result blames."""
    return result["culprit"]["inner_subject"] or result["culprit"]["subject"]
