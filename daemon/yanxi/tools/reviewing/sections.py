"""The parts of a review packet, each as lines of Markdown."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from yanxi.engine.database import Database
from yanxi.handlers.promises import Promises, deleted_modules, promised_before, promised_now
from yanxi.knowledge.markdown import block, code, prose
from yanxi.knowledge.memory import CONVENTIONS_FILE, read_notes
from yanxi.knowledge.relations import site_row
from yanxi.model import paths
from yanxi.model.errors import counted, listed
from yanxi.rules.change.promise_changes import judgement
from yanxi.semantics import inputs
from yanxi.semantics.code_graph import Site, sites_of
from yanxi.semantics.contract_uses import contract_users_of_entries
from yanxi.semantics.conventions import convention_readings
from yanxi.semantics.entries import entry_names
from yanxi.semantics.modules import Module, home_of, modules
from yanxi.semantics.symbols import as_symbol
from yanxi.semantics.targets import Symbol
from yanxi.tools.reviewing.patches import Patch
from yanxi.workspace.home.locations import home
from yanxi.workspace.loading.reading import as_document, read_file
from yanxi.workspace.writing.memory_files import GLOBAL_FOLDER

_MOST_DEFINITIONS = 500
_MOST_CALLERS = 30
_MOST_GUESSES = 5


def contract_changes(db: Database, patches: Sequence[Patch]) -> list[str]:
    """Call it while `db` is compared with the base."""
    changed = {patch.path for patch in patches}
    lines = [f"- {code(former.contract.name)}: the module was deleted" for former in deleted_modules(db)]
    for folder, module in modules(db).items():
        before = promised_before(db, folder)
        now = promised_now(db, folder)
        notes = list(_differences(before, now)) if before and now else []
        notes += [f"{change.kind}: {change.summary}" for change in judgement(db, folder).breaks]
        if not notes and module.contract_path in changed:
            if not now:
                notes = ["the contract is broken"]
            elif before:
                notes = ["edited; see the diff"]
            else:
                notes = ["new module"]
        lines += [f"- {code(module.name)}: {prose(note)}" for note in notes]
    return lines


def affected_callers(db: Database, patches: Sequence[Patch]) -> list[str]:
    """The uses of each definition that the diff touches, less those that are in the diff themselves."""
    touched = list(dict.fromkeys(symbol for patch in patches for symbol in _touched(db, patch)))
    changed = {patch.path: patch.lines for patch in patches}
    by_target: dict[Symbol, list[Site]] = {symbol: [] for symbol in touched[:_MOST_DEFINITIONS]}
    for site in sites_of(db, by_target):
        if site.line not in changed.get(site.path, ()):
            by_target[site.target].append(site)
    lines = []
    for symbol, sites in by_target.items():
        sure = [site for site in sites if not site.is_guess]
        guesses = [site for site in sites if site.is_guess]
        shown = [*sure[:_MOST_CALLERS], *guesses[:_MOST_GUESSES]]
        count = counted(len(sure), "caller")
        if guesses:
            count += f", {counted(len(guesses), 'guess', 'guesses')}"
        users = _users_by_contract(db, symbol, sure)
        if users:
            count += f", {counted(len(users), 'contract')}"
        if sites or users:
            lines.append(f"- {code(f'{symbol.path}:{symbol.name}')}: {count}")
        lines += [f"  - {code(str(site_row(site)))}" for site in shown]
        if len(sites) > len(shown):
            lines.append(f"  - and {len(sites) - len(shown):,} more")
        if users:
            names = listed([code(user.name) for user in users], _MOST_CALLERS)
            lines.append(f"  - named in the `middleware`, `calls` or `uses` of {names}")
    if rest := touched[_MOST_DEFINITIONS:]:
        lines.append(f"- not looked up: {counted(len(rest), 'more changed definition')}")
    return lines


def conventions(db: Database) -> list[str]:
    own = inputs.document(db, paths.join(paths.MEMORY_FOLDER, CONVENTIONS_FILE))
    shared = as_document(read_file(str(Path(home(), GLOBAL_FOLDER, CONVENTIONS_FILE))))
    checked = (reading.value for reading in convention_readings(db) if reading.value)
    texts = [
        *(note.text for note in read_notes(own.text if own else "")),
        *(
            f"{convention.rule or convention.id or convention.check} (checked by Yanxi)"
            for convention in checked
        ),
        *(f"{note.text} (global)" for note in read_notes(shared.text)),
    ]
    return [f"- {prose(text)}" for text in texts]


def diff(patches: Sequence[Patch]) -> list[str]:
    return [
        f"### {code(patch.path)}\n\n"
        + (f"Left out: {prose(patch.left_out)}.\n" if patch.left_out else f"{block(patch.text, 'diff')}\n")
        for patch in patches
    ]


def _users_by_contract(db: Database, symbol: Symbol, sites: Sequence[Site]) -> list[Module]:
    """The modules whose contracts name a definition, apart from those that one of its sites shows already."""
    owner = home_of(db, paths.parent(symbol.path))
    names = entry_names(db, owner.folder).get(symbol) if owner else None
    if not owner or not names:
        return []
    callers = {home_of(db, paths.parent(site.path)) for site in sites} - {owner}
    return [user for user in contract_users_of_entries(db, owner, names) if user not in callers]


def _touched(db: Database, patch: Patch) -> Iterator[Symbol]:
    """The definitions that a patch changes. A change inside a member does not count for its type."""
    lines = set(patch.lines)
    for definition in sorted(
        inputs.facts(db, patch.path).definitions, key=lambda definition: -definition.name.count(".")
    ):
        if inside := lines.intersection(range(definition.span.line, definition.end_line + 1)):
            yield as_symbol(patch.path, definition)
            if "." in definition.name:
                lines -= inside


def _differences(before: Promises, now: Promises) -> Iterator[str]:
    old = before.contract
    new = now.contract
    for key in ("name", "version", "status"):
        if getattr(old, key) != getattr(new, key):
            yield f"{key} {getattr(old, key)} -> {getattr(new, key)}"
    for noun, former, present in (
        ("dependencies", old.dependencies, new.dependencies),
        ("entries", old.entries, new.entries),
    ):
        for verb, names in (("added", set(present) - set(former)), ("removed", set(former) - set(present))):
            if names:
                yield f"{noun} {verb}: {listed(map(code, sorted(names)), 30)}"
    for name, key in dict.fromkeys([*before.schemas, *now.schemas]):
        is_kept = name in old.entries and name in new.entries
        if is_kept and before.schemas.get((name, key)) != now.schemas.get((name, key)):
            yield f"`{key}` of {code(name)} changed"
