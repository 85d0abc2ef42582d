"""Edits to the text of a JSON file that change only the bytes they must.

Each takes valid JSON, with or without a BOM and with any line ends, and gives the new text. What is new
follows the layout of its neighbours.
"""

import json
import re
from itertools import pairwise
from typing import Any

from yanxi.model.json_document import Pointer
from yanxi.model.json_places import Slot, is_object, next_token, slots_in, value_in, whole

BOM = "\ufeff"

_LINE_START = re.compile(r"(\r\n|\r|\n)([ \t]*)(?=[^ \t\r\n])")
_SURROGATE = re.compile("[\ud800-\udfff]")


def value_at(text: str, pointer: Pointer) -> Any:
    """None where there is nothing."""
    value = value_in(text, whole(text))
    for step in pointer:
        if isinstance(value, list) and isinstance(step, int):
            value = value[step] if 0 <= step < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def set_value(text: str, pointer: Pointer, value: Any) -> str:
    """Make parents that are absent or null. A new key goes in sorted position if the others are sorted."""
    trail = _trail(text, pointer)
    nearest, rest = trail[-1], pointer[len(trail) - 1 :]
    if rest and is_object(text, nearest):
        return _insert(text, trail, str(rest[0]), _nested(rest[1:], value))
    if rest and value_in(text, nearest) is not None:
        raise ValueError(f"`{'.'.join(map(str, pointer))}` has no object to stand in")
    if not rest and json.dumps(value_in(text, nearest)) == json.dumps(value):
        return text
    on_own_line = len(trail) == 1 or _starts_line(text, nearest.start)
    new = _written(text, _nested(rest, value), _indentation(text, nearest.start) if on_own_line else None)
    return text[: nearest.value_start] + new + text[nearest.end :]


def insert_item(text: str, pointer: Pointer, item: Any) -> str:
    """Add to a list, made if need be: in sorted position if it is sorted, else last."""
    present = value_at(text, pointer)
    if present is None:
        return set_value(text, pointer, [item])
    if not isinstance(present, list):
        raise ValueError(f"`{'.'.join(map(str, pointer))}` is not a list")
    return _insert(text, _trail(text, pointer), None, item)


def remove(text: str, pointer: Pointer) -> str:
    """Take out a key with its value, or an item of a list, if it is there."""
    trail = _trail(text, pointer)
    if not pointer or len(trail) <= len(pointer):
        return text
    parent, members = trail[-2], list(slots_in(text, trail[-2]))
    index = [member.key for member in members].index(pointer[-1])
    if len(members) == 1:
        start, end = parent.value_start + 1, parent.end - 1
    elif index == len(members) - 1:
        start, end = members[index - 1].end, members[index].end
    else:
        start, end = members[index].start, members[index + 1].start
    return text[:start] + text[end:]


def rename_key(text: str, pointer: Pointer, new_key: str) -> str:
    """The key keeps its place and its value."""
    trail = _trail(text, pointer)
    if len(trail) <= len(pointer) or pointer[-1] == new_key:
        return text
    if new_key in value_in(text, trail[-2]):
        raise ValueError(f"the key `{new_key}` is already there")
    return text[: trail[-1].start] + _written(text, new_key, None) + text[trail[-1].key_end :]


def _trail(text: str, pointer: Pointer) -> list[Slot]:
    """The whole document, then the member at each step of the pointer, as far as they exist."""
    trail = [whole(text)]
    for step in pointer:
        found = next((member for member in slots_in(text, trail[-1]) if member.key == step), None)
        if found is None:
            break
        trail.append(found)
    return trail


def _insert(text: str, trail: list[Slot], key: str | None, value: Any) -> str:
    parent = trail[-1]
    members = list(slots_in(text, parent))
    colon = ": " if '": ' in text or '":' not in text else ":"
    label = "" if key is None else _written(text, key, None) + colon
    if not members:
        alone = [value] if key is None else {key: value}
        indentation = _indentation(text, parent.start) if _starts_line(text, parent.start) else None
        return text[: parent.value_start] + _written(text, alone, indentation) + text[parent.end :]

    first = members[0]
    names = [value_in(text, member) if key is None else member.key for member in members]
    index = _sorted_position(names, value if key is None else key)
    if _starts_line(text, first.start):
        indentation = _indentation(text, first.start)
        new, comma = label + _written(text, value, indentation), f",{_layout(text)[0]}{indentation}"
    else:
        new, comma = label + _written(text, value, None), "," + colon[1:]
    if index < len(members):
        return text[: members[index].start] + new + comma + text[members[index].start :]
    return text[: members[-1].end] + comma + new + text[members[-1].end :]


def _sorted_position(names: list[Any], new: Any) -> int:
    if all(isinstance(name, str) for name in (*names, new)):
        for order in (str, str.casefold):
            if all(order(before) <= order(after) for before, after in pairwise(names)):
                return sum(order(name) <= order(new) for name in names)
    return len(names)


def _nested(keys: Pointer, value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _written(text: str, value: Any, indentation: str | None) -> str:
    """A value in the file's layout; on one line where there is no indentation to follow."""
    line_end, step = _layout(text)
    is_short_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
    if indentation is None or not line_end or is_short_list:
        written = json.dumps(value, ensure_ascii=False)
    else:
        written = json.dumps(value, ensure_ascii=False, indent=step).replace("\n", line_end + indentation)
    # Half of a surrogate pair has no UTF-8 form.
    return _SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", written)


def _layout(text: str) -> tuple[str, str]:
    """The file's line end and one step of its indentation; both empty if the document is one line."""
    second_line = _LINE_START.search(text, next_token(text, 0))
    return (second_line[1], second_line[2]) if second_line else ("", "")


def _before_on_line(text: str, offset: int) -> str:
    return text[max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1 : offset].lstrip(BOM)


def _starts_line(text: str, offset: int) -> bool:
    return not _before_on_line(text, offset).strip()


def _indentation(text: str, offset: int) -> str:
    before = _before_on_line(text, offset)
    return before[: len(before) - len(before.lstrip())]
