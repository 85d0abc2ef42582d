"""The JSON files that contracts' schemas refer to, which the workspace must therefore load."""

from yanxi.graph import inputs
from yanxi.graph.baseline import promises_in
from yanxi.graph.incremental import Database, Index
from yanxi.graph.modules import contract, matching_folders
from yanxi.model.json_document import JsonDocument


def _referenced_by(db: Database, folder: str) -> dict[str, bool]:
    asked: dict[str, bool] = {}

    def read(path: str) -> JsonDocument | None:
        asked[path] = True
        return inputs.json_document(db, path)

    if own := contract(db, folder):
        promises_in(folder, own, read)
    return asked


referenced_documents = Index(matching_folders, _referenced_by)
