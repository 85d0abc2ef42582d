"""The definition and the value that a member means, for each kind of receiver."""

from yanxi.semantics.classes import Member, outside_name
from yanxi.semantics.signatures import without_receiver
from yanxi.semantics.targets import External, Missing, Symbol, Target, Unit, UnknownMember
from yanxi.semantics.type_context import UNKNOWN_PACKAGE, Meaning, TypeContext
from yanxi.semantics.values import (
    PRELUDE,
    SELF,
    Function,
    Instance,
    OneOf,
    Outside,
    Record,
    Super,
    TypeObject,
    TypeVariable,
    Value,
    as_certain_as,
    one_of,
    substituted,
    with_certainty,
    within_size,
)
from yanxi.syntax.summaries import Item


class MemberTypes(TypeContext):
    def member(self, receiver: Value, name: str, with_value: bool = True) -> Meaning:
        """Without the value, the target is found even where its type is declared in a circle."""
        if isinstance(receiver, Unit | External):
            target = self.names.member(receiver, name) if receiver != UNKNOWN_PACKAGE else None
            if target is None and isinstance(receiver, Unit):
                return Meaning(UnknownMember(name, receiver), None)
            return Meaning(target, self.value_of(target) if with_value else None)
        if isinstance(receiver, Record):
            return self._record_member(receiver, name)
        if isinstance(receiver, OneOf):
            return self._shared_member(receiver, name, with_value)
        if isinstance(receiver, Function):
            return self._own_member(receiver.symbol, name) or Meaning(UnknownMember(name), None)
        is_class = isinstance(receiver, TypeObject)
        own = receiver.instance if isinstance(receiver, TypeObject) else receiver
        instance = own.bound if isinstance(own, TypeVariable) else own
        if isinstance(instance, OneOf):
            options = map(TypeObject, instance.options) if is_class else instance.options
            return self._shared_member(OneOf(tuple(options)), name, with_value)
        if isinstance(instance, Outside):
            return Meaning(UnknownMember(name, instance.type), None)
        if isinstance(instance, Super):
            own = self.own_instance(instance.cls.path, instance.cls.name)
            member = self.classes.find_member(instance.cls, name, True)
            if member and isinstance(own, TypeVariable) and isinstance(own.bound, Instance):
                return self._member_meaning(member, own, own.bound, False, with_value)
            parents = self.classes.lineage(instance.cls).ancestors[1:]
            is_in_project = bool(parents) and not parents[0].type.builtin_name
            return Meaning(
                UnknownMember(name, parents[0].type.cls if is_in_project else External("super")), None
            )
        if isinstance(instance, Record) and not is_class:
            return self._record_member(instance, name)
        if not isinstance(instance, Instance):
            return Meaning(UnknownMember(name), None)
        if is_class and (meaning := self._own_member(instance.cls, name, only_exported=True)):
            return meaning
        if member := self.classes.find_member(instance.cls, name):
            return self._member_meaning(member, own, instance, is_class, with_value)
        for base in self.classes.lineage(instance.cls).other_bases:
            meaning = self._record_member(base, name) if isinstance(base, Record) else None
            if meaning and (meaning.value is not None or not isinstance(meaning.target, UnknownMember)):
                return Meaning(meaning.target, substituted(meaning.value, self.classes.bindings(instance)))
        if name == "__class__" and self.rules.receiver_is_a_parameter:
            return Meaning(None, TypeObject(own))
        owner = External(instance.cls.name) if instance.cls.path == PRELUDE else instance.cls
        return Meaning(UnknownMember(name, owner), None if is_class else self._table_entry(instance, name))

    def is_keyed_by_values(self, instance: Instance) -> bool:
        """Whether the keys in a Go literal of a type are values, as for a map, and not the names of
        fields."""
        if not self.rules.is_structural:
            return False
        lineage = [ancestor.type for ancestor in self.classes.lineage(instance.cls).ancestors]
        # A struct may embed a map, and its keys are still fields.
        is_struct = any(own.cls.kind == "class" and not own.builtin_name for own in lineage)
        return not is_struct and any(own.builtin_name in ("mapping", "slice") for own in lineage)

    def is_keyed_by_members(self, value: Value) -> bool:
        """Whether a string in brackets names a member, as it does for a `TypedDict`."""
        if isinstance(value, TypeVariable):
            return self.is_keyed_by_members(value.bound)
        if not isinstance(value, Instance) or value.builtin_name:
            return isinstance(value, Record)
        outside = map(outside_name, self.classes.lineage(value.cls).other_bases)
        return self.rules.has_static_side or not self.rules.keyed_bases.isdisjoint(outside)

    def _table_entry(self, instance: Instance, name: str) -> Value:
        """Any name may follow the dot on a type with an index signature."""
        if not self.rules.table_class or name in self.rules.members_of_every_object:
            return None
        table = self.classes.as_ancestor(instance, self.rules.table_class)
        return with_certainty(table.arguments[-1], "likely") if table and table.arguments else None

    def _shared_member(self, union: OneOf, name: str, with_value: bool) -> Meaning:
        """An option that lacks the member is taken to have been ruled out."""
        meanings = [self.memo.ask(self.member, option, name, with_value) for option in union.options]
        known = [meaning for meaning in meanings if not isinstance(meaning.target, UnknownMember)]
        lacking = [
            (option, meaning.target.owner)
            for option, meaning in zip(union.options, meanings, strict=True)
            if isinstance(meaning.target, UnknownMember)
        ]
        if not known:
            is_in_project = all(isinstance(owner, Symbol) for _, owner in lacking)
            return Meaning(UnknownMember(name, lacking[0][1] if is_in_project else None), None)
        value = with_certainty(one_of([meaning.value for meaning in known]), "likely")
        has_one_definition = len({meaning.target for meaning in known}) == 1
        if has_one_definition and all(self._is_ruled_out(option, owner, name) for option, owner in lacking):
            return Meaning(known[0].target, value)
        base = self._common_base(union.options)
        inherited = self.memo.ask(self.member, base, name, False).target if base else None
        return Meaning(inherited if isinstance(inherited, Symbol) else UnknownMember(name), value)

    def _is_ruled_out(self, option: Value, owner: Target, name: str) -> bool:
        """For an option in which a member was not found: whether it can be taken to lack the member."""
        if isinstance(option, Record) and not option.bases:
            return True
        if isinstance(option, Instance) and option.builtin_name in self.rules.builtin_members:
            return not self.rules.outside_type_may_have(option.builtin_name, name)
        return self._is_in_project(owner)

    def _is_in_project(self, owner: Target) -> bool:
        """Whether a type can have no member of which the project says nothing."""
        return isinstance(owner, Symbol) and not self.classes.lineage(owner).other_bases

    def _common_base(self, options: tuple[Value, ...]) -> Value:
        instances = [option for option in options if isinstance(option, Instance)]
        if len(instances) < len(options):
            return None
        first, *others = [
            [ancestor.type.cls for ancestor in self.classes.lineage(instance.cls).ancestors]
            for instance in instances
        ]
        shared = (cls for cls in first if cls.path != PRELUDE and all(cls in other for other in others))
        return next((Instance(cls, (), "likely") for cls in shared), None)

    def _own_member(self, owner: Symbol, name: str, only_exported: bool = False) -> Meaning | None:
        """A member of a function or a class that JavaScript has given it by assignment."""
        target = self.names.member(owner, name) if self.rules.has_static_side else None
        if target is None or (
            only_exported and isinstance(target, Symbol) and target.name == f"{owner.name}.{name}"
        ):
            return None
        return Meaning(target, self.value_of(target))

    def _record_member(self, record: Record, name: str) -> Meaning:
        for field, value in record.fields:
            if field == name:
                return Meaning(None, as_certain_as(record, value))
        meanings = [self.memo.ask(self.member, base, name) for base in record.bases if base]
        # A module that is spread may lack what another part has.
        known = [meaning for meaning in meanings if not isinstance(meaning.target, UnknownMember | Missing)]
        if not known:
            # A member of a built-in class has a value, though it is no definition of the project's.
            values = (meaning.value for meaning in meanings if meaning.value is not None)
            value = next(values, None)
            return Meaning(UnknownMember(name, record.origin), as_certain_as(record, value))
        if record.is_copy and (len(set(known)) > 1 or not self._has_only_known_parts(record)):
            # Which of them it comes from depends on their order, and on which have it at run time.
            return Meaning(UnknownMember(name), None)
        # Where several parts of an intersection have a member, its type is the intersection of theirs.
        target, value = known[0]
        has_other_type = any(meaning.value != value for meaning in known)
        if has_other_type and isinstance(value, Function):
            return Meaning(target, None)
        has_unknown_part = len(record.bases) > 1 and not self._has_only_known_parts(record)
        if has_other_type or has_unknown_part:
            return Meaning(target, with_certainty(value, "likely"))
        return Meaning(target, as_certain_as(record, value))

    def _has_only_known_parts(self, value: Value) -> bool:
        if isinstance(value, Record):
            return all(map(self._has_only_known_parts, value.bases))
        return isinstance(value, Instance) and self._is_in_project(value.cls)

    def _member_meaning(
        self, member: Member, receiver: Value, instance: Instance, is_class: bool, with_value: bool
    ) -> Meaning:
        holder = substituted(member.ancestor.type, self.classes.bindings(instance))
        assert isinstance(holder, Instance)
        bindings = self.classes.bindings(holder)
        item = member.declarations[-1][1]
        if item.kind == "method" and self.rules.is_structural:
            # A Go method may give its type's parameters other names.
            bindings.update(zip(item.type_parameters, holder.arguments, strict=False))
        bindings[SELF] = receiver
        value = self.memo.ask(self.symbol_value, member.symbol) if with_value else None
        if isinstance(value, Function) and value.symbol == member.symbol:
            is_bound = not is_class or "class-method" in item.traits
            value = Function(member.symbol, tuple(bindings.items()), is_bound, instance)
        elif isinstance(value, Function) or (is_class and "property" in item.traits):
            # A function that a class holds under another name may or may not be given the receiver.
            value = None
        else:
            value = self._through_descriptor(substituted(value, bindings), member)
            value = as_certain_as(instance, value)
        value = within_size(value)
        if member.symbol.path == PRELUDE:
            return Meaning(UnknownMember(member.symbol.own_name, External(holder.cls.name)), value)
        return Meaning(member.symbol, value)

    def _through_descriptor(self, value: Value, member: Member) -> Value:
        """A Python class's attribute may be an object that computes the member's value."""
        is_in_class = any("assigned" not in item.traits for _, item in member.declarations)
        if not is_in_class or "get" not in self.rules.protocols:
            return value
        if not isinstance(value, Instance):
            is_annotated = any("annotated" in item.traits for _, item in member.declarations)
            is_property = any("property" in item.traits for _, item in member.declarations)
            return None if isinstance(value, Outside) and not (is_annotated or is_property) else value
        getter = self.memo.ask(self.member, value, self.rules.protocols["get"][0]).value
        if isinstance(getter, Function):
            # Of its overloads, the one whose owner is None is for the class itself.
            signatures = self.signatures(getter.symbol)
            for_instances = [declared for declared in signatures if not _takes_no_instance(declared[1])]
            return with_certainty(self.result_of(getter, (), tuple(for_instances[:1])), "likely")
        has_unknown_base = any(base is None for base in self.classes.lineage(value.cls).other_bases)
        return with_certainty(value, "likely") if has_unknown_base else value


def _takes_no_instance(getter: Item) -> bool:
    parameters = without_receiver(getter)
    declared = parameters[0].type if parameters else None
    return declared is not None and declared.operand is not None and declared.operand.kind == "null"
