"""The `TypeSystem` of TypeScript and that of JavaScript, which differ in whether uses are checked."""

from dataclasses import replace
from importlib.resources import files

from yanxi.languages.type_system import TypeSystem
from yanxi.languages.typescript.script_common_names import COMMON_MEMBER_NAMES

_ALIASES = {
    "Iterable": "Iterable IterableIterator AsyncIterable AsyncIterableIterator Generator AsyncGenerator",
    "Array": "Array ReadonlyArray",
    "Set": "Set ReadonlySet",
    "Map": "Map ReadonlyMap WeakMap",
    "Record": "Record",
    "Promise": "Promise PromiseLike",
}
_STATIC_FUNCTIONS = "Array.from Object.assign Object.entries Object.freeze Object.values Promise.all"
_OF_EVERY_OBJECT = frozenset(
    """__proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString
    valueOf should""".split()
)
"""Chai and should.js give every object the last of these."""
_OF_EVERY_FUNCTION = frozenset("apply bind call length name prototype".split())
_OF_EVERY_NUMBER = frozenset("toExponential toFixed toPrecision".split())
_OF_EVERY_ARRAY = frozenset(
    """at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap
    forEach includes indexOf join keys lastIndexOf length map pop push reduce reduceRight reverse shift slice
    some sort splice toReversed toSorted toSpliced unshift values with""".split()
)
_OF_EVERY_STRING = frozenset(
    """anchor at big blink bold charAt charCodeAt codePointAt concat endsWith fixed fontcolor fontsize
    includes indexOf isWellFormed italics lastIndexOf length link localeCompare match matchAll normalize
    padEnd padStart repeat replace replaceAll search slice small split startsWith strike sub substr substring
    sup toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft
    trimRight trimStart""".split()
)

TYPESCRIPT_TYPES = TypeSystem(
    # Methods that no program spells stand for `for…of`, indexing and `await`.
    prelude=files(__package__).joinpath("prelude.d.ts.txt").read_text("utf-8"),
    prelude_names={
        name: prelude_class for prelude_class, names in _ALIASES.items() for name in names.split()
    },
    prelude_functions={name: name.replace(".", "_") for name in _STATIC_FUNCTIONS.split()},
    table_class="Record",
    protocols={"element": ("__element",), "index": ("__index",), "await": ("__await",)},
    is_checked=True,
    is_static=True,
    constructors=("constructor",),
    has_static_side=True,
    members_of_every_object=_OF_EVERY_OBJECT,
    members_of_every_class=_OF_EVERY_OBJECT | _OF_EVERY_FUNCTION,
    known_bases={"Error": frozenset({"cause", "captureStackTrace", "message", "name", "stack"})},
    common_member_names=COMMON_MEMBER_NAMES,
    builtin_members={
        "Array": _OF_EVERY_ARRAY,
        "Promise": frozenset({"catch", "finally", "then"}),
        "String": _OF_EVERY_STRING,
        "Number": _OF_EVERY_NUMBER,
        "Boolean": frozenset(),
        "function": _OF_EVERY_FUNCTION,
    },
    has_type_names=True,
    untyped_packages=("",),
    awaitables=("Promise",),
)

JAVASCRIPT_TYPES = replace(TYPESCRIPT_TYPES, is_checked=False, is_static=False, has_type_names=False)
