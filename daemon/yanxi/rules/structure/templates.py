"""The faults of added languages, which `config-invalid` reports."""

from collections.abc import Iterator

from yanxi.graph.incremental import Database
from yanxi.graph.languages import templates
from yanxi.rules.rule import Finding


def template_faults(db: Database) -> Iterator[Finding]:
    for path, reading in templates(db).items():
        for problem in reading.problems:
            yield Finding(path, problem.span, f"{problem.text}; until it is mended, the language is not read")
