"""Writes the source of a new Python module or function stub."""

import keyword
import re

from yanxi.handlers.skeletons import Skeleton, SourceSite


class PythonSkeleton(Skeleton):
    name_pattern = re.compile(r"[^\W\d_]\w*")
    name_rule = "letters, digits and `_`, starting with a letter"
    reserved = frozenset(keyword.kwlist)
    blank_lines_between_functions = 2

    def main_source(self, site: SourceSite, name: str, description: str) -> str:
        escaped = description.replace("\\", "\\\\").replace('"', '\\"')
        docstring = f'"""{escaped}"""\n\n\n' if description else ""
        return docstring + self.function(self.entry, is_handler=True)

    def function(self, name: str, is_handler: bool) -> str:
        if is_handler:
            return f'def {name}(request: dict) -> dict:\n    return {{"ok": True}}\n'
        return f"def {name}():\n    pass\n"

    def name_fault(self, name: str) -> str | None:
        # `\w` also matches such characters as `²`, which no identifier may hold.
        return super().name_fault(name) if name.isidentifier() else f"use {self.name_rule}"
