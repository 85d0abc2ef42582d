"""How Go's types behave."""

from yanxi.languages.type_system import TypeSystem

# Methods that no Go program can spell stand for `range`, indexing and receiving.
_PRELUDE = """package prelude

type slice[T any] interface { __element() T; __index() T }
type mapping[K any, V any] interface { __key() K; __element() V; __index() V }
type channel[T any] interface { __key() T; __receive() T }
type sequence[T any] interface { __key() T }
type pairs[K any, V any] interface { __key() K; __element() V }
type holder[T any] interface { Load() *T; Swap() *T }
type function interface {}
type results interface {}
type error interface { Error() string }
"""

GO_TYPES = TypeSystem(
    prelude=_PRELUDE,
    prelude_names={"iter.Seq": "sequence", "iter.Seq2": "pairs", "sync/atomic.Pointer": "holder"},
    protocols={"element": ("__element",), "index": ("__index",), "key": ("__key",), "await": ("__receive",)},
    member_order="by-depth",
    is_checked=True,
    is_static=True,
    is_structural=True,
)
