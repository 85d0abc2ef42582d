"""Writes the routers and `INDEX.md`."""

from yanxi.graph.dependencies import build_order, dependencies
from yanxi.graph.incremental import Database
from yanxi.graph.languages import languages
from yanxi.graph.modules import contract, modules
from yanxi.knowledge.markdown import cell
from yanxi.knowledge.summary import purpose
from yanxi.languages.language import Language
from yanxi.languages.routers import Router, UnwirableError, router_of
from yanxi.model import paths
from yanxi.model.errors import counted, listed
from yanxi.tools.building.creating import add_project_files, site_at
from yanxi.tools.building.router_plan import handlers_of, router_plan
from yanxi.tools.building.steps import BlockedError, Steps, require_sound
from yanxi.workspace.generated import marked, write_generated

INDEX_PATH = "INDEX.md"


def wire(steps: Steps) -> None:
    """Raises `BlockedError` before it has staged a router."""
    db = steps.db
    contracts = {module: contract(db, folder) for folder, module in modules(db).items()}
    require_sound(db, [module for module, own in contracts.items() if not own or own.status != "archived"])
    served = {module.language for module, own in contracts.items() if handlers_of(own)}
    routers = {each: _router(steps, each) if each in served else None for each in languages(db).values()}
    for language, router in routers.items():
        path = f"{paths.ROUTERS_FOLDER}/main{language.extensions[0]}"
        if router:
            _write(steps, path, _marked(router.source, language))
            count = sum(len(handlers_of(own)) for each, own in contracts.items() if each.language == language)
            command = router.command.replace("{path}", path)
            steps.lines.append(f"{path}: {counted(count, 'handler')}; serve with `{command} -http 8080`")
        elif language in served:
            steps.lines.append(f"No {language.name} router: its template has no `wire.router_tmpl`.")
        else:
            write_generated(steps.transaction, path, None, explicit=True)
    unserved = [
        f"`{module.name}.{entry}`"
        for module, own in contracts.items()
        if own and own.status != "archived"
        for entry in own.transport.http.routes.keys() - handlers_of(own)
    ]
    if unserved:
        steps.lines.append(
            f"Routed but not served, for want of an `input_schema`: {listed(sorted(unserved), 10)}"
        )
    if not served:
        steps.lines.append("No router: no entry has an `input_schema`, which is what makes it a handler.")
    _write(steps, INDEX_PATH, marked(_index(db)))
    steps.lines.append(f"{INDEX_PATH}: {counted(len(contracts), 'module')}")
    steps.settle()


def _router(steps: Steps, language: Language) -> Router | None:
    add_project_files(steps, language, paths.ROUTERS_FOLDER)
    steps.settle()
    try:
        site = site_at(steps, paths.ROUTERS_FOLDER, language)
        return router_of(language, router_plan(steps.db, language, site))
    except UnwirableError as error:
        raise BlockedError(str(error), ()) from None


def _marked(source: str, language: Language) -> bytes:
    if source.startswith(("#!", "<?")):
        # Such a line must stay the first, so the mark goes after it.
        first, _, source = source.partition("\n")
        return marked(source, f"{first}\n{language.comment}", "")
    # Without the blank line, Go would take the mark for the package's documentation.
    return marked("\n" + source, language.comment, "")


def _write(steps: Steps, path: str, content: bytes) -> None:
    if copy := write_generated(steps.transaction, path, content, explicit=True):
        steps.lines.append(f"{path} was written or edited by hand; that version is kept as {copy}")


def _index(db: Database) -> str:
    rows = [
        ["Module", "Version", "Status", "Language", "Folder", "Depends on", "Handlers", "Purpose"],
        ["---"] * 8,
    ]
    for module in (module for group in build_order(db) for module in group):
        own = contract(db, module.folder)
        texts = (
            module.name,
            own.version if own else "",
            own.status if own else "",
            module.language.name if module.language else "",
            module.folder or ".",
            ", ".join(other.name for other in dependencies(db, module.folder)),
            ", ".join(handlers_of(own)),
            purpose(db, module.folder),
        )
        rows.append([cell(text) for text in texts])
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"# Modules\n\nDependencies come first.\n\n{table}"
