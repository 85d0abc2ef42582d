"""The breaking edits that Python source allows, and its calls of attributes, found with `ast`."""

import ast
import itertools
import re

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class PythonFile:
    def __init__(self, root, path):
        self.path = path
        self.content = (root / path).read_bytes()
        self.tree = ast.parse(self.content)
        self._line_starts = [0, *itertools.accumulate(map(len, self.content.splitlines(keepends=True)))]

    def possible_edits(self):
        yield from self._function_edits(self.tree.body, "rename-function")
        for name, nodes in _assigned_names(self.tree.body).items():
            if name.isupper():
                yield self._rename("rename-constant", name, [self.end(node) for node in nodes])
        for node in ast.walk(self.tree):
            if isinstance(node, ast.ClassDef):
                yield from self._class_edits(node)

    def called_attributes(self):
        calls = (node for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        return [call.func for call in calls if isinstance(call.func, ast.Attribute)]

    def methods_by_line(self):
        """The class and name of each method, by the line of its `def`."""
        return {
            function.lineno: (node.name, function.name)
            for node in ast.walk(self.tree)
            if isinstance(node, ast.ClassDef)
            for function in node.body
            if isinstance(function, _FUNCTIONS)
        }

    def start(self, node):
        return self._line_starts[node.lineno - 1] + node.col_offset

    def end(self, node):
        return self._line_starts[node.end_lineno - 1] + node.end_col_offset

    def _class_edits(self, node):
        yield from self._function_edits(node.body, "rename-method", node.name)
        bases = " ".join(ast.unparse(base) for base in [*node.bases, *node.keywords])
        fields = _assigned_names(node.body)
        methods = {member.name for member in node.body if isinstance(member, _FUNCTIONS)}
        for inner in ast.walk(node):
            is_store = isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store)
            if is_store and ast.unparse(inner.value) == "self" and inner.attr not in methods:
                fields.setdefault(inner.attr, []).append(inner)
        for name, definitions in fields.items():
            if not _is_special(name):
                is_constant = name.isupper() or re.search(r"Enum|Flag", bases)
                kind = "rename-constant" if is_constant else "rename-field"
                yield self._rename(kind, name, [self.end(definition) for definition in definitions])
        if self._is_interface(bases) and node.body[0].lineno > node.lineno:
            yield self._add_abstract_method(node)

    def _is_interface(self, bases):
        """Twisted and asyncio have a `Protocol` too, which is an ordinary class."""
        if re.search(r"\b(ABC|ABCMeta|(typing|typing_extensions|t)\.Protocol)\b", bases):
            return True
        return re.search(r"(?<![\w.])Protocol\b", bases) and any(
            isinstance(node, ast.ImportFrom)
            and node.module in ("typing", "typing_extensions")
            and any(alias.name == "Protocol" and not alias.asname for alias in node.names)
            for node in ast.walk(self.tree)
        )

    def _add_abstract_method(self, node):
        indent = " " * node.body[0].col_offset
        text = f"\n{indent}@abstractmethod\n{indent}def added_method(self) -> None: ..."
        end = self._line_starts[node.end_lineno - 1] + len(self.content.splitlines()[node.end_lineno - 1])
        replacements = [(end, end, text)]
        if not re.search(rb"^from abc import .*\babstractmethod\b", self.content, re.M):
            first = min([node, *node.decorator_list], key=self.start)
            line_start = self._line_starts[first.lineno - 1]
            statement = " " * node.col_offset + "from abc import abstractmethod\n"
            replacements.insert(0, (line_start, line_start, statement))
        return self._edit("add-interface-method", node.name, replacements)

    def _function_edits(self, body, rename_kind, class_name=None):
        functions = {}
        for node in body:
            if isinstance(node, _FUNCTIONS):
                functions.setdefault(node.name, []).append(node)
        for name, nodes in functions.items():
            if not _is_special(name):
                yield self._rename(rename_kind, name, [self._name_end(node) for node in nodes])
                if class_name:
                    yield self._edit("remove-member", name, [self._removal(node) for node in nodes])
            is_property = any("property" in ast.unparse(node) for node in nodes[0].decorator_list)
            if len(nodes) == 1 and not is_property and (name == "__init__" or not _is_special(name)):
                called_as = class_name if name == "__init__" else name
                yield self._edit("add-parameter", called_as, [self._added_parameter(nodes[0])])
                yield from self._keyword_edits(nodes[0], called_as)

    def _keyword_edits(self, function, called_as):
        """The function's body follows the new name, so that only callers break."""
        for parameter in [*function.args.args, *function.args.kwonlyargs]:
            ends = [self.start(parameter) + len(parameter.arg.encode())]
            for node in itertools.chain.from_iterable(map(ast.walk, function.body)):
                if isinstance(node, ast.Name) and node.id == parameter.arg:
                    ends.append(self.end(node))
            yield {**self._rename("rename-keyword", called_as, ends), "keyword": parameter.arg}

    def _added_parameter(self, function):
        positional = [*function.args.posonlyargs, *function.args.args]
        required = positional[: len(positional) - len(function.args.defaults)]
        if required:
            return self.end(required[-1]), self.end(required[-1]), ", added_parameter"
        opening = self.content.index(b"(", self._name_end(function)) + 1
        return opening, opening, "added_parameter, "

    def _removal(self, function):
        start = self.start(function)
        if function.decorator_list:
            start = self.content.rindex(b"@", 0, self.start(function.decorator_list[0]))
        return start, self.end(function), "pass"

    def _name_end(self, function):
        return re.compile(rb"def\s+[^\s(\[]+").search(self.content, self.start(function)).end()

    def _rename(self, kind, name, ends):
        suffix = "_RENAMED" if name.isupper() else "_renamed"
        return self._edit(kind, name, [(end, end, suffix) for end in sorted(set(ends))])

    def _edit(self, kind, name, replacements):
        return {"kind": kind, "path": self.path, "name": name, "replacements": replacements}


def _assigned_names(body):
    names = {}
    for statement in body:
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
                if isinstance(target, ast.Name):
                    names.setdefault(target.id, []).append(target)
    return names


def _is_special(name):
    return name.startswith("__") and name.endswith("__")
