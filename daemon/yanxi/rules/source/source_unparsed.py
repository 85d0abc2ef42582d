from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.findings import Finding
from yanxi.rules.rule import file_rule
from yanxi.semantics import inputs
from yanxi.semantics.modules import SourceFile


@file_rule(2, "warning")
def source_unparsed(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A source file, or a part of one, could not be read: a syntax error, not text, or too large.

    What could be read is still checked. Such a file may define anything, so nothing is reported missing
    from it.

    Mend the file, or add it to `exclude` in `.yanxi/project.json`.
    """
    if problem := inputs.facts(db, file.path).problem:
        yield Finding(file.path, problem.span, f"{problem.text}; the file is not fully checked")
