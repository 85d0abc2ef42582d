"""`project-memory/conventions.json`: a list of rules that a team sets for its own modules."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from yanxi.model import paths
from yanxi.model.diagnostics import Severity
from yanxi.model.facts import Mark
from yanxi.model.json_document import JsonDocument, Member, Pointer
from yanxi.model.reading import Reading, UserModel, read_model

CONVENTIONS_PATH = f"{paths.MEMORY_FOLDER}/conventions.json"

_NEEDED_KEY = {
    "regex": "pattern",
    "forbidden_regex": "pattern",
    "module_name": "forbidden",
    "entry_count": "max_entries",
}


@lru_cache(maxsize=256)
def compiled(pattern: str) -> Any:
    """RE2 takes linear time, so no pattern can stall the daemon. Raises `ValueError` for a bad one."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError(f"is not valid RE2: {error.args[0].decode(errors='replace')}") from None


def _a_pattern(pattern: str) -> str:
    compiled(pattern)
    return pattern


class Convention(UserModel):
    id: str | int = ""
    rule: str = ""
    """What the team agreed, in words."""
    check: Literal["regex", "forbidden_regex", "module_name", "entry_count"]
    severity: Severity = "warning"
    pattern: Annotated[str, AfterValidator(_a_pattern)] = ""
    forbidden: Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)] = []
    """Module names, or globs over them."""
    max_entries: Annotated[int, Field(ge=0)] = 0

    @model_validator(mode="after")
    def _has_what_its_check_needs(self) -> Self:
        key = _NEEDED_KEY[self.check]
        if key not in self.model_fields_set or getattr(self, key) == "":
            raise ValueError(f"needs `{key}` for the check `{self.check}`")
        return self


def read_conventions(document: JsonDocument) -> list[Reading[Convention]]:
    """One reading for each item, so that a faulty one leaves the others in force."""
    if document.problem or not isinstance(document.value, list | None):
        problem = document.problem or Mark("the file must be a list of conventions", document.span())
        return [Reading(document, None, (problem,))]
    return [_read_item(document, index) for index in range(len(document.value or ()))]


def _read_item(document: JsonDocument, index: int) -> Reading[Convention]:
    reading = read_model(Convention, _Item(document.text, document.value[index], None, document, index))
    problems = (
        Mark(re.sub("^the file", "this convention", each.text), each.span) for each in reading.problems
    )
    return replace(reading, problems=tuple(problems))


@dataclass(frozen=True)
class _Item(JsonDocument):
    """One item of a list as a document of its own, with its places in the whole file."""

    whole: JsonDocument = field(default=JsonDocument(""), compare=False)
    index: int = 0

    @cached_property
    def members(self) -> dict[Pointer, Member]:
        return {at[1:]: member for at, member in self.whole.members.items() if at[:1] == (self.index,)}
