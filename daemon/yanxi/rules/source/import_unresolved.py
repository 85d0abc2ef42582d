from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.model.findings import Finding
from yanxi.rules.rule import file_rule
from yanxi.semantics.imports import imports_of, locate
from yanxi.semantics.modules import SourceFile


@file_rule(2, "warning")
def import_unresolved(db: Database, file: SourceFile) -> Iterator[Finding]:
    """An import looks like the project's own, but leads to no file.

    The file may have been moved or deleted. It is only a warning because a build may generate or compile
    it. An import that the code expects to fail, such as one under `except ImportError`, is exempt.

        from shop.stok import reserve

    Correct the import, or silence a generated one with `yanxi: ignore[import-unresolved]`.
    """
    for item, location in imports_of(db, file.path):
        if location.kind == "unresolved" and not item.optional:
            whole = locate(db, file.language, paths.parent(file.path), item.source).kind == "unresolved"
            span, name = (item.span, item.source) if whole else (item.name_span or item.span, item.name)
            yield Finding(
                file.path, span, f"`{name}` leads to no file in the project; was it moved or deleted?"
            )
