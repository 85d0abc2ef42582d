from yanxi.model.findings import has_errors, tally
from yanxi.rules.rule import RUNTIME_STAGE, STAGES
from yanxi.rules.verdict import stage_of
from yanxi.tools.checking.finding_selection import as_report
from yanxi.tools.checking.validating import omissions, tests_in_brief, validate
from yanxi.tools.tool import Answer, Call, ModuleParameters, tool


class ValidateParameters(ModuleParameters):
    run_tests: bool = True


@tool(None, "runs")
def module_validate(call: Call, parameters: ValidateParameters) -> Answer:
    """Check one module through all six stages, running its tests, and give the verdict."""
    done = validate(call, [parameters.module], parameters.run_tests)
    found = done.findings
    verdict = "invalid" if has_errors(found) else "valid"
    if verdict == "valid" and any(outcome.unrun for outcome in done.outcomes.values()):
        verdict = "not proven, since tests did not run"
    stages = {stage: tally(each for each in found if stage_of(each) == stage) for stage in STAGES}
    if parameters.run_tests:
        stages[RUNTIME_STAGE] += f"; {tests_in_brief(done.outcomes)}"
    else:
        stages[RUNTIME_STAGE] = "skipped, as `run_tests` is false"
    lines = [
        f"{done.modules[0].name}: {verdict}",
        *(f"{n} {STAGES[n]}: {text}" for n, text in stages.items()),
    ]
    lines += [*omissions(done.outcomes), done.baseline]
    return Answer("\n".join(lines), as_report(1, found), has_errors(found), found)
