"""Whether the declarations list all the members of a type, which proves that it lacks any other."""

from yanxi.semantics.targets import Symbol
from yanxi.semantics.value_types import Types
from yanxi.semantics.values import (
    PRELUDE,
    Instance,
    Outside,
    Record,
    TypeObject,
    TypeVariable,
    Value,
)
from yanxi.syntax.summaries import EVERYTHING, Item


class ClosedTypes:
    """Each public method is a function of its arguments and of the namespaces, so that `Memo` can keep it."""

    def __init__(self, types: Types) -> None:
        self.types = types
        self._classes = types.classes
        self._memo = types.memo
        self._rules = types.rules

    def lacks_member(self, receiver: Value, name: str, is_key: bool) -> bool:
        """For a member that was not found: whether all the members of the receiver's type are known."""
        rules = self._rules
        is_class = isinstance(receiver, TypeObject)
        own = receiver.instance if isinstance(receiver, TypeObject) else receiver
        instance = own.bound if isinstance(own, TypeVariable) else own
        if name in rules.members_of_every_object or (is_class and name in rules.members_of_every_class):
            return False
        if name.startswith("__") and not rules.is_static:
            # Such a name is either set by the interpreter, or mangled with that of its class.
            return False
        if not is_class and isinstance(instance, Instance) and self._is_enum(instance.cls):
            # A value of a TypeScript enum is a string or a number, and has the members of one.
            return False
        # No key is too many for a type that has no members, and an empty interface is there to be augmented.
        is_interface = isinstance(instance, Instance) and instance.cls.kind == "interface"
        if (is_key or is_interface) and rules.has_static_side and not self.member_names(instance):
            return False
        return self.is_closed(instance, name)

    def member_names(self, value: Value) -> list[str]:
        if isinstance(value, Record):
            return [
                *(name for name, _ in value.fields),
                *(name for base in value.bases for name in self.member_names(base)),
            ]
        if not isinstance(value, Instance):
            return []
        lineage = self._classes.lineage(value.cls)
        names = [
            name for ancestor in lineage.ancestors for name in self._classes.own_members(ancestor.type.cls)
        ]
        records = (base for base in lineage.other_bases if isinstance(base, Record))
        return [*names, *(name for base in records for name in self._memo.ask(self.member_names, base))]

    def is_closed(self, value: Value, name: str) -> bool:
        """Whether a value can have no member of a name, other than one that the project declares for its
        type."""
        if isinstance(value, Record):
            is_declared = all(field != name for field, _ in value.fields)
            return is_declared and all(self._memo.ask(self.is_closed, base, name) for base in value.bases)
        if isinstance(value, Outside):
            known = self._rules.known_bases.get(value.type.name)
            return known is not None and name not in known
        if not isinstance(value, Instance) or (value.cls.path == PRELUDE and not self._rules.is_structural):
            return False
        lineage = self._classes.lineage(value.cls)
        return self._memo.ask(self._lists_its_members, value.cls) and all(
            self._memo.ask(self.is_closed, base, name) for base in lineage.other_bases
        )

    def _is_enum(self, cls: Symbol) -> bool:
        return any("enum" in item.traits for _, item in self._classes.declarations(cls))

    def _lists_its_members(self, cls: Symbol) -> bool:
        rules = self._rules
        for ancestor in self._classes.lineage(cls).ancestors:
            symbol = ancestor.type.cls
            if symbol.path == PRELUDE:
                # A Go slice or map has no methods, but the prelude lists only some of other built-in types'.
                if not rules.is_structural or symbol.name == "holder":
                    return False
                continue
            if self.types.names.openness(self.types.names.home(symbol.path).unit).may_define_more:
                return False
            for path, item in self._classes.declarations(symbol):
                if not item.complete or "alias" in item.traits or not self._is_undecorated(path, item):
                    return False
            members = self._classes.own_members(symbol)
            if EVERYTHING in members or any(hook in members for hook in rules.dynamic_member_hooks):
                return False
        return True

    def _is_undecorated(self, path: str, item: Item) -> bool:
        return self._rules.harmless_decorators.issuperset(self.types.decorator_names(path, item))
