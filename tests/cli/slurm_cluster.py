"""The cluster of tests/slurm, as seen from outside its namespaces."""
import os
import shutil
import subprocess

from project import SOURCE, wait_for

CANNOT_START = 77


class Unavailable(Exception):
    pass


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"SLURM_CONF": str(folder / "slurm.conf")}
        self.process = subprocess.Popen(
            [SOURCE / "tests/slurm/cluster.sh", folder, "sh", "-c", "echo up; exec cat"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        if self.process.stdout.readline() != "up\n":
            reason = self.process.communicate()[1].strip()
            assert self.process.returncode == CANNOT_START, reason
            raise Unavailable(reason)
        self.namespaces = f"/proc/{self.process.pid}/ns"

    def stop(self):
        self.process.communicate("")

    def run(self, *words):
        enter = ["nsenter", f"--net={self.namespaces}/net", f"--uts={self.namespaces}/uts",
                 f"--mount={self.namespaces}/mnt", f"--pid={self.namespaces}/pid_for_children"]
        return subprocess.run([*enter, *words], env={**os.environ, **self.env}, check=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True).stdout

    def attach(self, project):
        """Gives a project Slurm's programs. Each call is a line in the project's file "calls",
        and a script "after-sbatch" there, if any, gives sbatch's exit status."""
        for name in ("sbatch", "squeue", "scancel"):
            hook = f'[ ! -e "$root/after-{name}" ] || . "$root/after-{name}"'
            project.write(f"bin/{name}", f"""#!/bin/sh
root=${{0%/bin/*}}
echo "{name} $*" >>"$root/calls"
nsenter --net={self.namespaces}/net {shutil.which(name)} "$@" || exit
{hook}
""").chmod(0o755)
        project.env.update(self.env, PATH=f"{project.root}/bin:{os.environ['PATH']}")

    def jobs(self, states="PD,R,S,CG"):
        """The id, name and node of each."""
        rows = self.run("squeue", "--noheader", f"--states={states}", "--format=%i|%j|%N")
        return [row.split("|") for row in rows.splitlines()]

    def kill(self, daemon):
        self.run("sh", "-c", 'kill -9 "$(cat "$0")"', self.folder / f"{daemon}.pid")

    def stop_node(self, node):
        self.kill(node)
        # What the controller would do by itself, five minutes later.
        self.run("scontrol", "update", f"nodename={node}", "state=down", "reason=stopped")

    def start_node(self, node):
        self.run("slurmd", "-N", node)

    def reset(self):
        self.run("scancel", "--me")
        wait_for(lambda: self.run("sinfo", "-h", "-p", "all", "-t", "idle", "-o", "%D") == "3\n")
