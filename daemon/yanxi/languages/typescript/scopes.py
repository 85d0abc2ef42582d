"""Which names a block or a function binds for itself."""

from yanxi.model.facts import FILE_SCOPE

LOCAL = -10
PARAMETER = -11

TYPE_PREFIX = b"<"
"""Types have names of their own: a parameter called `User` does not hide the type `User`."""


class Scope:
    __slots__ = ("function", "in_function", "names", "own_type", "parent")

    def __init__(self, parent: "Scope | None" = None, is_function: bool = False) -> None:
        self.parent = parent
        self.names: dict[bytes, int] = {}
        """For each name, `LOCAL`, `PARAMETER` or the index of the import that binds it."""
        self.function: Scope = parent.function if parent and not is_function else self
        """Where `var` declares."""
        self.in_function: bool = is_function or bool(parent and parent.in_function)
        self.own_type: str | None = parent.own_type if parent else None
        """The top-level class that `this` belongs to; "" if unknown, None at the top of the file."""

    def bind(self, name: bytes, origin: int = LOCAL) -> None:
        self.names[name] = origin

    def origin(self, name: bytes) -> int:
        """The file's own names are left to the graph, so that no function depends on the text round it."""
        scope = self
        while scope.parent:
            if name in scope.names:
                return scope.names[name]
            scope = scope.parent
        return FILE_SCOPE
