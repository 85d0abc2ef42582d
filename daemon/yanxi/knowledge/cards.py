"""The text of the files in `AIexplain/`. It depends on the project alone: no times, no absolute paths."""

import json

from yanxi.engine.database import Database, Index, query
from yanxi.knowledge.markdown import block, cell, code, prose, shortened
from yanxi.knowledge.summary import EntrySummary, Summary, summary
from yanxi.model.paths import CARDS_FOLDER
from yanxi.semantics import inputs
from yanxi.semantics.dependencies import build_order
from yanxi.semantics.modules import module_named, modules

ARCHITECTURE_PATH = f"{CARDS_FOLDER}/project-architecture.md"
CONTRACTS_PATH = f"{CARDS_FOLDER}/module-contracts.json"

_MOST_ENTRIES_ON_A_CARD = 15
_LONGEST_LESSON = 240


def card_path(name: str) -> str:
    # A module called `interface` would otherwise share one file between its two pages.
    return f"{CARDS_FOLDER}/modules/{name}/{name if name.lower() != 'interface' else 'card'}.md"


def interface_path(name: str) -> str:
    return f"{CARDS_FOLDER}/modules/{name}/interface.md"


def card(about: Summary, with_entries: bool = True) -> str:
    own, module = about.contract, about.module
    facts = [about.status, *([own.version] if own else []), about.language, code(module.folder or ".")]
    facts += [f"owner {prose(own.owner_agent)}"] if own and own.owner_agent else []
    sections = [f"# {prose(module.name)}", " · ".join(facts), prose(about.purpose)]
    if with_entries:
        shown = [f"- {code(e.name)}{_after(e.description)}" for e in about.entries[:_MOST_ENTRIES_ON_A_CARD]]
        hidden = len(about.entries) - len(shown)
        sections += _section("Entries", shown + [f"- and {hidden} more, in interface.md"] * bool(hidden))
    if own:
        provided = own.interface.provides.items()
        sections += _section(
            "Provides",
            [f"- {code(n)} ({prose(', '.join(p.methods))}){_after(p.description)}" for n, p in provided],
        )
        sections += _section(
            "Errors", [f"- {code(name)}{_after(str(text or ''))}" for name, text in own.errors.items()]
        )
        sections += [f"Children: {_names(own.children)}"] if own.children else []
    sections.append(f"Dependencies: {_names(about.dependencies)}\\\nDependents: {_names(about.dependents)}")
    sections += [f"Usage: {code(about.usage)}"] if about.usage else []
    sections += _section(
        "Lessons", [f"- {prose(shortened(text, _LONGEST_LESSON))}" for text in about.lessons]
    )
    return "\n\n".join(filter(None, sections)) + "\n"


def interface(about: Summary) -> str:
    sections = [f"# Interface of {prose(about.module.name)}"]
    for entry in about.entries:
        sections += [f"## {code(entry.name)}", entry.signature and block(entry.signature, about.language)]
        sections.append(prose(entry.description))
        sections += [f"{label}:\n\n{block(_json(schema, 2), 'json')}" for label, schema in _schemas(entry)]
    return "\n\n".join(filter(None, sections if about.entries else [*sections, "No entries."])) + "\n"


def entry_in_brief(entry: EntrySummary) -> str:
    """An entry with its signature and schemas, in as few characters as will do."""
    head = (
        entry.signature if entry.name in entry.signature else f"{entry.name}: {entry.signature}".rstrip(": ")
    )
    lines = [f"- {code(head)}{_after(entry.description)}"]
    return "\n".join(lines + [f"  {label.lower()}: {_json(schema)}" for label, schema in _schemas(entry)])


@query
def architecture(db: Database) -> str:
    settings = inputs.config(db)
    order = " → ".join(" ⇄ ".join(prose(module.name) for module in group) for group in build_order(db))
    rows = ["| Module | Status | Purpose | Dependencies |", "|---|---|---|---|"]
    rows += filter(None, (_row(db, folder) for folder in modules(db)))
    sections = [
        f"# {prose(settings.name) or 'Project architecture'}",
        prose(settings.summary),
        "\n".join(rows),
    ]
    return "\n\n".join(filter(None, [*sections, f"Build order, dependencies first: {order}"])) + "\n"


@query
def contracts(db: Database) -> str:
    records = ",\n".join(filter(None, (_record(db, folder) for folder in modules(db))))
    return f'{{\n  "modules": [\n{records}\n  ]\n}}\n'


def _pages(db: Database, folder: str | None) -> dict[str, str]:
    if folder is None:
        return {ARCHITECTURE_PATH: architecture(db), CONTRACTS_PATH: contracts(db)} if modules(db) else {}
    about = summary(db, folder)
    if about is None or module_named(db, about.module.name) != about.module:
        return {}
    return {card_path(about.module.name): card(about), interface_path(about.module.name): interface(about)}


def _subjects(db: Database) -> list[str | None]:
    return [*modules(db), None]


pages = Index(_subjects, _pages)
"""The text of each generated file, by its path. Follow it to hear which changed."""


@query
def _row(db: Database, folder: str) -> str:
    about = summary(db, folder)
    cells = (about.module.name, about.status, about.purpose, ", ".join(about.dependencies)) if about else ()
    return f"| {' | '.join(map(cell, cells))} |" if cells else ""


@query
def _record(db: Database, folder: str) -> str:
    about = summary(db, folder)
    if about is None:
        return ""
    record = {
        "name": about.module.name,
        "path": folder or ".",
        "dependencies": about.dependencies,
        "dependents": about.dependents,
        "entries": [entry.name for entry in about.entries],
        "contract": about.contract.model_dump(exclude_unset=True) if about.contract else None,
    }
    return "    " + _json(record, 2).replace("\n", "\n    ")


def _schemas(entry: EntrySummary) -> list[tuple[str, object]]:
    if entry.declared is None:
        return []
    pairs = ("Input", entry.declared.input_schema), ("Output", entry.declared.output_schema)
    return [(label, schema) for label, schema in pairs if schema is not None]


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, separators=None if indent else (",", ":"))


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"## {title}", "\n".join(lines)] if lines else []


def _after(description: str) -> str:
    return f": {prose(description)}" if description.strip() else ""


def _names(names: tuple[str, ...] | list[str]) -> str:
    return prose(", ".join(names)) or "none"
