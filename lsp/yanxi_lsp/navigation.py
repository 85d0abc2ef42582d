"""Definitions and references, between contracts and code."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from yanxi.engine.database import Database
from yanxi.model.positions import START_OF_FILE, Span
from yanxi.semantics.declared import defined_at
from yanxi.semantics.dependencies import crossings, dependents
from yanxi.semantics.entries import main_files
from yanxi.semantics.modules import Module, module_files
from yanxi.semantics.resolution import Use
from yanxi.semantics.targets import Symbol
from yanxi.semantics.uses import users, uses
from yanxi_lsp.mentions import mentions_of
from yanxi_lsp.requests import FileRequest, answer
from yanxi_lsp.server import EditorServer
from yanxi_lsp.subjects import Subject, subject_at
from yanxi_lsp.texts import Places, Texts

Spot = tuple[str, Span]


def register(server: EditorServer) -> None:
    answer(server, types.TEXT_DOCUMENT_DEFINITION, _definition)
    answer(server, types.TEXT_DOCUMENT_REFERENCES, _references)


def uses_in_code(db: Database, symbol: Symbol) -> Iterator[tuple[str, Use]]:
    for path in sorted({symbol.path, *users(db, symbol)}):
        yield from ((path, use) for use in uses(db, path, {symbol}))


def locations(texts: Texts, spots: Iterable[Spot]) -> list[types.Location]:
    places = Places(texts)
    return [places.location(*spot) for spot in dict.fromkeys(spots)]


def _definition(request: FileRequest, parameters: types.DefinitionParams) -> list[types.Location] | None:
    """From a contract, the code; from code, the contract. The language's own server has code to code."""
    db = request.db
    subject = subject_at(db, request.path, *request.place(parameters.position))
    if subject is None:
        return None
    spots = _in_code(db, subject) if subject.site == "contract" else []
    if not spots:
        mentions = mentions_of(db, subject.module, subject.name, subject.symbol)
        spots = [(mention.path, mention.span) for mention in mentions if mention.role == "declares"]
    if not subject.name and request.path == subject.module.contract_path:
        spots = [(path, START_OF_FILE) for path in main_files(db, subject.module.folder)[:1]]
    return locations(request.texts, spots) or None


def _references(request: FileRequest, parameters: types.ReferenceParams) -> list[types.Location] | None:
    db = request.db
    subject = subject_at(db, request.path, *request.place(parameters.position))
    if subject is None:
        return None
    in_contract = subject.site == "contract"
    with_declaration = parameters.context.include_declaration
    spots = [
        (mention.path, mention.span)
        for mention in mentions_of(db, subject.module, subject.name, subject.symbol)
        if mention.role != "declares" or with_declaration or not in_contract
    ]
    if in_contract and subject.symbol:
        if with_declaration:
            spots += _in_code(db, subject)
        spots += [(path, use.span) for path, use in uses_in_code(db, subject.symbol)]
    elif in_contract and not subject.name:
        spots += _imports_of_module(db, subject.module)
    return locations(request.texts, spots) or None


def _in_code(db: Database, subject: Subject) -> list[Spot]:
    return [(place.path, place.span) for place in defined_at(db, subject.symbol)]


def _imports_of_module(db: Database, module: Module) -> Iterator[Spot]:
    for user in dependents(db, module.folder):
        for path in module_files(db, user.folder):
            yield from (
                (path, item.span) for item, other in crossings(db, path, user.folder) if other == module
            )
