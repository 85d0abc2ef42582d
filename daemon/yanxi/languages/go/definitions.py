"""Reads the top-level declarations of a Go file, with their documentation."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from yanxi.languages.go.scopes import receiver_of
from yanxi.languages.syntax import Source, first_paragraph, one_line
from yanxi.model.facts import Definition, DefinitionKind

_GROUPS = ("var_declaration", "var_spec_list", "const_declaration", "type_declaration", "ERROR")
_TYPE_KINDS: dict[str, DefinitionKind] = {"struct_type": "class", "interface_type": "interface"}
_LONGEST_VALUE = 100
_STREAM = re.compile(rb"\(?\s*(?:\w+\s+)?(?:(?:<-\s*)?chan\b(?!\s*<-)|iter\.Seq2?\[|func\(yield\b)")
_DIRECTIVE = re.compile(r"//(?:[a-z0-9]+:[a-z0-9]|line |export |extern |\s*\+build |\s*yanxi:)")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


class DefinitionReader:
    def __init__(self, source: Source, comments: list[Node]) -> None:
        self.found: list[Definition] = []
        self.declared_at: set[int] = set()
        """The offsets of the functions' names."""
        self.embedded_at: set[int] = set()
        """The offsets of the types that a struct or an interface embeds."""
        self._source = source
        self._comment_ending_on = {comment.end_point[0]: comment for comment in comments}

    def read(self, root: Node) -> None:
        pending = root.named_children[::-1]
        while pending:
            node = pending.pop()
            kind = node.type
            if kind in ("function_declaration", "method_declaration"):
                self._read_function(node, node.child_by_field_name("body"), receiver_of(node)[1])
            elif kind in ("var_spec", "const_spec"):
                self._read_values(node, kind.removesuffix("spec").replace("_", " "), None)
            elif kind in ("type_spec", "type_alias"):
                self._read_type(node)
            elif kind in _GROUPS:
                pending += node.named_children[::-1]

    def doc(self, node: Node) -> str:
        """The first paragraph of the comments that stand on their own lines directly above a node."""
        lines, row = [], node.start_point[0]
        while comment := self._comment_ending_on.get(row - 1):
            row, column = comment.start_point
            if self._source.bytes[comment.start_byte - column : comment.start_byte].strip():
                break
            text = self._source.text(comment)
            if not _DIRECTIVE.match(text):
                lines.append(text[2:] if text[1] == "/" else text[2:-2])
        return first_paragraph("\n".join(reversed(lines))) if lines else ""

    def _read_function(self, node: Node, body: Node | None, owner: Node | None) -> None:
        name, result = node.child_by_field_name("name"), node.child_by_field_name("result")
        if name:
            self.declared_at.add(name.start_byte)
            header = self._header(node.start_byte, body.start_byte if body else node.end_byte)
            streams = bool(result and _STREAM.match(self._source.bytes, result.start_byte))
            self._define(node, name, owner, "method" if owner else "function", header, streams)

    def _read_values(self, node: Node, keyword: str, owner: Node | None) -> None:
        start = node.start_byte
        spelt = self._source.bytes[start : min(node.end_byte, start + _LONGEST_VALUE)].partition(b"\n")[0]
        signature = keyword + " ".join(spelt.decode(errors="ignore").split())
        for name in node.children_by_field_name("name"):
            if name.is_named:
                self._define(node, name, owner, "value", signature)

    def _read_type(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("type")
        if not name or not body:
            return
        kind = _TYPE_KINDS.get(body.type, "type")
        end = (body if kind == "type" else body.children[0]).end_byte
        self._define(node, name, None, kind, "type " + self._header(node.start_byte, end))
        for member in _members(body) if kind != "type" else ():
            if member.type == "method_elem":
                self._read_function(member, None, name)
            elif member.child_by_field_name("name"):
                self._read_values(member, "", name)
            elif member.type == "field_declaration" or member.named_child_count == 1:
                self.embedded_at.add((member.child_by_field_name("type") or member).start_byte)
        # `type A = B` has all the methods of `B`, as a type that embeds it has.
        if node.type == "type_alias":
            self.embedded_at.add(body.start_byte)

    def _header(self, start: int, end: int) -> str:
        header = self._source.bytes[start:end].decode(errors="replace").rstrip()
        if "\n" not in header and "/*" not in header:
            return header
        return one_line(_COMMENT.sub("", header)).replace("( ", "(").replace(", )", ")")

    def _define(
        self,
        node: Node,
        name: Node,
        owner: Node | None,
        kind: DefinitionKind,
        signature: str,
        streams: bool = False,
    ) -> None:
        source = self._source
        spelt = source.text(name)
        if spelt != "_":
            qualified = f"{source.text(owner)}.{spelt}" if owner else spelt
            end_line, is_public = node.end_point[0] + 1, spelt[:1].isupper()
            self.found.append(
                Definition(
                    qualified,
                    kind,
                    source.span(name),
                    end_line,
                    signature,
                    self.doc(node),
                    is_public,
                    streams,
                )
            )


def _members(body: Node) -> Iterator[Node]:
    for child in body.named_children:
        members = child.named_children if child.type == "field_declaration_list" else [child]
        yield from (member for member in members if not member.is_extra)
