"""What the Hypothesis tests share. `YANXI_FUZZ_EXAMPLES=20000` runs them for longer."""

import copy
import json
import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    max_examples=int(os.environ.get("YANXI_FUZZ_EXAMPLES", "150")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def made_of(*pieces, most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


awkward_text = made_of(*'aB ,:{]"\\\n\0*./(模😀\u2028\ud800', "..", "1.0.0", "{{.Name}}", most=4)
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | awkward_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(awkward_text, inner, max_size=3),
    max_leaves=6,
)


@st.composite
def laid_out(draw, value):
    """The JSON text of a value, with LF line ends."""
    text = json.dumps(
        value,
        indent=draw(st.sampled_from([None, 0, 2, "\t"])),
        separators=draw(st.sampled_from([None, (",", ":"), (" , ", " : ")])),
        ensure_ascii=draw(st.booleans()),
    )
    margins = st.sampled_from(["", "\n", " \n\n"])
    return draw(margins) + text.encode(errors="backslashreplace").decode() + draw(margins)


@st.composite
def spoilt(draw, sound, replacements=json_values):
    """A copy of a value in which up to three members are replaced or gone."""
    value = copy.deepcopy(sound)
    for _ in range(draw(st.integers(1, 3))):
        if places := list(pointers_in(value))[1:]:
            *above, last = draw(st.sampled_from(places))
            if draw(st.integers(0, 4)):
                at(value, above)[last] = draw(replacements)
            else:
                del at(value, above)[last]
    return value


def pointers_in(value, pointer=()):
    yield pointer
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from pointers_in(value[step], (*pointer, step))


def at(value, pointer):
    for step in pointer:
        value = value[step]
    return value


def marked(text, span):
    """The text of a span, which must lie within it."""
    lines = text.split("\n")
    assert 1 <= span.column <= len(lines[span.line - 1]) + 1
    start = sum(len(line) + 1 for line in lines[: span.line - 1]) + span.column - 1
    return text[start : sum(len(line) + 1 for line in lines[: span.end_line - 1]) + span.end_column - 1]
