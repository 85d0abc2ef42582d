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


def github(root: Path, found: Sequence[Diagnostic]) -> Iterator[str]:
    prefix = _below_repository(root)
    for each in found:
        span, file = each.span, paths.join(prefix, each.path).translate(_PROPERTY_ESCAPES)
        columns = f",col={span.column},endColumn={span.end_column}" * (span.line == span.end_line)
        place = f"file={file},line={span.line},endLine={span.end_line}{columns},title={each.code}"
        level = each.severity.replace("info", "notice")
        yield f"::{level} {place}::{each.message.translate(_MESSAGE_ESCAPES)}"


def sarif(root: Path, found: Sequence[Diagnostic]) -> dict[str, Any]:
    prefix = _below_repository(root)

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
            "ruleId": each.code,
            "level": each.severity.replace("info", "note"),
            "message": _message(each.message),
            "locations": [location(each.path, each.span)],
            "relatedLocations": [
                {"id": number, "message": _message(place.note), **location(place.path, place.span)}
                for number, place in enumerate(each.related, 1)
            ],
        }
        for each in found
    ]
    described = [
        {
            "id": code,
            "shortDescription": {"text": rules()[code].summary},
            "help": {"text": rules()[code].manual},
        }
        for code in sorted({each.code for each in found})
    ]
    driver = {"name": "yanxi", "version": __version__, "rules": described}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, square brackets would start a link."""
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}


def _below_repository(root: Path) -> str:
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return "" if top == root else root.relative_to(top).as_posix()
