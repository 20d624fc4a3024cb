"""What the program leaves behind in a project, for the tests of farms and of the bot."""
import json


def finish(process):
    """The JSON result of a process that was started, and has to succeed."""
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return json.loads(out)


def events(project, kind, *session):
    return [event for event in project.json("log", *session)["events"] if event["kind"] == kind]


def runs(project, *session):
    return events(project, "run", *session)


def outcomes(project):
    return sorted(run["outcome"] for run in runs(project))


def files_with(project, text):
    """The files of the project and its state folder, the database too, that hold a text."""
    return [path for path in project.root.rglob("*")
            if path.is_file() and text.encode() in path.read_bytes()]
