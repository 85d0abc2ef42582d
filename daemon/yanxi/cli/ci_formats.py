"""Findings for CI: GitHub's workflow commands and SARIF 2.1.0. Both take paths from the repository's top."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from yanxi import __version__
from yanxi.model import paths
from yanxi.model.findings import Diagnostic
from yanxi.model.positions import Span
from yanxi.rules.all_rules import rules

_MESSAGE_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = {**_MESSAGE_ESCAPES, ord(":"): "%3A", ord(","): "%2C"}


def github(root: Path, diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    prefix = _path_from_repository_root(root)
    for diagnostic in diagnostics:
        span = diagnostic.span
        file = paths.join(prefix, diagnostic.path).translate(_PROPERTY_ESCAPES)
        columns = f",col={span.column},endColumn={span.end_column}" if span.line == span.end_line else ""
        place = f"file={file},line={span.line},endLine={span.end_line}{columns},title={diagnostic.code}"
        level = diagnostic.severity.replace("info", "notice")
        yield f"::{level} {place}::{diagnostic.message.translate(_MESSAGE_ESCAPES)}"


def sarif(root: Path, diagnostics: Sequence[Diagnostic]) -> dict[str, Any]:
    prefix = _path_from_repository_root(root)

    def location(path: str, span: Span) -> dict[str, Any]:
        region = {
            "startLine": span.line,
            "startColumn": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        }
        artifact = {"uri": quote(paths.join(prefix, path), errors="replace")}
        return {"physicalLocation": {"artifactLocation": artifact, "region": region}}

    results = [
        {
            "ruleId": diagnostic.code,
            "level": diagnostic.severity.replace("info", "note"),
            "message": _message(diagnostic.message),
            "locations": [location(diagnostic.path, diagnostic.span)],
            "relatedLocations": [
                {"id": number, "message": _message(place.note), **location(place.path, place.span)}
                for number, place in enumerate(diagnostic.related, 1)
            ],
        }
        for diagnostic in diagnostics
    ]
    rule_descriptors = [
        {
            "id": code,
            "shortDescription": {"text": rules()[code].summary},
            "help": {"text": rules()[code].manual},
        }
        for code in sorted({diagnostic.code for diagnostic in diagnostics})
    ]
    driver = {"name": "yanxi", "version": __version__, "rules": rule_descriptors}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, square brackets would start a link."""
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}


def _path_from_repository_root(root: Path) -> str:
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return "" if top == root else root.relative_to(top).as_posix()
