from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.model.findings import Finding, Place
from yanxi.model.positions import START_OF_FILE
from yanxi.rules.rule import file_rule
from yanxi.semantics.contract_names import shadowed_by
from yanxi.semantics.imports import imports_of
from yanxi.semantics.modules import SourceFile, contract_reading, module_at

_CONTRACT_STEMS = frozenset(name.removesuffix(".json") for name in paths.CONTRACT_FILES)


@file_rule(2, "warning")
def import_shadowed(db: Database, file: SourceFile) -> Iterator[Finding]:
    """An import without an extension can load a contract in place of the code that it means.

    Node tries `module.json` before `module/index.js`, and ts-node tries it before `module.ts`. It is a
    warning because a bundler may try them in another order.

        const { start } = require("./module");        // beside module.json and module/index.js

    Rename the contract from `module.json` to `yanxi.json`. Nothing else needs to change.
    """
    if not file.language.imports_json:
        return
    for item, location in imports_of(db, file.path):
        stem = paths.basename(item.source).lower()
        if stem not in _CONTRACT_STEMS or item.type_only or location.kind not in ("project", "opaque"):
            continue
        contract_path = _contract_beside(db, location.unit, stem)
        if contract_path and (shadowed := shadowed_by(db, contract_path)):
            [new_name] = set(paths.CONTRACT_FILES) - {paths.basename(contract_path)}
            message = (
                f"`{item.source}` can load the contract {contract_path} in place of {shadowed}; "
                f"rename the contract to {new_name}"
            )
            related = (Place(contract_path, START_OF_FILE, "the contract"),)
            yield Finding(file.path, item.span, message, related, {"contract": contract_path})


def _contract_beside(db: Database, unit: str, stem: str) -> str | None:
    """The contract named `stem`.json beside the file or folder of that name through which `unit` is found."""
    for path in paths.upwards(unit):
        if paths.basename(path).lower().partition(".")[0] == stem:
            module = module_at(db, paths.parent(path))
            if module and paths.basename(module.contract_path) == f"{stem}.json":
                return module.contract_path if contract_reading(db, module.folder) else None
    return None
