"""Edits to the text of a valid `module.json`. With nothing to do, each gives the text back as it was."""

from typing import Any

from yanxi.model.contract import Entry, Interface
from yanxi.model.json_document import Pointer
from yanxi.model.json_edits import insert_item, remove, rename_key, set_value, value_at

ENTRIES: Pointer = ("interface", "entries")
CALLS: Pointer = ("interface", "calls")
_DEPENDENCIES: Pointer = ("dependencies",)
_ROUTES: Pointer = ("transport", "http", "routes")


def add_dependency(text: str, module: str) -> str:
    return (
        text if module in (value_at(text, _DEPENDENCIES) or ()) else insert_item(text, _DEPENDENCIES, module)
    )


def drop_dependency(text: str, module: str) -> str:
    while module in (dependencies := value_at(text, _DEPENDENCIES) or []):
        text = remove(text, (*_DEPENDENCIES, dependencies.index(module)))
    return text


def add_entry(text: str, name: str, entry: dict[str, Any] | None = None) -> str:
    """A flat entry stays where it is, beside the new one."""
    if name == _flat_entry(text) or name in (value_at(text, ENTRIES) or ()):
        return text
    return set_value(text, (*ENTRIES, name), entry or {})


def rename_entry(text: str, old: str, new: str) -> str:
    """The entry keeps its schemas, and its route follows it.

    An entry called `new` that holds a description at most, as one that auto-sync added does, gives way.
    If it holds more, `old` goes instead.
    """
    declared = {*(value_at(text, ENTRIES) or ()), _flat_entry(text)}
    if old == new or old not in declared:
        return text
    if new == _flat_entry(text) or set(value_at(text, (*ENTRIES, new)) or ()) - {"description"}:
        return drop_entry(text, old)
    text = remove(text, (*ENTRIES, new))
    if old == _flat_entry(text):
        text = set_value(text, ("interface", "entry"), new)
    else:
        text = rename_key(text, (*ENTRIES, old), new)
    return text if new in (value_at(text, _ROUTES) or ()) else rename_key(text, (*_ROUTES, old), new)


def drop_entry(text: str, name: str) -> str:
    """Its route goes with it, and the contract stays detailed."""
    if name == _flat_entry(text):
        # The description is the module's own as well.
        for key in ("entry", *(key for key in Entry.model_fields if key != "description")):
            text = remove(text, ("interface", key))
        text = set_value(text, ENTRIES, value_at(text, ENTRIES) or {})
    return remove(remove(text, (*ENTRIES, name)), (*_ROUTES, name))


def add_call(text: str, module: str, entry: str) -> str:
    return (
        text
        if entry in (value_at(text, (*CALLS, module)) or ())
        else set_value(text, (*CALLS, module, entry), {})
    )


def drop_call(text: str, module: str, entry: str | None = None) -> str:
    """The module's key goes with its last call, or with all of them where no entry is named."""
    if entry is None or list(value_at(text, (*CALLS, module)) or ()) == [entry]:
        return remove(text, (*CALLS, module))
    return remove(text, (*CALLS, module, entry))


def set_version(text: str, version: str) -> str:
    return set_value(text, ("version",), version)


def set_status(text: str, status: str) -> str:
    return set_value(text, ("status",), status)


def _flat_entry(text: str) -> str | None:
    # The contract is valid already, and validating every entry again would be most of an edit's cost.
    written = value_at(text, ("interface",))
    return Interface.model_construct(**{key: written.get(key) for key in Interface.model_fields}).flat_entry
