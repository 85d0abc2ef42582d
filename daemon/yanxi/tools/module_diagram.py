"""The `module_diagram` tool: draws the modules with `knowledge/diagram/` and writes the file."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, WithJsonSchema

from yanxi.knowledge.diagram import additions, drawio, drawio_file, merging
from yanxi.knowledge.diagram.additions import EDGE_SCHEMA, NODE_SCHEMA, AddedEdge, AddedNode
from yanxi.knowledge.diagram.architecture import architecture
from yanxi.knowledge.diagram.mermaid import mermaid
from yanxi.knowledge.diagram.model import Diagram
from yanxi.knowledge.diagram.selection import select
from yanxi.knowledge.diagram.svg import svg
from yanxi.model import paths
from yanxi.model.errors import UserError
from yanxi.semantics import inputs
from yanxi.tools.checking.finding_selection import require_modules
from yanxi.tools.tool import Answer, Call, Parameters, tool
from yanxi.workspace.services.quoting import Quoting
from yanxi.workspace.writing.generated import marked, write_generated
from yanxi.workspace.writing.writes import IGNORES_ITSELF, Transaction, transact

_FOLDER = f"{paths.CARDS_FOLDER}/diagrams"
_EASY_TO_READ = 40
_SUFFIXES = {"drawio": (".drawio", ".xml"), "svg": (".svg",), "mermaid": (".mmd", ".mermaid")}


class DiagramParameters(Parameters):
    format: Literal["drawio", "svg", "mermaid"] | None = None
    path: str = ""
    focus: str = ""
    depth: Annotated[int, Field(ge=0)] = 1
    nodes: list[Annotated[AddedNode, WithJsonSchema(NODE_SCHEMA)]] = []
    edges: list[Annotated[AddedEdge, WithJsonSchema(EDGE_SCHEMA)]] = []


class _Drawing(NamedTuple):
    diagram: Diagram
    text: str
    has_lost_edits: bool = False


@tool("diagram", "replaces")
def module_diagram(call: Call, parameters: DiagramParameters) -> Answer:
    """Draw the modules, or those within `depth` of `focus`, to a file. Edits made in draw.io are kept."""
    root = call.workspace.root
    with call.fresh() as db:
        call.workspace.service(Quoting).require_allowed()
        require_modules(db)
        title = inputs.config(db).name or root.name
        modules, dependencies = architecture(db)
    if not modules:
        raise UserError(
            f"there are no modules to draw; `yanxi check` shows what is wrong in {paths.CONFIG_PATH}"
        )
    form, path = _destination(root, parameters)

    # A large layout takes seconds, so it is made before the write lock, which a save may be waiting for.
    @cache
    def drawn_over(old: bytes | None) -> _Drawing:
        nodes = dict(modules)
        edges = dict(dependencies)
        file, page = drawio_file.open_page(path, old)
        additions.add_earlier(nodes, edges, page)
        additions.add(nodes, edges, parameters.nodes, parameters.edges)
        if parameters.focus:
            additions.require_name(parameters.focus, nodes)
        diagram = select(title, nodes, edges.values(), parameters.focus, parameters.depth)
        if form != "drawio":
            return _Drawing(diagram, svg(diagram) if form == "svg" else mermaid(diagram))
        has_lost_edits = merging.merge(page, drawio.cells(diagram))
        return _Drawing(diagram, drawio_file.file_text(file), has_lost_edits)

    def stage(transaction: Transaction) -> Answer:
        diagram, text, has_lost_edits = drawn_over(transaction.read(path) if form == "drawio" else None)
        _ignore_in_git(transaction, path)
        if form == "drawio":
            copy = transaction.copy_to_trash(path) if has_lost_edits else None
            transaction.write(path, text.encode())
        else:
            content = marked(text) if form == "svg" else marked(text, "%%", "")
            copy = write_generated(transaction, path, content, explicit=True)
        lines = [path, diagram.caption]
        if copy:
            lines.append(f"The former file is kept as {copy}")
        if len(diagram.nodes) > _EASY_TO_READ and not parameters.focus:
            lines.append("A `focus` would be easier to read.")
        return Answer("\n".join(lines), {"path": path, "content": text})

    drawn_over(Transaction(root).read(path) if form == "drawio" else None)
    return transact(root, stage)


def _destination(root: Path, parameters: DiagramParameters) -> tuple[str, str]:
    """The format, which a suffix may imply, and the path from the root."""
    suffix = paths.extension(parameters.path).lower()
    implied = next((form for form, suffixes in _SUFFIXES.items() if suffix in suffixes), None)
    form = parameters.format or implied or "drawio"
    # Under any other name, a diagram could pass for source, a contract or a setting.
    if parameters.path and implied is None:
        raise UserError(f"{parameters.path} is not a diagram's name; end `path` in {_SUFFIXES[form][0]}")
    if implied not in (None, form):
        raise UserError(f"`path` ends in {suffix}, but `format` is {form}; end it in {_SUFFIXES[form][0]}")
    focus = "".join(letter if letter.isalnum() else "-" for letter in parameters.focus[:50])
    stem = f"architecture-{focus}" if focus else "architecture"
    path = parameters.path or f"{_FOLDER}/{stem}{_SUFFIXES[form][0]}"
    return form, Transaction(root).locate(path).relative_to(root).as_posix()


def _ignore_in_git(transaction: Transaction, path: str) -> None:
    """A team may track its cards, so the folder of diagrams ignores itself too."""
    for folder in (paths.CARDS_FOLDER, _FOLDER):
        if paths.is_within(path, folder) and not transaction.locate(folder).exists():
            transaction.write(f"{folder}/.gitignore", IGNORES_ITSELF)
