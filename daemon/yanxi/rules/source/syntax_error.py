from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.findings import Finding
from yanxi.rules.rule import file_rule
from yanxi.semantics import inputs
from yanxi.semantics.fixtures import is_test_data
from yanxi.semantics.modules import SourceFile


@file_rule(2, "error")
def syntax_error(db: Database, file: SourceFile) -> Iterator[Finding]:
    """Source is certainly invalid, in every current version of its language.

    In Python, the interpreter's own parser refuses it even with newer syntax allowed. In Go, TypeScript and
    JavaScript, its brackets do not pair up, a string or comment never ends, or it holds a merge conflict.
    Where it is not certain, or the file is test data, the finding is `source-unparsed`. Nothing is reported
    missing from the file until it parses.

        def price(sku: str -> int:

    Correct the syntax.
    """
    facts = inputs.facts(db, file.path)
    if facts.problem and facts.is_invalid and not is_test_data(db, file):
        yield Finding(file.path, facts.problem.span, facts.problem.text)
