"""The help, the man page, completion and colour."""
import os
import pty
import re
import select
import shlex
import shutil
import subprocess

import pytest

from project import BINARY, SOURCE


def commands(project):
    return re.findall(r"^  (\w+)", project.run("--help").stdout.split("Get started:")[1], re.M)


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def test_version(project):
    version = re.search(r"version: '(.*)'", (SOURCE / "meson.build").read_text())[1]
    assert project.run("--version").stdout == f"ojbisect {version}\n"


def test_every_command_has_examples_with_options_that_it_takes(project):
    helps = {name: project.run(name, "--help").stdout for name in commands(project)}
    assert {"run", "init", "doctor", "demo"} <= set(helps)
    for name, text in helps.items():
        examples = re.findall(r"ojbisect (.*)", text.split("Examples:\n")[1])
        assert examples, name
        for example in examples:
            words = shlex.split(example, comments=True)
            taken = helps[words[0] if words[0] in helps else "run"].split("Examples:")[0]
            for word in words:
                component = word in ("--openj9", "--omr", "--jcl", "--aqa-tests")
                if re.fullmatch(r"--[a-z0-9-]+", word):
                    assert ("--COMPONENT" if component else word + " ") in taken, example


def test_every_command_is_in_the_manual_and_the_man_page(project):
    need("groff")
    manual = (SOURCE / "docs/commands.md").read_text()
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n"], text=True,
                          input=project.run("generate", "man").stdout, capture_output=True)
    assert page.stderr == ""
    for name in commands(project):
        assert f"`{name}" in manual and f"ojbisect {name}" in page.stdout
    assert """--test '"$OJB_PRODUCT/selftest"'""" in page.stdout


COMPLETIONS = [("doc", "doctor"), ("report --form", "--format"), ("report --format ma", "markdown"),
               ("--my-", "--my-vm"), ("plan --recipe tkg --aq", "--aqa-tests"),
               ("doctor --recipe jit", "jitserver"), ("generate sch", "schema"),
               ("run --until rev", "revert"), ("--report ojb", "ojbisect.yaml")]


@pytest.fixture
def with_component(project):
    project.write("ojbisect.yaml", "components: {my-vm: {repo: vm}}\n")
    return project


def test_bash_completion(with_component):
    script = with_component.run("generate", "bash").stdout
    for typed, offered in COMPLETIONS:
        call = (f"COMP_WORDS=(ojbisect {typed}); COMP_CWORD={len(typed.split())}\n"
                '_ojbisect "$0"; echo "${COMPREPLY[*]}"')
        done = subprocess.run(["bash", "-c", script + call, BINARY], cwd=with_component.root,
                              capture_output=True, text=True)
        assert (done.stdout, done.stderr) == (offered + "\n", ""), typed


def read_until(terminal, pattern):
    seen = ""
    while not re.search(pattern, seen):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096).decode(errors="replace")
    return re.search(pattern, seen)


def test_zsh_completion(with_component):
    need("zsh")
    project = with_component
    project.write("zsh/_ojbisect", project.run("generate", "zsh").stdout)
    project.write("zsh/.zshrc", """fpath=($ZDOTDIR $fpath); autoload compinit; compinit -D -u
show() { print -r "<<$BUFFER>>"; BUFFER= }; zle -N show; bindkey -e; bindkey '^G' show
PS1='ready '
""")
    ours, theirs = pty.openpty()
    env = {**os.environ, "ZDOTDIR": str(project.root / "zsh"), "TERM": "xterm",
           "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    shell = subprocess.Popen(["zsh", "-d", "-i"], cwd=project.root, env=env, stdin=theirs,
                             stdout=theirs, stderr=theirs, start_new_session=True)
    try:
        read_until(ours, "ready ")
        for typed, offered in COMPLETIONS:
            os.write(ours, f"ojbisect {typed}\t\x07".encode())
            shown = read_until(ours, "<<(.*)>>")
            assert shown[1].split()[-1].rstrip("=") == offered, shown.string
    finally:
        shell.kill()
        shell.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("no_color, coloured", [(None, True), ("", True), ("1", False)])
def test_no_color(project, no_color, coloured):
    project.env.update(NO_COLOR=no_color, TERM="xterm")
    ours, theirs = pty.openpty()
    project.start("init", stdin=subprocess.DEVNULL, stderr=theirs).wait()
    assert ("\033[33m" in read_until(ours, "(?s).*no build command")[0]) == coloured
    os.close(ours)
    os.close(theirs)
