from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.findings import Finding
from yanxi.rules.cross_module.mismatch_proofs import was_synchronous
from yanxi.rules.rule import file_rule
from yanxi.semantics.declared import defined_at
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.uses import mismatches


@file_rule(3, "warning")
def await_missing(db: Database, file: SourceFile) -> Iterator[Finding]:
    """The result of an async function is dropped, or used as if it were the value.

    A Python coroutine that is dropped never runs. A JavaScript promise does, so dropping one is reported
    only where the function has become async since the baseline.

        total = price(sku) * count        # async def price(sku)

    Await the call.
    """
    for mismatch in mismatches(db, file.path):
        if mismatch.kind != "await" or mismatch.definition is None:
            continue
        has_changed = was_synchronous(db, mismatch.definition)
        if has_changed or (mismatch.is_certain and mismatch.receiver != "likely"):
            state = "has become async" if has_changed else "is async"
            message = f"`{mismatch.name}` {state}, and {mismatch.text}; await it"
            related = defined_at(db, mismatch.definition)
            yield Finding(file.path, mismatch.span, message, related, {"name": mismatch.name})
