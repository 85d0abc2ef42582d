from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.findings import Finding
from yanxi.rules.cross_module.mismatch_findings import proved_member_finding
from yanxi.rules.cross_module.mismatch_proofs import member_proof
from yanxi.rules.rule import file_rule
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.uses import mismatches


@file_rule(3, "error")
def member_missing(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A method, field, property or enum member is used on a type that does not have it.

    The receiver's type must be [declared or evident](types.md), and all its members known. So nothing is
    said of a class with a base outside the project, an unknown decorator, a metaclass or `__getattr__`, nor
    of a variable whose type the function tests. In Python the member must also be absent from every
    subclass, and assigned nowhere. What cannot be proved, in JavaScript for one, is left to `name-removed`.

        cart.total()        # `Cart.total` was renamed to `gross`

    Take the new name, or restore the member.
    """
    for mismatch in mismatches(db, file.path):
        if mismatch.kind == "member" and member_proof(db, file.language, mismatch) == "proved":
            yield proved_member_finding(db, file.path, mismatch)
