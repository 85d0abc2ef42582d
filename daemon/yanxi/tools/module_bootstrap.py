from yanxi.model.diagnostics import tally
from yanxi.tools.building.creating import UnknownLanguageError, create, require_language
from yanxi.tools.building.steps import BlockedError, all_or_nothing, start_here_if_no_project, static_findings
from yanxi.tools.building.template_prompt import template_prompt
from yanxi.tools.building.wiring import wire
from yanxi.tools.module_create import NewModuleParameters
from yanxi.tools.tool import Answer, Call, tool


@tool("bootstrap", "replaces")
def module_bootstrap(call: Call, parameters: NewModuleParameters) -> Answer:
    """Create, check, wire and explain a module; all or nothing."""
    start_here_if_no_project(call)
    try:
        with all_or_nothing(call) as steps:
            language = require_language(steps.db, parameters.language)
            module = create(steps, parameters.name, language, parameters.description)
            findings = static_findings(steps.db, module)
            steps.lines.append(f"Checked: {tally(findings)}. `module_validate` runs its test.")
            wire(steps)
            steps.explain()
    except UnknownLanguageError as error:
        return template_prompt(error)
    except BlockedError as error:
        return error.answer("Nothing was created")
    return steps.answer(findings, module=module.name, folder=module.folder)
