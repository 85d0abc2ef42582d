from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.findings import Finding
from yanxi.rules.cross_module.mismatch_findings import call_finding, proved_member_finding
from yanxi.rules.cross_module.mismatch_proofs import call_proof, member_proof
from yanxi.rules.rule import file_rule
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.uses import mismatches


@file_rule(3, "error")
def call_mismatch(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A call does not fit the signature of what it calls.

    It has too few or too many arguments, an unknown keyword or an unknown key in a literal, or in Go takes
    the wrong number of results. Constructors count, and so do those of dataclasses and named tuples. The
    types of the arguments are not checked. A function behind an unknown decorator, a method that a Python
    subclass overrides, and JavaScript are left to `name-removed`. A call that is expected to raise
    `TypeError` is exempt.

        price(sku)        # def price(sku, currency)

    Pass the argument, or give the new parameter a default.
    """
    for mismatch in mismatches(db, file.path):
        if mismatch.kind == "call" and call_proof(db, file.language, mismatch) == "proved":
            yield call_finding(db, file.path, mismatch)
        elif mismatch.kind == "key" and member_proof(db, file.language, mismatch) == "proved":
            yield proved_member_finding(db, file.path, mismatch)
