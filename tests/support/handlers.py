"""Modules with handlers and cases, for the tests of stage 5."""

import json
import textwrap

import psutil

from tests.support.projects import contract
from yanxi.rules.verdict import stage_of

ANY_OBJECT = {"type": "object"}
EXTENSIONS = {"python": "py", "go": "go", "typescript": "ts", "javascript": "js"}


def add_module(project, source, entries, cases=None, name="calc", language="python", **keys):
    """`entries` is a list of names that take any object, or the entries as the contract spells them."""
    folder = f"source/modules/{name}"
    entries = {each: {} for each in entries} if isinstance(entries, list) else entries
    entries = {each: {"input_schema": ANY_OBJECT, **entry} for each, entry in entries.items()}
    project.put(f"{folder}/{name}.{EXTENSIONS[language]}", textwrap.dedent(source).lstrip("\n"))
    project.put(
        f"{folder}/module.json", contract(name, language=language, interface={"entries": entries}, **keys)
    )
    if cases is not None:
        project.put(f"{folder}/test_cases.json", json.dumps({"cases": cases}, indent=2))


def written_only(**constraints):
    return {"constraints": {"generated_tests": False, **constraints}}


def runtime_findings(project):
    return [found for found in project.diagnostics() if stage_of(found) == 5]


def failures(project, name="calc"):
    """Validate, and give the errors and warnings of stage 5."""
    project.call("module_validate", module=name)
    return [found for found in runtime_findings(project) if found.severity != "info"]


def by_case(found):
    """Each message by the number of its case."""
    assert all(each.message.startswith("case ") for each in found), [each.message for each in found]
    return {int(each.message.split()[1].rstrip(":")): each for each in found}


def pid_in(path):
    """The process id that a handler wrote, once it has."""
    return int(path.read_text() or 0) if path.exists() else 0


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
