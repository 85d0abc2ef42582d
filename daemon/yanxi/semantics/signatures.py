"""Whether the arguments of a call fit a list of parameters."""

from collections.abc import Sequence

from msgspec import Struct

from yanxi.languages.type_system import TypeSystem
from yanxi.model.errors import counted, listed
from yanxi.syntax.summaries import Item, Parameter, Term


class CallShape(Struct, frozen=True, array_like=True, gc=False):
    positional: int = 0
    keywords: tuple[str, ...] = ()
    has_more_positional: bool = False
    """A spread may add any number."""
    has_more_keywords: bool = False
    results: int = 0
    """How many a Go call takes; 0 for any number."""


class CallFault(Struct, frozen=True, array_like=True, gc=False):
    text: str
    """It follows the name of what is called."""
    keyword: str = ""
    """The keyword that is at fault, if one is."""


def call_fault(parameters: Sequence[Parameter], shape: CallShape) -> CallFault | None:
    kinds = {parameter.kind for parameter in parameters}
    by_position = [parameter for parameter in parameters if parameter.kind in ("positional", "either")]
    by_name = {parameter.name for parameter in parameters if parameter.kind in ("either", "keyword")}
    for keyword in shape.keywords:
        if keyword not in by_name and "keywords" not in kinds:
            return CallFault(f"has no parameter `{keyword}`", keyword)
    if shape.positional > len(by_position) and "rest" not in kinds:
        limit = "at most " if any(parameter.optional for parameter in by_position) else ""
        noun = "positional argument" if "keyword" in kinds else "argument"
        return CallFault(f"takes {limit}{counted(len(by_position), noun)}, but is given {shape.positional}")
    for parameter in by_position[: shape.positional]:
        if parameter.kind == "either" and parameter.name in shape.keywords:
            return CallFault(f"is given `{parameter.name}` twice", parameter.name)
    unfilled = by_position[shape.positional :] if not shape.has_more_positional else []
    unfilled += [parameter for parameter in parameters if parameter.kind == "keyword"]
    missing = [
        parameter for parameter in unfilled if not parameter.optional and not _is_named(parameter, shape)
    ]
    if not missing:
        return None
    if all(parameter.name.strip("_") for parameter in missing):
        return CallFault(f"needs {listed([f'`{parameter.name}`' for parameter in missing], 5)} too")
    return CallFault(f"needs {counted(len(missing), 'more argument')}")


def method_fault(taken: Sequence[Parameter], passed: Sequence[Parameter]) -> str:
    """Why a method cannot stand for another whose arguments are given by position; "" if it can.

    It may ignore the last arguments, but must not need more, nor have a parameter in another position.
    """
    names = positional_names(passed)
    has_rest = any(parameter.kind == "rest" for parameter in passed)
    for position, parameter in enumerate(taken):
        if parameter.kind == "rest":
            break
        if position >= len(names) and not parameter.optional and not has_rest:
            return "needs more arguments"
        if parameter.name.strip("_") and parameter.name in names and names.index(parameter.name) != position:
            return f"takes `{parameter.name}` in another position"
    return ""


def without_receiver(method: Item) -> Sequence[Parameter]:
    """The parameters that are left once a method is bound, in a language that spells the receiver as one."""
    parameters = method.parameters or ()
    has_receiver = "static" not in method.traits and bool(parameters) and parameters[0].kind != "rest"
    return parameters[1:] if has_receiver else parameters


def parameters_to_give(rules: TypeSystem, item: Item) -> Sequence[Parameter]:
    """Those that an ordinary call fills."""
    has_receiver = item.kind == "method" and rules.receiver_is_a_parameter
    return without_receiver(item) if has_receiver else item.parameters or ()


def positional_names(parameters: Sequence[Parameter]) -> list[str]:
    return [parameter.name for parameter in parameters if parameter.kind in ("positional", "either")]


def parameter_shapes(item: Item) -> list[tuple[str, str, bool]]:
    """All of a signature that decides which calls fit it."""
    return [(parameter.name, parameter.kind, parameter.optional) for parameter in item.parameters or ()]


def result_count(item: Item) -> int:
    """Of a Go function."""
    result: Term | None = item.type
    return len(result.arguments) if result and (result.kind, result.name) == ("literal", "results") else 1


def results_fault(item: Item, shape: CallShape) -> CallFault | None:
    count = result_count(item)
    if shape.results in (0, count):
        return None
    taken = "1 is" if shape.results == 1 else f"{shape.results} are"
    return CallFault(f"returns {counted(count, 'value')}, but {taken} taken")


def _is_named(parameter: Parameter, shape: CallShape) -> bool:
    return parameter.kind != "positional" and (shape.has_more_keywords or parameter.name in shape.keywords)
