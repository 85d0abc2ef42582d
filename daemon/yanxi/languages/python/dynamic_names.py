"""Tells whether a Python file makes names or submodules at run time, so that none can be called missing."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from yanxi.languages.python.lowering import PythonLowering
from yanxi.syntax.scopes import Scope

MUTATORS = frozenset("add append clear discard extend insert pop popitem remove setdefault update".split())
NOTED_NAMES = frozenset("__all__ __path__ enum exec global_enum globals locals setattr sys vars".split())

_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_DOTTED = re.compile(rb"(%s(?:\s*+\.\s*+%s)*+)[ \t]*+(\()?" % (_NAME, _NAME))
_ONLY_READS = re.compile(rb"\s*\)\s*(?:\.get\(|\.items\(|\.keys\(|\.values\(|\[[^\]\n]*\](?!\s*=[^=]))")
_OWN_MODULE = re.compile(rb"\s*\[\s*__name__\s*\]")
_CONVERTS_TO_AN_ENUM = re.compile(rb"\._convert_\(")
_CHANGES_IMPORTING = frozenset(
    f"{owner}.{method}"
    for owner in ("sys.meta_path", "__path__")
    for method in ("append", "extend", "insert")
)
_EXPORTING_DECORATORS = ("global_enum", "enum.global_enum")


@dataclass
class DynamicNames:
    makes_names: bool = False
    """The file adds to its own top-level names."""
    makes_submodules: bool = False
    """It changes how imports are found, and so may have submodules that are no files."""
    touches_all: bool = False
    extends_all_in_a_function: bool = False
    sets_attributes: bool = False


def dynamic_names(walk: PythonLowering) -> DynamicNames:
    result = DynamicNames(makes_names=bool(_CONVERTS_TO_AN_ENUM.search(walk.source.bytes)))
    for access, node, scope in walk.noted_names:
        if access.kind == "name":
            _read_use(walk, result, node, scope)
    # A function that lists a new name in `__all__`, in a file that sets attributes, is adding that name.
    result.makes_names |= result.extends_all_in_a_function and result.sets_attributes
    return result


def _read_use(walk: PythonLowering, result: DynamicNames, node: Node, scope: Scope) -> None:
    text = walk.source.bytes
    dotted = _DOTTED.match(text, node.start_byte)
    if dotted is None:
        return
    name = "".join(dotted[1].decode(errors="replace").split())
    is_call = bool(dotted[2])
    is_top_level = scope.kind == "file"
    if is_call and (name == "globals" or (is_top_level and name in ("vars", "locals"))):
        is_tested = text.endswith(b"in ", 0, node.start_byte)
        has_no_argument = text.startswith(b")", dotted.end())
        result.makes_names |= has_no_argument and not is_tested and not _ONLY_READS.match(text, dotted.end())
    elif name == "sys.modules":
        # The key may be the file's own name spelt out, or that of a submodule.
        is_assigned = node.start_byte in walk.assigned_at
        result.makes_names |= (is_assigned and is_top_level) or bool(_OWN_MODULE.match(text, dotted.end()))
        result.makes_submodules |= is_assigned
    elif name in _CHANGES_IMPORTING:
        result.makes_submodules = True
    elif (name == "exec" and is_top_level) or name in _EXPORTING_DECORATORS:
        result.makes_names = True
    elif name == "setattr":
        result.sets_attributes |= is_call
    elif name.partition(".")[0] == "__all__":
        result.touches_all = True
        result.extends_all_in_a_function |= scope.kind == "function" and name.partition(".")[2] in MUTATORS
