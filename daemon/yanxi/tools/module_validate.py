from yanxi.graph.modules import require_module
from yanxi.model.diagnostics import has_errors, tally
from yanxi.rules.findings import stage_of
from yanxi.rules.registry import rules
from yanxi.rules.rule import STAGES
from yanxi.tools.checking import as_report, findings_of
from yanxi.tools.module_read import ModuleParameters
from yanxi.tools.tool import Answer, Call, tool


@tool("validate", "reads")
def module_validate(call: Call, parameters: ModuleParameters) -> Answer:
    """Check one module through every stage, and give the verdict."""
    with call.fresh() as db:
        module = require_module(db, parameters.module)
        found = findings_of(db, [module])
    lines = [f"{module.name}: {'invalid' if has_errors(found) else 'valid'}"]
    for stage in sorted({rule.stage for rule in rules().values()} & STAGES.keys()):
        lines.append(f"{stage} {STAGES[stage]}: {tally(each for each in found if stage_of(each) == stage)}")
    return Answer("\n".join(lines), as_report(1, found), has_errors(found), found)
