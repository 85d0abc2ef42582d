"""The new spelling of a name in a contract, where a change to the source shows a rename.

The contract rules, the quick fixes and `yanxi sync` share it, so none of them goes by likeness of spelling.
"""

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language
from yanxi.semantics.changes import renames_in
from yanxi.semantics.entries import entry_starts, find_entry
from yanxi.semantics.lookups import lookup, member_of, summary
from yanxi.semantics.modules import module_at, module_files
from yanxi.semantics.new_names import new_member_name, new_name_in_unit
from yanxi.semantics.targets import Missing, Symbol, Target, Unit


@query
def new_entry_name(db: Database, folder: str, entry: str) -> str | None:
    """For a name as `entries`, `public` or `lifecycle` spell it, dotted or not."""
    module = module_at(db, folder)
    if not module or not module.language or isinstance(find_entry(db, folder, entry), Symbol | Unit):
        return None
    parts = entry.split(".")
    for unit, names in entry_starts(db, module, entry):
        owner: Target = Unit(unit)
        for index, name in enumerate(names, len(parts) - len(names)):
            if renamed := _renamed_in(db, module.language, owner, name):
                return ".".join([*parts[:index], renamed.own_name, *parts[index + 1 :]])
            members = (
                member_of(db, module.language, owner, word) for word in module.language.spellings(name)
            )
            owner = next((member for member in members if isinstance(member, Symbol | Unit)), None)
    return None


@query
def new_method_name(db: Database, folder: str, method: str) -> str | None:
    """For a method in `provides`, which is a function of the main file or a method of any type."""
    module = module_at(db, folder)
    if not module or not module.language or not isinstance(find_entry(db, folder, method), Missing):
        return None
    if renamed := new_entry_name(db, folder, method):
        return renamed
    spellings = module.language.spellings(method)
    new_names = set()
    for path in module_files(db, folder):
        if any(item.own_name in spellings for item in summary(db, path).items):
            return None
        for old, new in renames_in(db, path).items():
            if "." in old and old.rpartition(".")[2] in spellings:
                new_names.add(new.rpartition(".")[2])
    return new_names.pop() if len(new_names) == 1 else None


def _renamed_in(db: Database, language: Language, owner: Target, name: str) -> Symbol | None:
    for spelling in language.spellings(name):
        renamed = None
        if isinstance(owner, Symbol):
            renamed = new_member_name(db, owner, spelling)
        elif isinstance(owner, Unit):
            # Through a re-export that still has the old name, this is the file that has lost it.
            target = lookup(db, language, owner.path, spelling)
            if isinstance(target, Missing) and target.name == spelling:
                renamed = new_name_in_unit(db, language, target.unit, spelling, False)
        if renamed:
            return renamed
    return None
