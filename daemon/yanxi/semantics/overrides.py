"""Overrides and implementations: the members that a use of another member may reach at run time."""

from yanxi.engine.database import Database, Index, query
from yanxi.semantics.code_graph import ancestors, bases, descendants, inherited, member_names, owner_of
from yanxi.semantics.known_languages import language_of
from yanxi.semantics.lookups import summary
from yanxi.semantics.modules import read_files
from yanxi.semantics.structural_types import interfaces_declaring, is_structural, satisfies
from yanxi.semantics.symbols import named
from yanxi.semantics.targets import Symbol


@query
def overridden_by(db: Database, member: Symbol) -> tuple[Symbol, ...]:
    """The members of bases and interfaces that a member overrides or implements."""
    language, owner, name = language_of(db, member.path), owner_of(db, member), member.own_name
    if language is None or owner is None or name in language.types.constructors:
        return ()
    holders = [interface for interface in interfaces_declaring(db, name) if interface != owner]
    if not holders and language.types.is_structural:
        return ()
    heirs = [
        owner,
        *(heir for heir in subtypes_at_any_depth(db, owner) if inherited(db, heir, name) == member),
    ]
    holders = [holder for holder in holders if any(satisfies(db, heir, holder) for heir in heirs)]
    # Embedding overrides nothing: a call of the embedded type's method never reaches the outer type's.
    if not language.types.is_structural:
        holders += [base for heir in heirs for base in _supertypes(db, heir)]
    members = (inherited(db, holder, name) for holder in dict.fromkeys(holders))
    return tuple(dict.fromkeys(other for other in members if other and other != member))


@query
def overrides_of(db: Database, member: Symbol) -> tuple[Symbol, ...]:
    """The members that override or implement one."""
    language, owner, name = language_of(db, member.path), owner_of(db, member), member.own_name
    if language is None or owner is None or name in language.types.constructors:
        return ()
    heirs = [] if language.types.is_structural else subtypes_at_any_depth(db, owner)
    members = (inherited(db, heir, name) for heir in (*heirs, *satisfying_types(db, owner)))
    others = {other for other in members if other and other != member}
    return tuple(sorted(others, key=_place))


@query
def satisfying_types(db: Database, interface: Symbol) -> tuple[Symbol, ...]:
    """The concrete types that satisfy a structural interface. None for an interface with no members."""
    names = member_names(db, interface) if is_structural(db, interface) else []
    if not names:
        return ()
    # The longest name is likely to be the rarest.
    name = max(names, key=len)
    owners = (owner_of(db, member) for member in named(db, name) if member.own_name == name)
    candidates = {cls for owner in owners if owner for cls in (owner, *subtypes_at_any_depth(db, owner))}
    concrete = (cls for cls in candidates if not is_structural(db, cls))
    return tuple(sorted((cls for cls in concrete if satisfies(db, cls, interface)), key=_place))


@query
def subtypes_at_any_depth(db: Database, cls: Symbol) -> list[Symbol]:
    language = language_of(db, cls.path)
    if language is None or not language.types.is_structural:
        return [child for child in descendants(db, cls) if child]
    # A Go import cannot rename a type, so summaries show who embeds it, and no body need be read.
    family = [cls]
    for parent in family:
        for _, children in sorted(_embedders(db, parent.name).items()):
            family += [child for child in children if child not in family and parent in ancestors(db, child)]
    return family[1:]


@query
def _supertypes(db: Database, cls: Symbol) -> tuple[Symbol, ...]:
    """A type's ancestors, with the interfaces that any of them says it implements."""
    lineage = ancestors(db, cls)
    declared = (base.target for ancestor in lineage for base in bases(db, ancestor))
    interfaces = {base for base in declared if isinstance(base, Symbol) and base not in lineage}
    above = (
        ancestor for interface in sorted(interfaces, key=_place) for ancestor in ancestors(db, interface)
    )
    return (*lineage[1:], *above)


def _place(symbol: Symbol) -> tuple[str, str]:
    return symbol.path, symbol.name


def _types_by_embedded_name(db: Database, path: str) -> dict[str, list[Symbol]]:
    language = language_of(db, path)
    by_name: dict[str, list[Symbol]] = {}
    if language and language.types.is_structural:
        for item in summary(db, path).items:
            for name in {str(base).rpartition(".")[2] for base in item.bases if base}:
                by_name.setdefault(name, []).append(Symbol(path, item.name, item.kind))
    return by_name


_embedders = Index(read_files.groups, _types_by_embedded_name)
