from yanxi.model.diagnostics import tally
from yanxi.tools.building.creating import UnknownLanguageError, create, require_language
from yanxi.tools.building.steps import all_or_nothing, start_here_if_no_project, static_findings
from yanxi.tools.building.template_prompt import template_prompt
from yanxi.tools.tool import Answer, Call, Parameters, tool


class NewModuleParameters(Parameters):
    name: str
    language: str = ""
    description: str = ""


@tool("create", "writes")
def module_create(call: Call, parameters: NewModuleParameters) -> Answer:
    """Create a module: contract, one handler and a test case."""
    start_here_if_no_project(call)
    try:
        with all_or_nothing(call) as steps:
            language = require_language(steps.db, parameters.language)
            module = create(steps, parameters.name, language, parameters.description)
            findings = static_findings(steps.db, module)
            steps.lines.append(f"Checked: {tally(findings)}.")
    except UnknownLanguageError as error:
        return template_prompt(error)
    return steps.answer(findings, module=module.name, folder=module.folder)
