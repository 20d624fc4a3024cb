"""How recipes are found, read and overridden, and their schema."""
import json
import os
import re

import jsonschema
import pytest
import yaml

from project import SOURCE

CLEAN = """\
components:
  vm: {repo: vm, ref: 1234567}
build:
  run: |
    one
    two
test:
  run: check
"""
SHIPPED = sorted(SOURCE.glob("configs/**/*.yaml"))


def settings(project, *args, **options):
    process = project.start("doctor", "--json", *args, **options)
    return json.loads(process.communicate()[0])["recipe"]["settings"]


def refusal(project, *args):
    return project.run("generate", "components", *args, status=2).stderr


@pytest.mark.parametrize("saved", [
    CLEAN.replace("\n", "\r\n").encode(), CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"),
    CLEAN.rstrip().encode(), f"---\n{CLEAN}...\n\n".encode(), CLEAN.replace(": ", ":\t").encode()],
    ids=["crlf", "bom", "utf-16", "no-last-newline", "markers", "tabs-after-colons"])
def test_a_file_as_people_save_it_reads_the_same(project, saved):
    (project.root / "ojbisect.yaml").write_bytes(saved)
    assert settings(project) == {
        "components": {"vm": {"repo": str(project.root / "vm"), "ref": "1234567"}},
        "build": {"run": "one\ntwo\n"}, "test": {"run": "check"}}


def test_the_nearest_recipe_is_used_and_options_beat_it(project):
    project.write("ojbisect.yaml", CLEAN + "vars: {a: 1, b: 2}\n")
    found = settings(project, "--test", "mine", "--var", "b=x=y", "--rate", "1/150",
                     cwd=project.write("deep/down/file", "").parent)
    assert found["components"]["vm"]["repo"] == str(project.root / "vm")
    assert (found["test"], found["vars"], found["search"]) == (
        {"run": "mine"}, {"a": "1", "b": "x=y"}, {"rate": "1/150"})


def test_a_mistake_names_the_file_that_holds_it(project):
    base = project.write("site/base.yaml", "test:\n  run: x\n  fail-on: y\n")
    project.write("ojbisect.yaml", "extends: site/base.yaml\n")
    assert refusal(project) == (
        f"ojbisect: {base}:3: test: unknown key 'fail-on'; the nearest is 'fail_on'\n")


def test_bad_choices_of_recipe(project):
    project.write("clash.yaml", "components: {jobs: {repo: x}}\n")
    os.mkdir(project.root / "folder.yaml")
    for name, words in [("tgk", "nearest preset is 'tkg'"), ("gone.yaml", "No such file"),
                        ("folder.yaml", "no checkout at"), ("/dev/zero", "too large"),
                        ("clash.yaml", "option --jobs")]:
        assert words in refusal(project, "--recipe", name)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_found_recipe_of_another_user_is_refused(project):
    recipe = project.write("ojbisect.yaml", CLEAN)
    os.chown(recipe, 12345, 12345)
    assert "another user owns" in refusal(project)
    assert project.run("generate", "components", "--recipe", recipe).stdout == "--vm\n"


@pytest.fixture
def validator(project):
    schema = project.json("generate", "schema")
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_shipped_and_documented_recipes_fit_the_program_and_the_schema(project, validator):
    manual = (SOURCE / "docs/recipe.md").read_text()
    texts = [path.read_text() for path in SHIPPED] + re.findall(r"(?s)```yaml\n(.*?)```", manual)
    assert len(texts) > len(SHIPPED) > 3
    for text in texts:
        validator.validate(yaml.safe_load(text))
        # The preset for Jenkins leaves the server to its user.
        text = text.replace("\n  kind: jenkins\n", "\n  kind: jenkins\n  url: http://127.0.0.1\n")
        project.run("generate", "components", "--recipe", project.write("sample.yaml", text))


def test_every_preset_is_built_in(project):
    files = sorted(SOURCE.glob("configs/*.yaml"), key=lambda path: path.stem)
    assert project.run("generate", "preset").stdout.split() == [path.stem for path in files]
    for path in files:
        assert project.run("generate", "preset", path.stem).stdout == path.read_text()


def test_the_schema_refuses_what_the_program_refuses(project, validator):
    for text in ["tset: {}", "test: {harness: junit}", "test: {timeout: soon}", "test: {jobs: 0}",
                 "search: {confidence: 1}", "storage: {cache: 5X}", "build: {product: ../x}",
                 "test: {services: [{name: a}]}", "components: {a/b: {repo: x}}"]:
        assert not validator.is_valid(yaml.safe_load(text)), text
        refusal(project, "--recipe", project.write("sample.yaml", text))


def test_the_manual_names_every_key(validator):
    def keys(schema):
        if isinstance(schema, dict):
            yield from schema.get("properties", ())
            schema = list(schema.values())
        for inner in schema if isinstance(schema, list) else ():
            yield from keys(inner)

    manual = (SOURCE / "docs/recipe.md").read_text()
    assert [key for key in keys(validator.schema) if not re.search(rf"[`.]{key}[`.]", manual)] == []
