import json

import pytest
from jsonschema import Draft202012Validator

from tests.support.random_schemas import subschemas
from yanxi.handlers.schemas.compatibility import compare

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
CLOSED = {"additionalProperties": False}
NARROWER, WIDER = ("breaking", "compatible"), ("compatible", "breaking")
SAME, ADDED, BROKEN = ("same", "same"), ("compatible", "compatible"), ("breaking", "breaking")


def record(required="", **properties):
    return {"type": "object", "properties": properties, "required": required.split()}


def variant(tag, **properties):
    return record("kind", kind={"const": tag}, **properties)


def tree(leaf):
    return record(value=leaf, children={"type": "array", "items": {"$ref": "#"}})


def text(pattern):
    return STRING | {"pattern": pattern}


def deep(leaf, levels):
    return deep(record("a", a=leaf), levels - 1) if levels else leaf


CHANGES = {
    "type list": ({"type": ["string", "null"]}, STRING, NARROWER),
    "integer to number": (INTEGER, {"type": "number"}, WIDER),
    "enum": ({"enum": [1, 2]}, {"enum": [1, 2, 3]}, WIDER),
    "true is not 1": ({"const": 1}, {"const": True}, BROKEN),
    "bound": ({"minimum": 0.1}, {"exclusiveMinimum": 0.1}, NARROWER),
    "whole bound": (INTEGER | {"minimum": 1}, INTEGER | {"exclusiveMinimum": 0}, SAME),
    "range as enum": (INTEGER | {"minimum": 1, "maximum": 3}, {"enum": [3, 2, 1]}, SAME),
    "multiple": ({"multipleOf": 0.01}, {"multipleOf": 0.05}, NARROWER),
    "long length": (STRING | {"maxLength": 65535}, STRING, WIDER),
    "pattern": (text("^[a-z]{1,64}$"), text("^[a-z0-9]{1,255}$"), WIDER),
    "pattern respelt": (text(r"^\d\d*$"), text("^[0-9]+$"), SAME),
    "pattern as enum": (text("^(on|off)$"), {"enum": ["off", "on"]}, SAME),
    "lookahead": (text(r"^(?=.*\d).{8,}$"), text(r"^(?=.*\d)(?=.*[A-Z]).{8,}$"), NARROWER),
    "non-ASCII pattern": (text("^[一-龥]+$"), text("^[一-龤]+$"), NARROWER),
    "unique": ({"items": INTEGER}, {"items": INTEGER, "uniqueItems": True}, NARROWER),
    "tuple": ({"prefixItems": [STRING]}, {"prefixItems": [STRING], "items": False}, NARROWER),
    "required": (record(a=STRING), record("a", a=STRING), NARROWER),
    "new required": (record(a=STRING), record("b", a=STRING, b=STRING), NARROWER),
    "new optional": (record(a=STRING), record(a=STRING, b=STRING), ADDED),
    "new optional, closed": (record(a=STRING) | CLOSED, record(a=STRING, b=STRING) | CLOSED, ADDED),
    "new required, closed": (record(a=STRING) | CLOSED, record("b", a=STRING, b=STRING) | CLOSED, BROKEN),
    "new optional, recursive": (tree(record()), tree(record(b=STRING)), ADDED),
    "new optional hides nothing": (record(a=STRING), record(b=STRING, a=INTEGER), BROKEN),
    "new optional in a map": (
        {"additionalProperties": STRING},
        {"additionalProperties": STRING, "properties": {"a": INTEGER}},
        BROKEN,
    ),
    "new optional in a variant": (
        {"oneOf": [variant("x"), variant("y", note=STRING)]},
        {"oneOf": [variant("x", note=STRING), variant("y", note=STRING)]},
        ADDED,
    ),
    "typed at last": (record(a={}), record(a=STRING), NARROWER),
    "removed": (record(a=record(b={})), record(a=record()), BROKEN),
    "removed from a variant": (
        {"oneOf": [variant("x", note={}), variant("y", note={})]},
        {"oneOf": [variant("x"), variant("y", note={})]},
        BROKEN,
    ),
    "removed from an untagged variant": (
        {"anyOf": [record("a", a={}, note={}), record("b", b={}, note={})]},
        {"anyOf": [record("a", a={}), record("b", b={}, note={})]},
        BROKEN,
    ),
    "contradictory tag reordered": (
        {"anyOf": [record(a={"allOf": [{"const": 1}, {"const": 2}]}), STRING]},
        {"anyOf": [record(a={"allOf": [{"const": 2}, {"enum": [1]}]}), STRING]},
        SAME,
    ),
    "closed": (record(a=STRING), record(a=STRING) | CLOSED, NARROWER),
    "pattern properties": (
        {"patternProperties": {"^x-": STRING}},
        {"patternProperties": {"^x": STRING}},
        NARROWER,
    ),
    "new variant": (
        {"oneOf": [variant(str(n), **{f"p{n}": STRING}) for n in range(30)]},
        {"oneOf": [variant(str(n), **{f"p{n}": STRING}) for n in range(31)]},
        WIDER,
    ),
    "overlapping oneOf": (
        {"anyOf": [INTEGER, {"minimum": 0}]},
        {"oneOf": [INTEGER, {"minimum": 0}]},
        NARROWER,
    ),
    "not": (STRING, STRING | {"not": {"const": "root"}}, NARROWER),
    "recursive": (tree({"type": "number"}), tree(INTEGER), NARROWER),
    "unrolled": (tree(STRING), record(value=STRING, children={"type": "array", "items": tree(STRING)}), SAME),
    "deep": (deep({"type": "number"}, 60), deep(INTEGER, 60), NARROWER),
    "wide": (
        record(**{f"p{n}": INTEGER | {"minimum": n} for n in range(400)}),
        record(**{f"p{n}": INTEGER for n in range(400)}),
        WIDER,
    ),
    "annotations": (STRING, STRING | {"title": "Name", "default": "a", "format": "email"}, SAME),
    "extracted": (record(a=STRING), record(a={"$ref": "#/$defs/a"}) | {"$defs": {"a": STRING}}, SAME),
    "split": (
        record("a b", a=STRING, b=INTEGER),
        {"allOf": [record("b", b=INTEGER), record("a", a=STRING)]},
        SAME,
    ),
    "split, closed": (
        record(a=STRING, b=INTEGER) | CLOSED,
        {"allOf": [record(b=INTEGER), record(a=STRING)], "unevaluatedProperties": False},
        SAME,
    ),
    "shared field hoisted": (
        {"oneOf": [variant("x", id=STRING), variant("y", id=STRING)]},
        record(id=STRING) | {"anyOf": [variant("y"), variant("x")]},
        SAME,
    ),
}


@pytest.mark.parametrize("name", CHANGES)
def test_verdicts(name):
    old, new, expected = CHANGES[name]
    results = [compare(old, new, direction) for direction in ("input", "output")]
    assert tuple(result.verdict for result in results) == expected, results
    for result, (accepting, refusing) in zip(results, [(old, new), (new, old)], strict=True):
        if result.has_counterexample:
            assert Draft202012Validator(accepting).is_valid(result.counterexample)
            assert not Draft202012Validator(refusing).is_valid(result.counterexample)
        else:
            assert result.verdict != "breaking" or name.startswith("removed")


def test_a_break_names_its_place_in_the_value_and_in_the_new_schema():
    old = record(lines={"items": record(count=INTEGER)})
    new = record(lines={"items": {"$ref": "#/$defs/line"}}) | {
        "$defs": {"line": record(count=INTEGER | {"maximum": 9})}
    }
    result = compare(old, new, "input")
    assert result.counterexample == {"lines": [{"count": 10}]}
    assert "`lines[0].count`" in result.reason
    assert result.path == ("$defs", "line", "properties", "count", "maximum")
    assert compare(new, old, "output").path == ("properties", "lines", "items", "properties", "count")


def test_null_can_be_the_counterexample():
    result = compare({"type": ["string", "null"]}, STRING, "input")
    assert (result.has_counterexample, result.counterexample) == (True, None)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (text(r"^(a+)\1$"), text(r"^(aa)+$"), "patterns"),
        (text("a.{30}$"), text("[ab].{30}$"), "steps"),
        (STRING, {"type": "str"}, "new schema is invalid"),
        ({"$ref": "#/gone"}, STRING, "old schema is invalid"),
    ],
)
def test_what_cannot_be_decided_says_why(old, new, words):
    result = compare(old, new, "input")
    assert result.verdict == "undecided"
    assert words in result.reason


CHECKOUT = record(
    "id lines payment",
    id=text("^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"),
    email={"anyOf": [text(r"^[^@\s]+@[^@\s]+\.[a-z]{2,}$") | {"maxLength": 254}, {"type": "null"}]},
    password=text(r"^(?=.*\d)(?=.*[A-Z]).{8,64}$"),
    status={"enum": ["new", "paid", "sent"]},
    lines={
        "type": "array",
        "minItems": 1,
        "items": record("sku", sku=STRING, price={"type": "number", "multipleOf": 0.01}) | CLOSED,
    },
    tags={"type": "array", "items": STRING, "uniqueItems": True, "maxItems": 10},
    payment={
        "oneOf": [variant("card", last4=text(r"^\d{4}$")), variant("bank", days=INTEGER), variant("cash")]
    },
    labels={"type": "object", "additionalProperties": STRING},
    replaces={"$ref": "#"},
) | {"if": {"properties": {"status": {"const": "sent"}}}, "then": {"required": ["email"]}}
EVERYDAY_EDITS = {
    "string": [{"maxLength": 40}, {"minLength": 2}, {"pattern": "^[a-z]+$"}, {"enum": ["a", "b"]}, INTEGER],
    "integer": [{"minimum": 0}, {"maximum": 30}, {"type": "number"}],
    "number": [{"exclusiveMinimum": 0}, {"multipleOf": 0.05}, INTEGER],
    "array": [{"maxItems": 5}, {"minItems": 2}, {"uniqueItems": True}],
    "object": [CLOSED, {"maxProperties": 20}],
}


def test_everyday_edits_are_all_decided():
    results = []
    for index, original in enumerate(subschemas(CHECKOUT)):
        kind, properties = original.get("type"), original.get("properties", {})
        replacements = [original | edit for edit in EVERYDAY_EDITS.get(kind, ())]
        replacements += [{key: value for key, value in original.items() if key != gone} for gone in original]
        replacements += [original | {"type": [kind, "null"]}] if kind and kind != "null" else []
        replacements += [original | {"required": [name]} for name in properties]
        replacements += [original | {"properties": properties | {"added": STRING}}] if properties else []
        for replacement in replacements:
            new = json.loads(json.dumps(CHECKOUT))
            target = list(subschemas(new))[index]
            target.clear()
            target.update(replacement)
            results += [(compare(CHECKOUT, new, each), replacement) for each in ("input", "output")]
    assert len(results) > 300
    assert [each for each in results if each[0].verdict == "undecided"] == []


@pytest.mark.parametrize("sibling", ["bc", "abc"])
def test_a_property_that_leaves_one_untagged_variant_is_not_passed_in_silence(sibling):
    def union(*variants):
        return {
            "anyOf": [
                {"required": [names[-1]], "properties": {key: {"type": "string"} for key in names}}
                for names in variants
            ]
        }

    old = union("ba", sibling)
    assert compare(old, union("a", "d" + sibling), "input").verdict == "undecided"
    assert compare(old, union("d" + sibling, "eba"), "input").verdict == "compatible"


@pytest.mark.parametrize("direction", ["input", "output"])
def test_each_independent_break_is_reported_once(direction):
    wide = record(a=STRING, b={"enum": [1, 2]}, c=record(d=INTEGER), same=STRING)
    narrow = record(
        "a same", a=text("^x"), b={"const": 1}, c=record(d=STRING | {"minLength": 2}), same=STRING
    )
    old, new = (wide, narrow) if direction == "input" else (narrow, wide)
    first = compare(old, new, direction)
    reasons = [each.reason for each in (first, *first.others)]
    subjects = ("`a`", "'a' is a required", "`b`", "`c.d`", "'same' is a required")
    counts = [sum(subject in reason for reason in reasons) for subject in subjects]
    assert (counts[0] + counts[1], *counts[2:], len(reasons)) == (1, 1, 1, 1, 4), reasons


def test_each_removed_property_is_reported_once_and_ten_at_most():
    first = compare(record("a b", a=STRING, b=STRING, c=STRING), record(c=STRING), "output")
    assert [each.reason for each in first.others] == ["the property `b` was removed"]
    many = record(**{f"p{at}": STRING for at in range(30)})
    assert len(compare(many, record(), "input").others) == 9
