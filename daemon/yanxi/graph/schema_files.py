"""The JSON files that contracts' schemas refer to, which the workspace must therefore load."""

from yanxi.graph import inputs
from yanxi.graph.incremental import Database, Index
from yanxi.graph.modules import contract, matching_folders
from yanxi.schemas.bundling import bundled


def self_contained(db: Database, folder: str, schema: object, asked: dict[str, bool] | None = None) -> object:
    """A schema of the module in `folder`, with the files that it refers to embedded."""

    def read(path: str) -> object:
        if asked is not None:
            asked[path] = True
        found = inputs.json_document(db, path)
        return found.value if found else None

    return bundled(schema, folder, read)


def _referenced_by(db: Database, folder: str) -> dict[str, bool]:
    own, asked = contract(db, folder), dict[str, bool]()
    for entry in own.entries.values() if own else ():
        self_contained(db, folder, entry.input_schema, asked)
        self_contained(db, folder, entry.output_schema, asked)
    return asked


referenced_documents = Index(matching_folders, _referenced_by)
