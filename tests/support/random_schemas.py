"""Random schemas, random edits to them, and values to judge them by. None of it uses Yanxi's own code."""

import copy
import itertools

NAMES = ("a", "b", "c")
PATTERNS = ("^a", "b$", "^[ab]+$", "^a{2}", "^(a|bb)*$", "c", "^.$", "^(?!a)")
TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
SCALARS = (
    None,
    True,
    False,
    -1,
    0,
    1,
    2,
    3,
    4,
    6,
    0.5,
    1.5,
    2.5,
    "",
    "a",
    "b",
    "c",
    "aa",
    "ab",
    "bb",
    "abc",
    "aaab",
)


def random_schema(random, depth=3, may_recur=False):
    """`may_recur` is set only below a property or an item, where `$ref` to the root is well founded."""
    roll = random.random()
    if roll < 0.05:
        return random.random() < 0.6
    if may_recur and roll < 0.13:
        return {"$ref": "#"}
    schema = {}
    family = random.choice(
        ("object", "object", "array", "scalar", "scalar", "logic") if depth else ("scalar",)
    )
    for _ in range(random.randint(1, 3)):
        schema |= _random_keyword(
            random, family if random.random() < 0.85 or not depth else "logic", depth, may_recur
        )
    if family in TYPES and random.random() < 0.7:
        schema["type"] = family
    return schema


def edited(random, schema):
    """The schema with one keyword somewhere removed, changed or added."""
    schema = copy.deepcopy(schema) if isinstance(schema, dict) else {}
    target = random.choice(list(subschemas(schema)))
    roll = random.random()
    if target and roll < 0.35:
        del target[random.choice(sorted(target))]
    elif roll < 0.5:
        target.setdefault("properties", {})[random.choice(NAMES)] = random_schema(random, 0)
    else:
        target |= _random_keyword(
            random, random.choice(("object", "array", "scalar", "scalar", "logic")), 1, False
        )
    return schema


def subschemas(schema):
    if isinstance(schema, dict):
        yield schema
        for keyword, value in schema.items():
            if keyword in ("properties", "patternProperties", "dependentSchemas"):
                value = list(value.values())
            if keyword not in ("const", "enum", "dependentRequired"):
                for each in value if isinstance(value, list) else [value]:
                    yield from subschemas(each)


def trial_values(random, count):
    """Every small value, then random deeper ones."""
    few = (None, 1, 2.5, "a", "bb", {}, [])
    values = [*SCALARS, {}, []]
    values += [{name: value} for name in (*NAMES, "ab", "zz") for value in SCALARS]
    values += [[value] for value in SCALARS]
    values += [list(pair) for pair in itertools.product(few, repeat=2)]
    return values + [_random_value(random, 3) for _ in range(count)]


def _random_value(random, depth):
    roll = random.random()
    if not depth or roll < (0.6 if depth < 3 else 0):
        return random.choice(SCALARS)
    if random.random() < 0.35:
        return [_random_value(random, depth - 1) for _ in range(random.randint(0, 3))]
    return {
        name: _random_value(random, depth - 1)
        for name in random.sample((*NAMES, "ab", "zz"), random.randint(0, 3))
    }


def _random_keyword(random, family, depth, may_recur):
    def part():
        return random_schema(random, depth - 1, True)

    def branch():
        return random_schema(random, depth - 1, may_recur)

    def some(options):
        return random.sample(options, random.randint(1, 2))

    def count():
        return random.randint(0, 3)

    makers = {
        "scalar": {
            "type": lambda: random.choice((random.choice(TYPES), some(TYPES))),
            "enum": lambda: random.sample((*SCALARS, {"a": 1}, [1]), 3),
            "const": lambda: random.choice((*SCALARS, {"a": 1}, [1])),
            "multipleOf": lambda: random.choice((2, 3, 0.5)),
            "pattern": lambda: random.choice(PATTERNS),
            **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), count),
            **dict.fromkeys(("minLength", "maxLength"), count),
        },
        "object": {
            "properties": lambda: {name: part() for name in some(NAMES)},
            "required": lambda: some(NAMES),
            "additionalProperties": lambda: random.random() < 0.5 and part(),
            "patternProperties": lambda: {random.choice(PATTERNS): part()},
            "unevaluatedProperties": lambda: random.random() < 0.3 and part(),
            "propertyNames": lambda: random.choice(({"maxLength": 1}, {"pattern": random.choice(PATTERNS)})),
            "dependentRequired": lambda: {random.choice(NAMES): some(NAMES)},
            "dependentSchemas": lambda: {random.choice(NAMES): branch()},
            **dict.fromkeys(("minProperties", "maxProperties"), count),
        },
        "array": {
            "prefixItems": lambda: [part() for _ in range(random.randint(1, 2))],
            "uniqueItems": lambda: True,
            **dict.fromkeys(("items", "contains", "unevaluatedItems"), part),
            **dict.fromkeys(("minItems", "maxItems", "minContains", "maxContains"), count),
        },
        "logic": {
            **dict.fromkeys(
                ("allOf", "anyOf", "oneOf"), lambda: [branch() for _ in range(random.randint(1, 3))]
            ),
            **dict.fromkeys(("not", "if"), branch),
        },
    }[family]
    keyword = random.choice([*makers, *list(makers)[:2] * 2])
    outcomes = {each: branch() for each in some(("then", "else"))} if keyword == "if" else {}
    return {keyword: makers[keyword]()} | outcomes
