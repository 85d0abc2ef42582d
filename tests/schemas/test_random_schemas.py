"""Seeded property tests. The oracle is stock jsonschema, on values that Yanxi had no part in choosing."""

import os
import re
from collections import Counter
from random import Random

import pytest
from jsonschema import Draft202012Validator

from tests.support.random_schemas import edited, random_schema, subschemas, trial_values
from yanxi.handlers.schemas.compatibility import compare
from yanxi.handlers.schemas.examples import invalid_examples, valid_examples
from yanxi.handlers.schemas.validation import schema_problems, value_problems

SEEDS = range(int(os.environ.get("YANXI_SCHEMA_SEEDS", "4")))
VALUES = trial_values(Random(0), 200)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_value_contradicts_a_verdict(seed):
    random = Random(seed)
    verdicts = Counter()
    for _ in range(100):
        old = random_schema(random)
        new = edited(random, old) if random.random() < 0.85 else random_schema(random)
        fits_old, fits_new = Draft202012Validator(old).is_valid, Draft202012Validator(new).is_valid
        differing = [(value, fits) for value in VALUES if (fits := fits_old(value)) != fits_new(value)]
        for direction in ("input", "output"):
            result = compare(old, new, direction)
            verdicts[result.verdict] += 1
            case = (direction, old, new, result)
            is_input = direction == "input"
            if result.verdict == "same":
                assert differing == [], case
            elif result.verdict == "compatible":
                for value in (value for value, was_valid in differing if was_valid == is_input):
                    assert _uses_added_property(value, old, new), (value, *case)
            elif result.has_counterexample:
                example = result.counterexample
                assert (fits_old(example), fits_new(example)) == (is_input, not is_input), case
            elif result.verdict == "breaking":
                assert "was removed" in result.reason, case
            for other in result.others:
                example = other.counterexample
                is_proof = (fits_old(example), fits_new(example)) == (is_input, not is_input)
                assert is_proof if other.has_counterexample else "was removed" in other.reason, case
    assert min(verdicts["same"], verdicts["compatible"], verdicts["breaking"]) >= 15
    assert verdicts["undecided"] <= 10


@pytest.mark.parametrize("seed", SEEDS)
def test_rewriting_a_schema_is_never_called_a_change(seed):
    random = Random(seed)
    for _ in range(60):
        old = random_schema(random)
        new = _rewritten(random, old)
        for direction in ("input", "output"):
            result = compare(old, new, direction)
            is_counted = re.search("Contains|unevaluatedItems|uniqueItems|patternProperties", str(old))
            assert result.verdict == "same" or (is_counted and result.verdict != "breaking"), (
                old,
                new,
                result,
            )


@pytest.mark.parametrize("seed", SEEDS)
def test_validation_and_examples_agree_with_jsonschema(seed):
    random = Random(seed)
    for _ in range(50):
        schema = random_schema(random)
        fits = Draft202012Validator(schema).is_valid
        assert schema_problems(schema) == ()
        values = random.sample(VALUES, 60)
        assert [not value_problems(schema, value) for value in values] == list(map(fits, values)), schema
        valid, invalid = valid_examples(schema, 8), invalid_examples(schema, 8)
        assert all(map(fits, valid)), schema
        assert valid or not any(map(fits, values)) or "Contains" in str(schema), schema
        assert all(isinstance(value, dict) and not fits(value) for value in invalid), schema


@pytest.mark.parametrize("seed", SEEDS)
def test_a_schema_is_invalid_exactly_when_the_metaschema_says_so(seed):
    random = Random(seed)
    fits = Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid
    for _ in range(100):
        schema = {"properties": {"a": random_schema(random, 1)}}
        target = random.choice(list(subschemas(schema)))
        # A list for `items` is the one spelling of draft-07 that the metaschema refuses.
        keyword = random.choice(sorted({*target, "title"} - {"items", "$ref"}))
        target[keyword] = random.choice(
            [None, -1, 0, 1.5, 2.0, True, "a", [], ["a"], ["a", "a"], {}, {"a": 1}, [{}]]
        )
        assert (schema_problems(schema) == ()) == fits(schema), schema


def _uses_added_property(value, old, new):
    """Whether the value has a property that the new schema declares at its place, and the old need not."""

    def in_place(schemas, root, keywords):
        found = [each for each in schemas if isinstance(each, dict)]
        for schema in found:
            inner = [root] if "$ref" in schema else []
            for keyword in keywords & schema.keys():
                held = schema[keyword]
                inner += (
                    held.values()
                    if keyword == "dependentSchemas"
                    else held
                    if isinstance(held, list)
                    else [held]
                )
            found += [each for each in inner if isinstance(each, dict)]
        return found

    def visit(value, certain, possible):
        certain = in_place(certain, old, {"allOf"})
        possible = in_place(
            possible, new, {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"}
        )
        if isinstance(value, list):
            items = [each.get(key) for each in possible for key in ("items", "contains", "unevaluatedItems")]
            items += [item for each in possible for item in each.get("prefixItems", ())]
            uniform = [each.get("items") for each in certain if "prefixItems" not in each]
            return any(visit(item, uniform, items) for item in value)
        for name, member in value.items() if isinstance(value, dict) else ():
            before, after = (
                [each["properties"][name] for each in schemas if name in each.get("properties", ())]
                for schemas in (certain, possible)
            )
            rest = [
                each.get(key)
                for each in possible
                for key in ("additionalProperties", "unevaluatedProperties")
            ]
            rest += [inner for each in possible for inner in each.get("patternProperties", {}).values()]
            if (after and not before) or visit(member, before, after + rest):
                return True
        return False

    return visit(value, [old], [new])


def _rewritten(random, schema):
    """The same schema in other words."""
    if not isinstance(schema, dict):
        return {} if schema else schema
    result = {}
    extra = []
    for keyword in random.sample(sorted(schema), len(schema)):
        value = schema[keyword]
        if keyword in ("allOf", "anyOf", "oneOf"):
            result[keyword] = [_rewritten(random, each) for each in reversed(value)]
        elif keyword in ("properties", "patternProperties"):
            result[keyword] = {name: _rewritten(random, each) for name, each in value.items()}
        elif keyword in ("items", "not", "then", "else", "contains"):
            result[keyword] = _rewritten(random, value)
        elif keyword == "enum":
            extra.append({"anyOf": [{"const": each} for each in value]})
        elif keyword == "const":
            extra.append({"enum": [value]})
        elif keyword == "type" and isinstance(value, list):
            extra.append({"anyOf": [{"type": each} for each in value]})
        elif keyword == "required":
            extra += [{"required": [name]} for name in value]
        elif keyword in ("minimum", "maxLength", "pattern", "minItems"):
            extra.append({"not": {"not": {keyword: value}}})
        else:
            result[keyword] = value
    return result | ({"allOf": [*result.get("allOf", ()), *extra]} if extra else {}) | {"title": "Rewritten"}
