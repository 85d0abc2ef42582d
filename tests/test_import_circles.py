"""`yanxi check` keeps the packages in layers. This keeps the files inside them from importing in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import yanxi
import yanxi_lsp


def source_files():
    for package in (yanxi, yanxi_lsp):
        folder = Path(package.__file__).parent
        for path in folder.rglob("*.py"):
            if "sample" not in path.relative_to(folder).parts:
                yield ".".join(path.relative_to(folder.parent).with_suffix("").parts), path


def imported_names(path):
    """Including the imports inside functions and under `TYPE_CHECKING`."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_files_import_one_another_in_a_circle():
    files = dict(source_files())
    imports = {module: files.keys() & set(imported_names(path)) for module, path in files.items()}
    assert "yanxi.server.session" in imports["yanxi.server.daemon"]
    TopologicalSorter(imports).prepare()
