import re
from collections.abc import Iterator

from yanxi.graph import inputs
from yanxi.graph.conventions import convention_readings
from yanxi.graph.incremental import Database
from yanxi.graph.languages import templates
from yanxi.graph.modules import contract_reading, modules
from yanxi.model import paths
from yanxi.model.conventions import CONVENTIONS_PATH
from yanxi.model.errors import correction, no_such
from yanxi.model.json_document import JsonDocument
from yanxi.model.positions import START_OF_FILE
from yanxi.rules import registry
from yanxi.rules.declared import misspelt_keys, problems_of, unknown_module
from yanxi.rules.rule import Finding, project_rule


@project_rule(1, "error")
def config_invalid(db: Database) -> Iterator[Finding]:
    """`project.json`, `conventions.json` or a language template is faulty, or a folder is unreadable.

    A faulty key falls back to its default, and the other keys still hold.

        {"rules": {"dependancy-cycle": "off"}}

    Correct the marked place: here, the rule is `dependency-cycle`.
    """
    yield from _faults_of_conventions(db)
    yield from _faults_of_templates(db)
    for folder, reason in inputs.unreadable(db, None).items():
        message = f"`{folder or '.'}` was not checked: {reason}; mend that, or add it to `exclude`"
        yield Finding(paths.CONFIG_PATH, START_OF_FILE, message, severity="warning")
    if reading := inputs.config_reading(db):
        yield from problems_of(paths.CONFIG_PATH, reading)
        yield from _unknown_names(db, reading.document)


@project_rule(1, "warning")
def key_misspelt(db: Database) -> Iterator[Finding]:
    """A key in a contract or in `project.json` is nearly, but not quite, one that Yanxi knows.

    Unknown keys are kept and ignored, so a slip would silently switch a check off.

        "dependancies": ["stock"]

    Take the suggested spelling.
    """
    for folder, module in modules(db).items():
        yield from misspelt_keys(module.contract_path, contract_reading(db, folder))
    yield from misspelt_keys(paths.CONFIG_PATH, inputs.config_reading(db))


def _unknown_names(db: Database, document: JsonDocument) -> Iterator[Finding]:
    settings = inputs.config(db)
    for code in settings.rules.keys() - registry.rules().keys():
        message, data = no_such("rule", code, registry.rules()), correction(code, registry.rules())
        yield Finding(paths.CONFIG_PATH, document.span("rules", code), message, data=data)
    for depth, layer in enumerate(settings.layers):
        for index, pattern in enumerate(layer):
            if not re.search(r"[*?\[/]", pattern) and pattern not in modules(db):
                place = paths.CONFIG_PATH, document.value_span("layers", depth, index)
                yield from unknown_module(db, pattern, place)


def _faults_of_conventions(db: Database) -> Iterator[Finding]:
    for reading in convention_readings(db):
        yield from problems_of(CONVENTIONS_PATH, reading)
        yield from (found._replace(severity="warning") for found in misspelt_keys(CONVENTIONS_PATH, reading))


def _faults_of_templates(db: Database) -> Iterator[Finding]:
    for path, reading in templates(db).items():
        for problem in reading.problems:
            yield Finding(path, problem.span, f"{problem.text}; until it is mended, the language is not read")
