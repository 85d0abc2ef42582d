"""The value of a name, by its declaration. `Types` inherits the rules for every other expression."""

from msgspec.structs import replace

from yanxi.semantics.classes import Declarations
from yanxi.semantics.member_types import MemberTypes
from yanxi.semantics.namespaces import Binding
from yanxi.semantics.step_types import StepTypes
from yanxi.semantics.targets import External, Missing, Symbol, Target, Unit, UnknownMember
from yanxi.semantics.type_context import NO_MEANING, UNKNOWN_PACKAGE, Field, Meaning
from yanxi.semantics.values import (
    NULL,
    PRELUDE,
    SELF,
    Function,
    Instance,
    Outside,
    Super,
    TypeObject,
    TypeVariable,
    Value,
    builtin,
    either,
    with_certainty,
)
from yanxi.syntax.bodies import SUBSCRIPT, AccessKind
from yanxi.syntax.summaries import TYPE_KINDS, Term


class Types(MemberTypes, StepTypes):
    """Each public method is a function of its arguments and of the namespaces, so that `Memo` can keep it."""

    def name(self, path: str, name: str) -> Meaning:
        target = self.names.in_file(path, name)
        if (
            isinstance(target, Missing)
            and target.unit == path
            and self.names.openness(path).binds_unknown_names
        ):
            return Meaning(target, UNKNOWN_PACKAGE)
        if target is None and not self.names.declared(path, name).bindings:
            return Meaning(UnknownMember(name, Unit(path)), None)
        if target is None:
            return self._unlisted(self.names.declared(path, name).bindings[-1])
        return Meaning(target, self.value_of(target))

    def imported(self, path: str, source: str, name: str, optional: bool) -> Meaning:
        target = self.names.imported(path, source, name, optional)
        if target is None and (location := self.names.location(path, source)):
            return self._unlisted(Binding(location, name, optional))
        return Meaning(target, self.value_of(target))

    def value_of(self, target: Target) -> Value:
        if isinstance(target, Symbol):
            return self.memo.ask(self.symbol_value, target)
        if isinstance(target, External) and target.name in self.rules.prelude_functions:
            return Function(Symbol(PRELUDE, self.rules.prelude_functions[target.name], "function"))
        return target if isinstance(target, Unit | External) else None

    def own_instance(self, path: str, name: str) -> Value:
        """`self` in a class: a type variable, so that a method that returns it keeps a subclass's type."""
        cls = self.names.defined(self.names.home(path).unit, name)
        if cls is None:
            return None
        variables = tuple(TypeVariable(variable) for variable in self.classes.type_parameters(cls))
        return TypeVariable(SELF, Instance(cls, variables))

    def term(self, path: str, term: Term | None, origin: Symbol | None) -> Value:
        """The value of an expression in a file's summary. `origin` is the item that it is a part of."""
        if term is None:
            return None
        kind = term.kind
        if kind == "name":
            return self.memo.ask(self.name, path, term.name).value
        if kind == "import":
            return self.memo.ask(self.imported, path, term.source, term.name, True).value
        if kind == "record":
            parts = [argument for argument in term.arguments if argument]
            fields = [
                Field(part.name, self.term(path, part.operand, origin), part.kind == "spread")
                for part in parts
            ]
            return self.record(fields, origin, term.number)
        operand = self.term(path, term.operand, origin)
        if kind == "member" and operand is not None:
            if term.number == SUBSCRIPT and not self.is_keyed_by_members(operand):
                return self.step("index", operand, (), 0)
            value = self.memo.ask(self.member, operand, term.name).value
            # `T["id"]` is narrower than the bound's member once `T` is known.
            is_of_a_parameter = term.number == SUBSCRIPT and isinstance(operand, TypeVariable)
            return with_certainty(value, "likely") if is_of_a_parameter else value
        arguments = tuple([self.term(path, argument, origin) for argument in term.arguments])
        return self.evaluate(path, kind, term.name, operand, arguments, term.number)

    def evaluate(
        self,
        path: str,
        kind: AccessKind,
        name: str,
        operand: Value,
        arguments: tuple[Value, ...],
        number: int,
    ) -> Value:
        """The value of any access that is no name, member or record."""
        if kind == "literal":
            return builtin(name, arguments)
        if kind == "builtin-type":
            return TypeObject(builtin(name, [self.instance_of(argument) for argument in arguments]))
        if kind == "either":
            return self.union(arguments)
        if kind == "null":
            return NULL
        if kind == "type-parameter":
            return TypeObject(TypeVariable(name, self.instance_of(operand)))
        if kind in ("self", "own-class", "super"):
            own = self.own_instance(path, name)
            if not isinstance(own, TypeVariable) or not isinstance(own.bound, Instance) or kind == "self":
                return own
            return TypeObject(own) if kind == "own-class" else Super(own.bound.cls)
        return self.step(kind, operand, arguments, number) if operand is not None else None

    def type_named_by(self, path: str, term: Term | None) -> Value:
        value = self.memo.ask(self.term, path, term, None)
        if isinstance(value, External) and value.name in self.rules.known_bases:
            return Outside(value)
        return self.instance_of(value) or (
            Outside(value) if isinstance(value, External) and value.name else None
        )

    def symbol_value(self, symbol: Symbol) -> Value:
        declarations = self.classes.declarations(symbol)
        kinds = {item.kind for _, item in declarations}
        if not declarations:
            return None
        last = declarations[-1][1]
        may_be_an_alias = len(declarations) == 1 and (last.kind == "value" or "alias" in last.traits)
        if may_be_an_alias and _mentions(last.type, symbol.name):
            # Following a recursive alias would make every type that holds it unknown too.
            return None
        if kinds <= {"function", "method"}:
            getters = [declared for declared in declarations if "setter" not in declared[1].traits]
            # The declared type of a variable counts, and not the function that it is given.
            is_variable = "annotated" in last.traits and last.parameters is None
            if is_variable or any("property" in item.traits for _, item in declarations):
                value = either([self.term(path, item.type, symbol) for path, item in getters])
                is_asymmetric = self.rules.is_static and _is_set_to_another_type(declarations)
                return with_certainty(value, "likely") if is_asymmetric else value
            return Function(symbol)
        if "alias" in last.traits and last.kind == "type":
            values = {self.term(path, item.type, symbol) for path, item in declarations}
            value = values.pop() if len(values) == 1 else None
            return replace(value, variables=last.type_parameters) if isinstance(value, TypeObject) else value
        if not kinds.isdisjoint(TYPE_KINDS):
            # In TypeScript a type and a variable may share a name, and the lowering does not say which is
            # meant.
            is_exact = kinds == {"class"} and not self.rules.is_structural
            is_mixed = not kinds.issubset(TYPE_KINDS) or bool(
                self.names.declared(symbol.path, symbol.name).bindings
            )
            return TypeObject(
                Instance(symbol, (), "likely" if is_mixed else "exact" if is_exact else "declared")
            )
        return self._variable_value(symbol, declarations) if kinds == {"value"} else None

    def _unlisted(self, binding: Binding) -> Meaning:
        """An import of a name that its unit may make at run time."""
        is_named = binding.location.kind == "project" and binding.name and not binding.optional
        return (
            Meaning(UnknownMember(binding.name, Unit(binding.location.unit)), None)
            if is_named
            else NO_MEANING
        )

    def _variable_value(self, symbol: Symbol, declarations: Declarations) -> Value:
        path, last = declarations[-1]
        if last.complete and last.type is None:
            # An object literal, whose properties are items.
            return Instance(symbol, (), "exact" if self.rules.is_static else "likely")
        annotated = [declared for declared in declarations if "annotated" in declared[1].traits]
        if self.names.declared(path, symbol.name).bindings:
            return None
        value = either([self.term(path, item.type, symbol) for path, item in annotated or declarations])
        if value is NULL or isinstance(value, Function):
            return value if self.rules.is_static and value is not NULL else None
        is_alias = isinstance(value, TypeObject) and "." not in symbol.name and len(declarations) == 1
        if is_alias or self.rules.is_static:
            return value
        # Other code may assign anything to a variable whose type is not declared.
        return with_certainty(value, "declared" if annotated else "likely")


def _is_set_to_another_type(accessors: Declarations) -> bool:
    """Whether a property's setter declares a type other than the one that its getter gives."""
    given = {item.type for _, item in accessors if "setter" not in item.traits}
    setters = [item for _, item in accessors if "setter" in item.traits]
    return any(taken.type not in (None, *given) for setter in setters for taken in setter.parameters or ())


def _mentions(term: Term | None, name: str) -> bool:
    if term is None:
        return False
    if term.kind == "name":
        return term.name == name
    return any(_mentions(part, name) for part in (term.operand, *term.arguments))
