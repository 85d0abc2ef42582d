"""The `module_sync` tool. `syncing/` does the work."""

from yanxi.tools.syncing.contract_sync import sync_modules
from yanxi.tools.tool import Answer, Call, ModuleParameters, tool


class SyncParameters(ModuleParameters):
    dependencies: bool = False
    dry_run: bool = False


@tool(None, "replaces")
def module_sync(call: Call, parameters: SyncParameters) -> Answer:
    """Bring a contract's entries, calls and version (and dependencies, if asked) in line with the source."""
    return sync_modules(call, [parameters.module], parameters.dependencies, parameters.dry_run)
