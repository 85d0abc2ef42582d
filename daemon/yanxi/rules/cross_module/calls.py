from collections.abc import Iterator
from itertools import islice

from yanxi.graph import outlines
from yanxi.graph.entries import calls, entries, entry_names, find_entry
from yanxi.graph.incremental import Database, query
from yanxi.graph.links import targets, uses
from yanxi.graph.modules import Module, contract, module_files
from yanxi.graph.targets import Missing, Symbol
from yanxi.model.diagnostics import Place
from yanxi.model.errors import closest, no_such
from yanxi.model.positions import Span
from yanxi.rules.declared import declared_by_name, unknown_module
from yanxi.rules.rule import Declared, Finding, contract_rule


@contract_rule(3, "error")
def call_unknown(db: Database, own: Declared) -> Iterator[Finding]:
    """`interface.calls` names a module, or an entry of one, that is not there.

        "calls": {"stock": {"reserv": {}}}

    Correct the name, or remove the call.
    """
    for module, called in own.contract.calls.items():
        yield from unknown_module(db, module, own.key("interface", "calls", module))
        for entry in called:
            yield from unknown_entry(db, module, entry, own.key("interface", "calls", module, entry))


@contract_rule(3, "info")
def call_undeclared(db: Database, own: Declared) -> Iterator[Finding]:
    """The source uses another module's entry that the detailed contract's `calls` does not list.

    `calls` tells a reader, and the stage 6 checks, what a change elsewhere would reach.

    Run `yanxi sync`. With an editor or an agent attached, saving the file adds it.
    """
    for other, entry, path in undeclared_calls(db, own):
        for use in islice(uses(db, path, {entries(db, other.folder)[entry]}), 1):
            message = f"`{other.name}.{entry}` is used but not listed in `calls`; run `yanxi sync`"
            place = Place(*own.key("interface", "calls"), "the declared calls")
            yield Finding(path, use.span, message, (place,), {"dependency": other.name, "entry": entry})


@contract_rule(3, "info")
def call_stale(db: Database, own: Declared) -> Iterator[Finding]:
    """The detailed contract's `calls` lists an entry that the source no longer uses.

    Calls to a module in another language cannot be seen in the source, and are left alone.

    Remove it, or run `yanxi sync`.
    """
    for other, entry in stale_calls(db, own):
        message = f"the source does not use `{other.name}.{entry}`; remove it from `calls`"
        data = {"dependency": other.name, "entry": entry}
        yield Finding(*own.key("interface", "calls", other.name, entry), message, data=data)


def undeclared_calls(db: Database, own: Declared) -> Iterator[tuple[Module, str, str]]:
    """Each entry of a declared dependency that is used but not listed, with the first file that uses it."""
    for other, used in calls(db, own.module.folder).items() if own.contract.is_detailed else ():
        if other.name in own.contract.dependencies and contract(db, other.folder):
            known = {find_entry(db, other.folder, entry) for entry in own.contract.calls.get(other.name, ())}
            yield from (
                (other, e, path) for e, path in used.items() if entries(db, other.folder)[e] not in known
            )


def stale_calls(db: Database, own: Declared) -> Iterator[tuple[Module, str]]:
    language, folder = own.module.language, own.module.folder
    for name, called in own.contract.calls.items() if own.contract.is_detailed and language else ():
        other = declared_by_name(db, name)
        if other and language and other.module.language and other.module.language.family == language.family:
            for entry in called:
                target = find_entry(db, other.module.folder, entry)
                if isinstance(target, Symbol) and not _may_use(db, folder, target):
                    yield other.module, entry


def unknown_entry(db: Database, module: str, entry: str, place: tuple[str, Span]) -> list[Finding]:
    """A finding if a module that exists, and whose contract is sound, has no such entry."""
    other = declared_by_name(db, module)
    if other is None or entry in other.contract.entries:
        return []
    folder = other.module.folder
    target = find_entry(db, folder, entry)
    if target is None or (
        target in entry_names(db, folder) if other.contract.is_detailed else not isinstance(target, Missing)
    ):
        return []
    choices = entries(db, folder)
    data = {"dependency": module, "name": entry, "suggestion": closest(entry, choices)}
    related = (Place(*other.key("interface", "entries"), f"the entries of `{module}`"),)
    return [Finding(*place, f"`{module}` has {no_such('entry', entry, choices)}", related, data)]


@query
def _may_use(db: Database, folder: str, symbol: Symbol) -> bool:
    files = module_files(db, folder)
    return any(symbol in targets(db, path) for path in files) or any(
        outlines.outline(db, p).open_ended for p in files
    )
