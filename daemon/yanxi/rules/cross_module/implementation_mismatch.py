from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.findings import Finding
from yanxi.rules.rule import file_rule
from yanxi.semantics.declared import defined_at
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.uses import mismatches


@file_rule(3, "error")
def implementation_mismatch(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A type does not satisfy the interface or abstract base that it declares or is used as.

    In Go the mark is where the value is assigned, passed or returned, and the numbers of parameters and
    results count too. In TypeScript it is on the class, the object literal or the argument. In Python it is
    where a class that still has an abstract method is instantiated.

        var _ stock.Saver = memory{}        // `Saver` has gained `Load`

    Add the member, or take it out of the interface.
    """
    for mismatch in mismatches(db, file.path):
        if mismatch.kind == "implementation" and mismatch.receiver != "likely":
            subject = f"`{mismatch.name}`" if mismatch.name else "this object"
            related = defined_at(db, mismatch.definition, "required here")
            yield Finding(file.path, mismatch.span, f"{subject} {mismatch.text}", related)
