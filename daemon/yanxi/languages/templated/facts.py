"""What a template's patterns find in a file."""

import re
from bisect import bisect_right

from yanxi.languages.syntax import first_paragraph, ignores_in_line, one_line
from yanxi.languages.templated.patterns import Capture, captures
from yanxi.languages.templated.template import Template
from yanxi.model.facts import Definition, Facts, Import, Reference
from yanxi.model.positions import Span, name_span

# A signature or comment is read only so far, so that a file of one long line takes linear time.
_REACH = 200


def extract(template: Template, text: str) -> Facts:
    file, checks = _File(text, template.handler.comment), template.checks
    imports = tuple(
        Import(found[0].text, file.span(found[0]))
        for found in captures(checks.import_extract_regex, file.code)
    )
    origins = {
        words[-1]: index for index, item in enumerate(imports) if (words := words_of(item.source, template))
    }
    references = []
    for found in captures(checks.call_extract_regex, file.code):
        # Only an imported name is certainly a module; any other may be a variable.
        if len(found) >= 2 and (words := words_of(found[0].text, template)) and words[-1] in origins:
            first, name = file.span(found[0]), f"{words[-1]}.{found[1].text.replace('.', '_')}"
            parts = first, file.span(found[1])
            references.append(
                Reference(name, first.line, first.column, "call", origins[words[-1]], parts=parts)
            )
    commented = ((number, line) for number, line in enumerate(file.lines, 1) if file.comment in line)
    return Facts(
        definitions=_definitions(template, file),
        imports=imports,
        references=tuple(references),
        doc=file.comment_from(1 + text.startswith("#!"), 1),
        ignores=tuple(mark for number, line in commented for mark in ignores_in_line(line, number, 1)),
    )


def words_of(source: str, template: Template) -> list[str]:
    """The steps of an import, whatever the language puts between them."""
    return re.findall(r"[\w-]+", source.removesuffix(template.ext))


class _File:
    def __init__(self, text: str, comment: str) -> None:
        self.comment = comment
        self.lines = text.split("\n")
        stripped = enumerate((line.lstrip() for line in self.lines), 1)
        self._comments = {row: line.lstrip(comment) for row, line in stripped if line.startswith(comment)}
        self.code = "\n".join("" if row in self._comments else line for row, line in enumerate(self.lines, 1))
        self._starts = [0, *(found.end() for found in re.finditer("\n", self.code))]

    def span(self, capture: Capture) -> Span:
        line = bisect_right(self._starts, capture.offset)
        return name_span(line, capture.offset - self._starts[line - 1] + 1, capture.text.partition("\n")[0])

    def signature(self, name: Span) -> str:
        around = self.lines[name.line - 1][max(name.column - _REACH, 0) : name.end_column + _REACH]
        return one_line(around.partition("{")[0])

    def comment_from(self, line: int, step: int) -> str:
        """The first paragraph of the comment that runs from a line downwards, or upwards."""
        texts: list[str] = []
        while line in self._comments and len(texts) < _REACH:
            texts.append(self._comments[line][:_REACH])
            line += step
        return first_paragraph("\n".join(texts[::step]))


def _definitions(template: Template, file: _File) -> tuple[Definition, ...]:
    checks = template.checks
    public = {found[0] for found in captures(checks.export_func_regex or checks.entry_regex, file.code)}
    others = {
        found[0]
        for pattern in (checks.entry_regex, checks.lifecycle_regex)
        for found in captures(pattern, file.code)
    }
    names = sorted(public | others, key=lambda name: name.offset)
    spans = [file.span(name) for name in names]
    ends = [*(span.line - 1 for span in spans[1:]), len(file.lines)]
    return tuple(
        Definition(
            name.text,
            "function",
            span,
            max(end, span.line),
            file.signature(span),
            file.comment_from(span.line - 1, -1),
            name in public and not name.text.startswith("_"),
        )
        for name, span, end in zip(names, spans, ends, strict=False)
    )
