from yanxi.graph.modules import modules
from yanxi.knowledge.project_map import project_map
from yanxi.tools.tool import Answer, Call, Parameters, tool
from yanxi.workspace.memory import global_lessons
from yanxi.workspace.services.quoting import Quoting


class DiscoverParameters(Parameters):
    lazy: bool = False
    """Names only."""


@tool("discover", "reads")
def module_discover(call: Call, parameters: DiscoverParameters) -> Answer:
    """The project map: each module's purpose, build order, warnings, recent lessons. Start here."""
    with call.fresh() as db:
        call.workspace.service(Quoting).require_allowed()
        if not modules(db):
            return Answer(
                f"No modules yet. Make one with {call.either('module_create', 'create')}, "
                "or run `yanxi init` on existing code."
            )
        return Answer(project_map(db, parameters.lazy, global_lessons()))
