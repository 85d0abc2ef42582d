"""Works out all that `yanxi init` would write, by trying it on a private database."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from yanxi.model import json_edits, paths
from yanxi.model.config import folder_glob
from yanxi.model.errors import UserError, listed
from yanxi.model.findings import Diagnostic
from yanxi.refactor.drafting.contract_drafts import bare_contract, draft_contract
from yanxi.refactor.drafting.descriptions import describe, project_name
from yanxi.refactor.drafting.naming import unique_names
from yanxi.rules.verdict import all_diagnostics
from yanxi.semantics import inputs
from yanxi.semantics.modules import Module, contract_reading, expand, module_files, modules, source_file
from yanxi.tools.adoption.cycle_advice import CycleAdvice, cycle_advice
from yanxi.tools.adoption.module_folders import find_modules, globs_for, language_for, source_paths
from yanxi.workspace.loading.reading import Content, as_document, read_for_display
from yanxi.workspace.services.quoting import Quoting
from yanxi.workspace.workspace import Workspace
from yanxi.workspace.writing.writes import Transaction

_MOST_NOTES_OF_ONE_RULE = 5
_WIDEST_LINE = 110
_LIST_OF_STRINGS = re.compile(r'^( *"[^\n]*: )\[\n((?: *"[^\n]*"(?:,?)\n)+) *\]', re.MULTILINE)


@dataclass
class InitPlan:
    transaction: Transaction
    """Not yet committed."""
    contracts: dict[Module, dict[str, Any]] = field(default_factory=dict)
    files: dict[str, int] = field(default_factory=dict)
    """How many source files each module has, by folder; kept modules too."""
    turned_off: dict[str, int] = field(default_factory=dict)
    """Each advisory rule, and how many notes it would have given."""
    unread: list[str] = field(default_factory=list)
    """Source in another language than the module around it."""
    cycles: list[CycleAdvice] = field(default_factory=list)
    findings: tuple[Diagnostic, ...] = ()
    """What `yanxi check` will say."""


def make_plan(workspace: Workspace, globs: Sequence[str], detailed: bool) -> InitPlan:
    """The workspace must be a private one: its database is left showing files that do not exist."""
    with workspace.fresh():
        return _Planner(workspace).plan(globs, detailed)


class _Planner:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._db = workspace.db
        self._plan = InitPlan(Transaction(workspace.root))
        self._project = project_name(workspace.db, workspace.root)

    def plan(self, globs: Sequence[str], detailed: bool) -> InitPlan:
        db = self._db
        plan = self._plan
        root = self._workspace.root
        reading = inputs.config_reading(db)
        if reading and reading.problems:
            problem = reading.problems[0]
            raise UserError(f"{paths.CONFIG_PATH}:{problem.span.line}: {problem.text}; mend that first")
        self._workspace.service(Quoting).require_allowed()
        wanted = [pattern or "." for pattern in self._globs(globs)]
        if reading:
            self._add_globs(wanted)
        else:
            self._put({paths.CONFIG_PATH: {"modules": wanted}})
        self._write_contracts(detailed)
        if not reading:
            notes = Counter(finding.code for finding in all_diagnostics(db) if finding.severity == "info")
            plan.turned_off = {
                code: count for code, count in sorted(notes.items()) if count > _MOST_NOTES_OF_ONE_RULE
            }
            filled = {
                "name": self._project,
                "summary": describe(db, "", partial(read_for_display, root)),
                "modules": wanted,
                "rules": dict.fromkeys(plan.turned_off, "off"),
            }
            self._put({paths.CONFIG_PATH: {key: value for key, value in filled.items() if value}})
        plan.files = {folder: len(module_files(db, folder)) for folder in modules(db)}
        plan.unread = [path for path, _ in source_paths(db) if not source_file(db, path)]
        plan.cycles = cycle_advice(db)
        plan.findings = all_diagnostics(db)
        return plan

    def _globs(self, given: Sequence[str]) -> list[str]:
        db = self._db
        reading = inputs.config_reading(db)
        is_spelt_out = reading and reading.value and "modules" in reading.value.model_fields_set
        has_default_layout = inputs.kind(db, paths.MODULES_FOLDER) == "folder"
        present = inputs.config(db).modules if is_spelt_out or has_default_layout else []
        if given:
            return list(dict.fromkeys((*present, *map(self._checked, given))))
        if modules(db):
            return present
        folders = find_modules(db)
        if not folders:
            raise UserError(
                f"found no modules in {self._workspace.root}: it has no Python, Go, TypeScript or JavaScript "
                "beside tests, examples and tooling. Name folders with --modules, or start a module with "
                "`yanxi create NAME`"
            )
        return list(dict.fromkeys((*present, *map(folder_glob, globs_for(db, folders)))))

    def _checked(self, given: str) -> str:
        try:
            pattern = folder_glob(given)
        except ValueError as error:
            raise UserError(f"--modules `{given}` {error}") from None
        holders = {above for path, _ in source_paths(self._db) for above in paths.upwards(paths.parent(path))}
        if holders.isdisjoint(expand(self._db, pattern)):
            tops = listed(sorted(folder for folder in holders if folder and "/" not in folder), 10)
            hint = f"; there is source in {tops}" if tops else ""
            raise UserError(
                f"--modules `{given}` matches no folder with source in {self._workspace.root}{hint}"
            )
        return pattern

    def _write_contracts(self, detailed: bool) -> None:
        db = self._db
        plan = self._plan
        everything = modules(db).values()
        # An excluded or linked contract is not in the database, and is somebody's all the same.
        bare = [module for module in everything if not inputs.kind(db, module.contract_path)]
        taken = (module.name for module in everything if contract_reading(db, module.folder))
        names = unique_names((module.folder for module in bare), self._project, taken)
        # Names and languages come first, since each draft speaks of the other modules.
        named = {
            module.contract_path: bare_contract(names[module.folder], language.name)
            for module in bare
            if (language := language_for(db, module))
        }
        self._put(named)
        plan.contracts = {
            module: draft_contract(db, folder, detailed, partial(read_for_display, self._workspace.root))
            for folder, module in modules(db).items()
            if module.contract_path in named
        }
        self._put({module.contract_path: draft for module, draft in plan.contracts.items()})

    def _add_globs(self, wanted: list[str]) -> None:
        """The rest of an existing `project.json` keeps its bytes."""
        text = (self._plan.transaction.read(paths.CONFIG_PATH) or b"{}").decode()
        if list(map(folder_glob, wanted)) != inputs.config(self._db).modules:
            present = set(map(folder_glob, json_edits.value_at(text, ("modules",)) or ()))
            for pattern in (pattern for pattern in wanted if folder_glob(pattern) not in present):
                text = json_edits.insert_item(text, ("modules",), pattern)
            self._write({paths.CONFIG_PATH: text})

    def _put(self, documents: dict[str, dict[str, Any]]) -> None:
        self._write({path: json_text(value) for path, value in documents.items()})

    def _write(self, texts: dict[str, str]) -> None:
        for path, text in texts.items():
            content = text.encode(errors="backslashreplace")
            self._plan.transaction.write(path, content)
            inputs.document.set(self._db, path, as_document(Content(content)))
        self._workspace.loader.load_referenced()


def json_text(value: dict[str, Any]) -> str:
    """Indented, with each short list of names on one line."""
    return _LIST_OF_STRINGS.sub(_on_one_line, json.dumps(value, indent=2, ensure_ascii=False)) + "\n"


def _on_one_line(match: re.Match[str]) -> str:
    items = " ".join(item.strip() for item in match[2].strip().split("\n"))
    line = f"{match[1]}[{items}]"
    return line if len(line) <= _WIDEST_LINE else match[0]
