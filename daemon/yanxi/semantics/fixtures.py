"""Recognises source that tests use as input. It may be broken on purpose, so a fault in it is no error."""

import re

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.semantics.modules import SourceFile

_DATA_FOLDER = re.compile(r"(?:^|/)_*(?:(?:test[-_]?)?fixtures?|test[-_]?(?:data|files)|snapshots)_*(?:/|$)")


def is_test_data(db: Database, file: SourceFile) -> bool:
    return bool(_DATA_FOLDER.search(paths.parent(file.path)))
