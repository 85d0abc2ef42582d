from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.languages.language import EffectKind
from yanxi.model.findings import Finding, Place
from yanxi.rules.rule import file_rule
from yanxi.semantics.declared import declared
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.side_effects import effects_in

_WORDING: dict[EffectKind, str] = {
    "files": "uses files",
    "network": "uses the network",
    "processes": "starts or ends a process",
    "globals": "changes global state",
}


@file_rule(4, "warning")
def side_effect(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A module whose `constraints.side_effects` is false uses files, the network, processes or globals.

    Callers may cache, retry or reorder calls on the strength of that promise. Names are followed through
    imports, so an alias is seen, and a comment, a string or a local `open` is not. Only well-known
    libraries are recognised, and only the module's own source is read.

        with open("rates.json") as file:        # "constraints": {"side_effects": false}

    Have the caller pass the data in, or set `side_effects` to true.
    """
    declaration = declared(db, file.member_of)
    if declaration and declaration.contract.constraints.side_effects is False:
        related = (Place(*declaration.key("constraints", "side_effects"), "the promise"),)
        for span, name, kind in effects_in(db, file):
            message = (
                f"`{name}` {_WORDING[kind]}, but `{declaration.module.name}` declares no side effects; "
                "move it out, or set `side_effects` to true"
            )
            yield Finding(file.path, span, message, related, {"name": name, "effect": kind})
