import re
from collections.abc import Iterator

from yanxi.graph import inputs
from yanxi.graph.incremental import Database
from yanxi.graph.modules import contract_reading, modules
from yanxi.model import paths
from yanxi.model.errors import correction, did_you_mean, no_such
from yanxi.model.positions import START_OF_FILE
from yanxi.rules import registry
from yanxi.rules.analysis.convention import convention_problems
from yanxi.rules.declared import unknown_module
from yanxi.rules.rule import Finding, project_rule
from yanxi.rules.structure.templates import template_faults


@project_rule(1, "error")
def config_invalid(db: Database) -> Iterator[Finding]:
    """`project.json`, `conventions.json` or a language template is faulty, or a folder is unreadable.

    A faulty key falls back to its default, and the other keys still hold.

        {"rules": {"dependancy-cycle": "off"}}

    Correct the marked place: here, the rule is `dependency-cycle`.
    """
    yield from convention_problems(db)
    yield from template_faults(db)
    for folder, reason in inputs.unreadable(db, None).items():
        message = f"`{folder or '.'}` was not checked: {reason}; mend that, or add it to `exclude`"
        yield Finding(paths.CONFIG_PATH, START_OF_FILE, message, severity="warning")
    reading = inputs.config_reading(db)
    if reading is None:
        return
    for problem in reading.problems:
        yield Finding(paths.CONFIG_PATH, problem.span, problem.text)
    settings, document = inputs.config(db), reading.document
    for code in settings.rules.keys() - registry.rules().keys():
        message, data = no_such("rule", code, registry.rules()), correction(code, registry.rules())
        yield Finding(paths.CONFIG_PATH, document.span("rules", code), message, data=data)
    for depth, layer in enumerate(settings.layers):
        for index, pattern in enumerate(layer):
            if not re.search(r"[*?\[/]", pattern) and pattern not in modules(db):
                place = paths.CONFIG_PATH, document.value_span("layers", depth, index)
                yield from unknown_module(db, pattern, place)


@project_rule(1, "warning")
def key_misspelt(db: Database) -> Iterator[Finding]:
    """A key in a contract or in `project.json` is nearly, but not quite, one that Yanxi knows.

    Unknown keys are kept and ignored, so a slip would silently switch a check off.

        "dependancies": ["stock"]

    Take the suggested spelling.
    """
    readings = [
        (module.contract_path, contract_reading(db, folder)) for folder, module in modules(db).items()
    ]
    for path, reading in (*readings, (paths.CONFIG_PATH, inputs.config_reading(db))):
        for mark, meant in reading.misspellings if reading else ():
            message = f"unknown key `{mark.text}`{did_you_mean(meant)}"
            yield Finding(path, mark.span, message, data={"name": mark.text, "suggestion": meant})
