"""The `module_read` tool: what an agent needs to know about one module, in one short answer."""

from yanxi.engine.database import Database, query
from yanxi.knowledge.cards import card, entry_in_brief, interface_path
from yanxi.knowledge.markdown import block
from yanxi.knowledge.module_overview import summary
from yanxi.model.findings import tally
from yanxi.rules.verdict import module_diagnostics
from yanxi.semantics.entries import main_files
from yanxi.semantics.modules import module_files, require_module
from yanxi.tools.checking.run_time_text import without_run_time_text
from yanxi.tools.tool import Answer, Call, ModuleParameters, tool
from yanxi.workspace.services.quoting import Quoting

_SOURCE_CHARACTERS = 2000
_ROOM_FOR_ENTRIES = 3000


@tool("read", "reads")
def module_read(call: Call, parameters: ModuleParameters) -> Answer:
    """One module: its card, interface, findings, lessons and the start of its source."""
    with call.fresh() as db:
        quoting = call.workspace.service(Quoting)
        quoting.require_allowed()
        module = require_module(db, parameters.module)
        sections = [_card_with_interface(db, module.folder)]
        findings = [without_run_time_text(finding) for finding in module_diagnostics(db, module.name)]
        for path in (main_files(db, module.folder) or module_files(db, module.folder))[:1]:
            text = quoting.text(path)
            if text.strip():
                cut = " (the start)" if len(text) > _SOURCE_CHARACTERS else ""
                sections.append(f"{path}{cut}:\n{block(text[:_SOURCE_CHARACTERS].rstrip())}")
    return Answer("\n".join([*sections, tally(findings)]), findings=findings)


@query
def _card_with_interface(db: Database, folder: str) -> str:
    overview = summary(db, folder)
    if overview is None:
        return ""
    lines = [card(overview, with_entries=False).replace("\n\n", "\n").replace("\\\n", "\n").rstrip()]
    if overview.entries:
        lines.append("Entries:")
    used = 0
    for shown, entry in enumerate(overview.entries):
        brief = entry_in_brief(entry)
        used += len(brief)
        if used > _ROOM_FOR_ENTRIES:
            lines.append(
                f"- and {len(overview.entries) - shown} more, in {interface_path(overview.module.name)}"
            )
            break
        lines.append(brief)
    return "\n".join(lines)
