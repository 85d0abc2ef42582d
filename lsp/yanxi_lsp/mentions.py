"""Lists the names written in contracts and what each refers to, for hover, navigation and code lenses."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from yanxi.engine.database import Database, Index, query
from yanxi.model.positions import Span
from yanxi.semantics.declared import Declared, declared
from yanxi.semantics.entries import find_entry
from yanxi.semantics.modules import Module, contract, module_named, modules
from yanxi.semantics.targets import Symbol

Role = Literal["declares", "calls", "names"]


class Mention(NamedTuple):
    path: str
    span: Span
    role: Role
    module: Module
    """The module that it is about."""
    name: str = ""
    """An entry, a hook, an interface or `Interface.method`; "" for the module itself."""
    symbol: Symbol | None = None


@query
def mentions(db: Database, folder: str) -> tuple[Mention, ...]:
    """Those in one module's contract, less any of a module that does not exist."""
    own = declared(db, folder)
    if own is None:
        return ()
    resolved = []
    for (path, span), role, module_name, name, is_method in _written(own):
        module = own.module if module_name == own.module.name else module_named(db, module_name)
        if module:
            # An interface's method may be a plain function of the module.
            spellings = [name, name.partition(".")[2]] if is_method else [name]
            targets = (find_entry(db, module.folder, spelling) for spelling in spellings if spelling)
            symbol = next((target for target in targets if isinstance(target, Symbol)), None)
            resolved.append(Mention(path, span, role, module, name, symbol))
    return tuple(resolved)


def mentions_of(db: Database, module: Module, name: str, symbol: Symbol | None) -> list[Mention]:
    """In all contracts, the module's own first. A symbol is matched under any of its spellings."""
    others = sorted(_naming(db, module.name).keys() - {module.folder})
    return [
        mention
        for folder in (module.folder, *others)
        for mention in mentions(db, folder)
        if mention.module == module and (mention.symbol == symbol if symbol else mention.name == name)
    ]


def _written(own: Declared) -> Iterator[tuple[tuple[str, Span], Role, str, str, bool]]:
    written = own.contract
    own_name = own.module.name
    yield own.value("name"), "declares", own_name, "", False
    for key, names in (("dependencies", written.dependencies), ("children", written.children)):
        for index, name in enumerate(names):
            yield own.value(key, index), "names", name, "", False
    for name in written.entries:
        yield own.entry(name), "declares", own_name, name, False
    for hook, name in written.lifecycle.hooks().items():
        yield own.value("lifecycle", hook), "declares", own_name, name, False
    for name in written.transport.http.routes:
        yield own.key("transport", "http", "routes", name), "names", own_name, name, False
    for index, pattern in enumerate(written.interface.public or ()):
        if "*" not in pattern:
            yield own.value("interface", "public", index), "names", own_name, pattern, False
    for module, called in written.calls.items():
        yield own.key("interface", "calls", module), "names", module, "", False
        for name in called:
            yield own.key("interface", "calls", module, name), "calls", module, name, False
    for dotted, pointer in written.middleware_pointers():
        module, _, name = dotted.partition(".")
        yield own.value(*pointer), "calls", module, name, False
    for name, provided in written.interface.provides.items():
        yield own.key("interface", "provides", name), "declares", own_name, name, False
        for index, method in enumerate(provided.methods):
            place = own.value("interface", "provides", name, "methods", index)
            yield place, "declares", own_name, f"{name}.{method}", True
    for dotted, used in written.interface.uses.items():
        module, _, name = dotted.partition(".")
        yield own.key("interface", "uses", dotted), "names", module, name, False
        for method, pointer in used.method_pointers().items():
            yield own.key("interface", "uses", dotted, *pointer), "calls", module, f"{name}.{method}", True


def _modules_named_by(db: Database, folder: str) -> dict[str, bool]:
    own = contract(db, folder)
    return dict.fromkeys((*own.dependencies, *own.children, *own.named_modules()), True) if own else {}


_naming = Index(modules, _modules_named_by)
