"""Stand-ins for archived JDKs, and for the folders that `swap` compares."""
import shutil

BANNER = """#!/bin/sh
cat >&2 <<END
openjdk version "11.0.24-internal" 2024-07-16
Eclipse OpenJ9 VM (build master-{openj9}, JRE 11 Linux amd64-64-Bit Compressed References
OpenJ9   - {openj9}
OMR      - {omr}
JCL      - b8f6121 based on jdk-11.0.24+1)
END
"""


def tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        if name.startswith("bin/"):
            (folder / name).chmod(0o755)
    return folder


def release(openj9, omr, jcl="b8f61210aa", maker="Nightly", version="11.0.24"):
    return (f'IMPLEMENTOR="{maker}"\nJAVA_VERSION="{version}"\nOS_NAME="Linux"\nOS_ARCH="x86_64"\n'
            f'SOURCE="OpenJDK:{jcl} OpenJ9:{openj9} OMR:{omr}"\n')


def jdk(folder, openj9="bfaeffa72", omr="1bcf96982", files=None, **facts):
    return tree(folder, {"release": release(openj9, omr, **facts),
                         "bin/java": BANNER.format(openj9=openj9, omr=omr), **(files or {})})


def pack(folder, form="gztar"):
    return shutil.make_archive(str(folder), form, folder.parent, folder.name)


def snapshot(folder):
    """All that could show a change to a folder, even a new hard link."""
    return {path: (path.lstat().st_ctime_ns, path.lstat().st_size) for path in folder.rglob("*")}
