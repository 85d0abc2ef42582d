"""Renames a code base's most used functions, and finds their uses with a lexer that Yanxi does not use."""

import re
from collections import Counter, defaultdict
from itertools import islice

from pygments.lexers import get_lexer_by_name
from pygments.token import Name

FUNCTIONS = 5

_EXTENSIONS = {"python": (".py",), "go": (".go",), "typescript": (".ts", ".tsx", ".js")}
_EXPORTED = {
    "python": r"^(?:async )?def ([a-z]\w+)",
    "go": r"^func ([A-Z]\w+)",
    "typescript": r"^(?:export )?(?:async )?function (\w+)",
}
_SEVERAL_WORDS = re.compile(r"[a-z][A-Z_].*[a-z]")


def rename_functions(language, root):
    """Rename each in its own file only. Gives, by name, every other `(path, line)` where it still stands.

    The choice is mechanical: the functions named in most files, of those whose name has several words and
    is defined once and has no namesake, so that each mention is surely of that function.
    """
    files = (
        path for path in sorted(root.rglob("*")) if path.suffix in _EXTENSIONS[language] and path.is_file()
    )
    texts = {
        path.relative_to(root).as_posix(): path.read_text("utf-8", errors="replace")
        for path in files
        if {"testdata", "_examples"}.isdisjoint(path.parts)
    }
    homes = {
        name: path for path, text in texts.items() for name in re.findall(_EXPORTED[language], text, re.M)
    }
    definitions, mentions = Counter(), Counter()
    for text in texts.values():
        definitions.update(set(re.findall(r"\b(?:def|func(?: \([^)]*\))?|function) (\w+)", text)))
        mentions.update(set(re.findall(r"\w+", text)))
    fit = (name for name in homes if definitions[name] == 1 and _SEVERAL_WORDS.search(name))
    ranked = sorted(fit, key=lambda name: (-mentions[name], name))
    chosen = list(
        islice((n for n in ranked if not _has_a_namesake(n, homes[n], texts, root.name)), FUNCTIONS)
    )
    for name in chosen:
        file = root / homes[name]
        file.write_bytes(re.sub(rb"\b%s\b" % name.encode(), name.encode() + b"Again", file.read_bytes()))
    places, lexer = defaultdict(set), get_lexer_by_name(language)
    for path, text in texts.items():
        for offset, kind, word in (
            lexer.get_tokens_unprocessed(text) if any(n in text for n in chosen) else ()
        ):
            name = word.lstrip("@")
            if kind in Name and name in chosen and path != homes[name]:
                places[name].add((path, text.count("\n", 0, offset) + 1))
    return places


def _has_a_namesake(name, home, texts, package):
    """Whether it is also a key, a variable, an attribute of something else, or imported from outside."""
    owners = {package, *re.split(r"[/.]", home), *re.findall(r"^package (\w+)", texts[home], re.M)}
    elsewhere = re.compile(rf"\b{name}(?:\??:| ?=)|^ *from (?!\.|{package}\b)\S+ import .*\b{name}\b", re.M)
    return any(
        elsewhere.search(text) or not owners.issuperset(re.findall(rf"(\w*)\.{name}\b", text))
        for text in texts.values()
        if name in text
    )
