"""Fixes that write into source: a stub, or an ignore comment."""

import re
from collections.abc import Iterator

from yanxi.handlers.support import handler_support
from yanxi.model import paths
from yanxi.model.positions import Span
from yanxi.semantics import inputs, outlines
from yanxi.semantics.entries import find_entry
from yanxi.semantics.modules import source_file
from yanxi.semantics.targets import Missing
from yanxi_lsp.columns import offset_of, span_between
from yanxi_lsp.fixes.fix import Fix, Problem, marked

_NOT_ABOUT_A_LINE = ("contract-missing", "ignore-unused", "internal-error", "source-unparsed")
_COMMON_JS = re.compile(r"^\s*(?:module\.exports\b|exports\.\w+\s*=)", re.MULTILINE)


def write_stub(problem: Problem) -> Iterator[Fix]:
    db, code, own = problem.db, problem.found.code, problem.own
    if code == "symbol-missing":
        yield from _stub(problem, [problem.data["file"]], problem.data["name"], is_handler=False)
    elif code in ("entry-missing", "hook-missing") and own and own.module.language:
        name = problem.data["name"]
        target, entry = find_entry(db, own.module.folder, name), own.contract.entries.get(name)
        if isinstance(target, Missing) and target.name == name.rpartition(".")[2]:
            files = list(outlines.unit_files(db, own.module.language, target.unit))
            yield from _stub(problem, files, target.name, is_handler=bool(entry and entry.is_handler))


def ignore_line(problem: Problem) -> Iterator[Fix]:
    found = problem.found
    file = source_file(problem.db, found.path)
    if file is None or found.code in _NOT_ABOUT_A_LINE:
        return
    text, line, facts = problem.text(found.path), found.span.line, inputs.facts(problem.db, found.path)
    if present := [mark.span for mark in facts.ignores if mark.span.line == line]:
        offset, addition = offset_of(text, line, present[-1].end_column), f", {found.code}"
    else:
        gap = "  " if file.language.comment == "#" else " "
        offset = offset_of(text, line, len(text) + 1)
        addition = f"{gap}{file.language.comment} yanxi: ignore[{found.code}]"
    # A line that ends inside a string, or with a backslash, cannot take a comment.
    after = file.language.extract(text[:offset] + addition + text[offset:], paths.extension(found.path))
    is_heard = any((mark.text, mark.span.line) == (found.code, line) for mark in after.ignores)
    if is_heard and text[offset - 1 : offset] != "\\" and (facts.problem or not after.problem):
        change = span_between(text, offset, offset), addition
        yield Fix(f"Ignore `{found.code}` on this line", {found.path: [change]})


def remove_ignore(problem: Problem) -> Iterator[Fix]:
    found = problem.found
    file = source_file(problem.db, found.path)
    if file is None or found.code != "ignore-unused":
        return
    number, line = found.span.line, problem.text(found.path).split("\n")[found.span.line - 1]
    before, after = line[: found.span.column - 1], line[found.span.end_column - 1 :]
    opening = re.search(r"(?i)yanxi:\s*ignore\s*\[\s*$", before)
    if opening and (closing := re.match(r"\s*\]", after)):
        before, after = before[: opening.start()].rstrip(), after[closing.end() :].rstrip()
        before = before if after else before.removesuffix(file.language.comment).rstrip()
    elif opening:
        after = after.lstrip(", \t")
    else:
        before = before.rstrip(", \t")
    change = Span(number, len(before) + 1, number, len(line) + 1), after
    yield Fix(
        f"Remove the unused ignore of `{marked(problem.text(found.path), found.span)}`",
        {found.path: [change]},
        is_preferred=True,
    )


def _stub(problem: Problem, candidates: list[str], name: str, is_handler: bool) -> Iterator[Fix]:
    files = (source_file(problem.db, path) for path in candidates)
    file = next((file for file in files if file and not file.is_test), None)
    skeleton = handler_support(file.language).skeleton if file else None
    if file is None or skeleton is None or not name.isidentifier() or name in skeleton.reserved:
        return
    text, stub = problem.text(file.path), skeleton.stub(name, is_handler)
    is_misspelt = problem.found.code == "symbol-missing" and name not in stub
    if is_misspelt or (stub.startswith("export ") and _COMMON_JS.search(text)):
        return
    line_ends = 3 if file.language.name == "python" else 2
    gap = "\n" * (line_ends - (len(text) - len(text.rstrip("\n")))) if text.strip() else ""
    end, added = len(text), gap + stub
    if text.endswith("\n"):
        # Neovim would follow text that comes after the last line end with a blank line.
        end, added = end - 1, "\n" + added.removesuffix("\n")
    change = span_between(text, end, end), added
    yield Fix(f"Write a stub of `{name}` in {paths.basename(file.path)}", {file.path: [change]})
