"""Whether a harness's reply is what a case, a schema and the constraints ask for."""

import json
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple
from unicodedata import normalize

from yanxi.handlers.harness_protocol import UNHEALTHY_STATUSES
from yanxi.handlers.runs.cases import HandlerCall, HandlerUnderTest
from yanxi.handlers.schemas.examples import undeclared_fields
from yanxi.handlers.schemas.json_values import Path, dotted, kind_of, shown
from yanxi.handlers.schemas.normalising import document_of
from yanxi.handlers.schemas.outline import branches_of, declared_properties
from yanxi.handlers.schemas.validation import value_problems
from yanxi.model.contract import Constraints

Reply = Mapping[str, Any]

MEGABYTE = 1 << 20


class Fault(NamedTuple):
    code: str
    message: str
    """It follows the function's name."""
    place: Path = ()
    """Within the case."""


def faults_of(trial: HandlerCall, reply: Reply, constraints: Constraints) -> list[Fault]:
    if "fault" in reply:
        return [Fault("test-failed", str(reply["fault"]))]
    return [*_answer_faults(trial, reply), *_excesses(reply, constraints)]


def hook_fault(hook: str, reply: Reply) -> str:
    """What went wrong, if anything did. A hook may return what it likes, such as a connection."""
    if "fault" in reply:
        return "" if "not JSON" in str(reply["fault"]) else str(reply["fault"])
    output = reply.get("output")
    signs = [output.get(key) for key in ("ok", "healthy", "status")] if isinstance(output, dict) else [output]
    if hook == "health" and any(sign is False or str(sign).lower() in UNHEALTHY_STATUSES for sign in signs):
        return f"returned {shown(output, 200)}"
    return _error_in(reply)


def differences(expected: Any, actual: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """Where an output departs from an expectation. An object may have more keys; a list, no more items."""
    name = f"`{dotted(path)}`" if path else "the output"
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            if key in actual:
                yield from differences(value, actual[key], (*path, key))
            else:
                yield (*path, key), f"`{dotted((*path, key))}` is missing from {shown(actual, 120)}"
    elif isinstance(expected, list) and isinstance(actual, list):
        if len(expected) != len(actual):
            yield path, f"{name} has length {len(actual)}, not {len(expected)}: {shown(actual, 120)}"
            return
        for index, pair in enumerate(zip(expected, actual, strict=True)):
            yield from differences(*pair, (*path, index))
    elif kind_of(expected) != kind_of(actual) or expected != actual:
        message = f"{name} is {shown(actual, 120)}, but {shown(expected, 120)} was expected"
        yield path, message + _unseen_difference(expected, actual)


def _unseen_difference(expected: Any, actual: Any) -> str:
    """Two texts look alike when they part after the cut, or only in how an accent is encoded."""
    if not isinstance(expected, str) or not isinstance(actual, str):
        return ""
    seen = {shown(normalize("NFKC", text), 120) for text in (expected, actual)}
    if len(seen) > 1:
        return ""
    start = next(at for at, pair in enumerate(zip_longest(expected, actual)) if pair[0] != pair[1])
    got, wanted = (json.dumps(text[start : start + 20]) for text in (actual, expected))
    return f" (from character {start + 1:,}: {got}, not {wanted})"


def _answer_faults(trial: HandlerCall, reply: Reply) -> Iterator[Fault]:
    error = _error_in(reply)
    if reply.get("broken") and "error" not in _keys(trial.expected):
        wants_refusal = trial.kind == "invalid" or trial.expects_error
        yield Fault(
            "test-failed", f"is broken, and did not refuse the input: it {error}" if wants_refusal else error
        )
    elif trial.kind == "invalid":
        if not error:
            yield Fault("test-failed", "is `strict`, but did not refuse it")
    elif trial.expects_error:
        if error:
            yield from _unmet_expectations(trial, reply)
        else:
            answer = shown(reply.get("items", reply.get("output")), 120)
            yield Fault("test-failed", f"returned {answer}, but an error was expected", ("expect_error",))
    elif not error:
        yield from _unmet_expectations(trial, reply)
        yield from _schema_faults(trial.handler, reply)
    elif trial.kind == "written" or reply.get("crashed", "raised" in reply):
        # Made-up input may well be refused, as an unknown user is. Only an accident counts against it.
        yield Fault("test-failed", error)


def _outputs(reply: Reply) -> list[Any]:
    return reply["items"] if isinstance(reply.get("items"), list) else [reply.get("output")]


def _error_in(reply: Reply) -> str:
    if "raised" in reply:
        return f"raised {reply['raised']}"
    errors = (output.get("error") for output in _outputs(reply) if isinstance(output, dict))
    error = next(filter(None, errors), None)
    return f"returned the error {shown(error, 200)}" if error else ""


def _unmet_expectations(trial: HandlerCall, reply: Reply) -> Iterator[Fault]:
    expected = trial.expected
    if expected is None or expected == {}:
        return
    outputs = [{"error": reply["raised"]}] if "raised" in reply else _outputs(reply)
    if "items" in reply and isinstance(expected, list):
        paired = [*expected, *[None] * len(outputs)]
        actual = [_described(each, _keys(wanted)) for each, wanted in zip(outputs, paired, strict=False)]
    else:
        actual = _described(outputs[-1], _keys(expected)) if outputs else []
    for path, difference in differences(expected, actual):
        yield Fault("test-failed", f"gave a wrong answer: {difference}", ("expected", *path))


def _schema_faults(handler: HandlerUnderTest, reply: Reply) -> Iterator[Fault]:
    schema = handler.output_schema
    if schema is None:
        return
    branches = branches_of([document_of(schema).root])
    named = set(declared_properties(branches))
    named.update(name for branch in branches for name in branch.keywords.get("required", ()))
    for index, output in enumerate(_outputs(reply)):
        value = _described(output, named)
        if isinstance(value, dict) and "error" not in named:
            value = {key: item for key, item in value.items() if key != "error" or item}
        found = [(problem.path, problem.message) for problem in value_problems(schema, value)]
        if not found and handler.entry.strict:
            undeclared = undeclared_fields(schema, value)
            found = [(path, "not declared, and the entry is `strict`") for path in undeclared]
        for path, message in found[:3]:
            where = dotted((index, *path) if "items" in reply else path)
            detail = f"`{where}`: {message}" if where else message
            yield Fault("output-mismatch", f"breaks its `output_schema`: {detail}")
        if found:
            return


def _keys(value: object) -> set[str]:
    return set(value) if isinstance(value, dict) else set()


def _described(output: Any, named: set[str]) -> Any:
    """What a schema or expectation that names these keys speaks of: the output, or its `result`."""
    is_wrapped = isinstance(output, dict) and "result" in output and named.isdisjoint(output)
    return output["result"] if is_wrapped else output


def _excesses(reply: Reply, constraints: Constraints) -> Iterator[Fault]:
    if (limit := constraints.max_latency_ms) and reply["ms"] > limit:
        yield Fault("latency-exceeded", f"took {reply['ms']:,.1f} ms; `max_latency_ms` is {limit:g}")
    if (limit := constraints.max_memory_mb) and (megabytes := reply["bytes"] / MEGABYTE) > limit:
        yield Fault("memory-exceeded", f"took {megabytes:,.1f} MB; `max_memory_mb` is {limit:g}")
