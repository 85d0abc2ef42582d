"""When some lines of a TypeScript or JavaScript file can be read without the rest."""

import re
from collections.abc import Iterator

from yanxi.languages.splicing.framing import Framing, Passage
from yanxi.languages.typescript.facts import MINIFIED_LINE_LENGTH
from yanxi.languages.typescript.parsing import IMPORT_TYPE, is_plain_javascript, needs_respelling
from yanxi.languages.typescript.references import COMMONJS_NAMES
from yanxi.model.facts import DEFAULT, Definition, Export, Facts

_COMMONJS_NAMES = frozenset(name.decode() for name in COMMONJS_NAMES)
_COMMONJS_STARTS = tuple(_COMMONJS_NAMES)
_CLASS_HEADING = re.compile(r"\bclass\b\s*(?!extends\b|implements\b)([\w$]*)\s*")
_TYPE_TOKEN = re.compile(r"=>|(?:(?:const|in|out) )*([\w$]+)|\S")
_DECORATOR = re.compile(r"(?m)^[ \t]*@")
_NAMES_A_TYPE = re.compile(r"@(?:typedef|callback)")


class ScriptFraming(Framing):
    class_closing = "}"

    def class_opening(self, owner: Definition) -> str:
        """With the names that the class binds for its members: its type parameters, and any of its own."""
        found = _CLASS_HEADING.search(owner.signature)
        is_expression = bool(found and "=" in owner.signature[: found.start()])
        heading = (
            f"const {owner.name} = class {found[1] or ''}"
            if found and is_expression
            else "default class"
            if owner.name == DEFAULT
            else f"class {owner.name}"
        )
        parameters = _type_parameters(owner.signature[found.end() :]) if found else ""
        return f"{'export ' * owner.public}{heading}{parameters} {{"

    def suits(self, lines: list[str]) -> bool:
        return sum(map(len, lines), len(lines)) <= MINIFIED_LINE_LENGTH * len(lines)

    def is_body_apart(self, passage: Passage) -> bool:
        """A directive reaches the line below it, and a name's uses decide whether its export was lost."""
        text = passage.was.text + passage.now.text
        return (
            "@ts-" not in passage.lines[passage.first - 2]
            and _is_plain(passage)
            and not any(
                export.name in text
                for export in _exports_of_nothing(passage.whole)
                if export.local in ("", export.name)
            )
        )

    def is_stretch_apart(self, passage: Passage) -> bool:
        """Exports, overloads and merged declarations tie together the places that share a name."""
        whole, now = passage.whole, passage.now.facts
        if not _is_plain(passage) or _reaches_far(whole):
            return False
        if any(map(_exports_of_nothing, (whole, passage.was.facts, now))):
            return False
        # `cart.add = function () {}` is public only if `cart` is, wherever that is said.
        defined = {each.name for each in now.definitions}
        if any(name.partition(".")[0] not in defined for name in defined):
            return False
        changed = passage.changed_names()
        return not changed or changed.isdisjoint(_names_elsewhere(passage))


class JavaScriptFraming(ScriptFraming):
    """One annotation has the whole file respelt and read as TypeScript, whose signatures lack decorators."""

    def is_body_apart(self, passage: Passage) -> bool:
        return _keeps_its_grammar(passage) and super().is_body_apart(passage)

    def is_stretch_apart(self, passage: Passage) -> bool:
        is_decorated = _DECORATOR.search(passage.now.text)
        return not is_decorated and _keeps_its_grammar(passage) and super().is_stretch_apart(passage)


def _keeps_its_grammar(passage: Passage) -> bool:
    was, now = passage.was.text, passage.now.text
    is_respelt = "import(" in now and IMPORT_TYPE.search(now.encode(errors="replace"))
    return not is_respelt and is_plain_javascript(was) == is_plain_javascript(now)


def _type_parameters(rest: str) -> str:
    """`<K, V>` for `<K extends A<B>, V = C> extends D`. A list that was cut short is left open, to fail."""
    names, depth, previous = [], 0, ""
    for token in _TYPE_TOKEN.finditer(rest):
        if token[1] and depth == 1 and previous in ("<", ","):
            names.append(token[1])
        previous = token[0]
        depth += (previous in ("<", "(", "[", "{")) - (previous in (">", ")", "]", "}"))
        if not depth:
            return f"<{', '.join(names)}>" if names else ""
    return "<" * depth


def _is_plain(passage: Passage) -> bool:
    was, now = passage.was, passage.now
    if any(_NAMES_A_TYPE.search(part.text) or _reaches_far(part.facts) for part in (was, now)):
        return False
    return {needs_respelling(was.text), needs_respelling(now.text)} in ({True}, {False})


def _reaches_far(facts: Facts) -> bool:
    """What CommonJS exports, and whether `declare module` augments, depend on all the other declarations."""
    likely = (use.name for use in facts.references if use.name.startswith(_COMMONJS_STARTS))
    return any(name.partition(".")[0] in _COMMONJS_NAMES for name in likely) or any(
        item.implied for item in facts.imports
    )


def _exports_of_nothing(facts: Facts) -> list[Export]:
    bound = {each.name for each in facts.definitions}.union(i.alias for i in facts.imports if i.alias)
    return [each for each in facts.exports or () if each.origin < 0 and each.local not in bound]


def _names_elsewhere(passage: Passage) -> Iterator[str]:
    for each in passage.other_definitions():
        yield from (each.name, each.name.partition(".")[0])
    for item in passage.whole.imports:
        if item.alias and not passage.first <= item.span.line <= passage.last:
            yield item.alias
    own = {(export.name, export.local) for export in passage.was.facts.exports or ()}
    for export in passage.whole.exports or ():
        if (export.name, export.local) not in own:
            yield from (export.name, export.local)
