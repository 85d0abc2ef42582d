"""When some lines of a Python file can be read without the rest."""

import re
from bisect import bisect_right

from yanxi.languages.splicing.framing import Framing, Passage
from yanxi.languages.splicing.moving import line_of_span
from yanxi.model.facts import FILE_SCOPE, Definition, Facts

_DECLARES_GLOBALS = re.compile(r"(?m)(?:^|[:;])[ \t]*global\b")


class PythonFraming(Framing):
    def class_opening(self, owner: Definition) -> str:
        return f"class {owner.name}:"

    def is_body_apart(self, passage: Passage) -> bool:
        return _is_apart(passage) and not any(
            "global" in part.text and _DECLARES_GLOBALS.search(part.text)
            for part in (passage.was, passage.now)
        )

    def is_stretch_apart(self, passage: Passage) -> bool:
        return _is_apart(passage) and all(_is_apart_in_class(passage, owner) for owner in passage.classes)


def _is_apart(passage: Passage) -> bool:
    if not _keeps_to_its_names(passage) or _may_reorder_imports(passage):
        return False
    return not (
        passage.classes and (_imports_in_a_class(passage.whole) or _imports_in_a_class(passage.now.facts))
    )


def _may_reorder_imports(passage: Passage) -> bool:
    """One that a call makes is listed after all the statements, wherever it stands."""
    was, now = (
        [(each.source, each.name, each.alias) for each in part.facts.imports]
        for part in (passage.was, passage.now)
    )
    imports = (*passage.whole.imports, *passage.now.facts.imports) if was != now else ()
    return any(not (each.top_level or each.name or each.alias) for each in imports)


def _imports_in_a_class(facts: Facts) -> bool:
    """Such an import may be used far from where it stands, by a reference that holds its index."""
    for item in facts.imports:
        if not item.top_level and (
            index := bisect_right(facts.definitions, item.span.line, key=line_of_span)
        ):
            above = facts.definitions[index - 1]
            if above.kind not in ("function", "method") or above.end_line < item.span.line:
                return True
    return False


def _keeps_to_its_names(passage: Passage) -> bool:
    """`__all__` counts only as a file's one plain list, and `setattr` may make what is added to it."""
    was, now = passage.was, passage.now
    if "__all__" in was.text or "__all__" in now.text:
        are_plain = None not in (was.facts.star_names, now.facts.star_names)
        return are_plain and was.facts.star_names == passage.whole.star_names
    return "setattr" not in now.text or not any(
        use.name.startswith("__all__.") for use in passage.whole.references
    )


def _is_apart_in_class(passage: Passage, owner: Definition) -> bool:
    """A decorator, a default or a statement in a class sees the names that the class binds."""
    first, last = owner.span.line, owner.end_line
    bound = {
        each.name.rpartition(".")[2] for each in passage.other_definitions() if first < each.span.line <= last
    }
    for use in passage.now.facts.references:
        if use.line in passage.edited and use.origin == FILE_SCOPE and use.name.partition(".")[0] in bound:
            return False
    changed = {name.rpartition(".")[2] for name in passage.changed_names()}
    rest = (
        "\n".join(passage.lines[first : passage.first - 1] + passage.lines[passage.last : last])
        if changed
        else ""
    )
    return not any(name in rest and re.search(rf"{name}\b(?<![\w.]{name})", rest) for name in changed)
