"""The quick ways to an answer, against the slow and plain ones."""

import random
from itertools import permutations

from yanxi.engine.database import Database
from yanxi.model.positions import Span
from yanxi.rules.cross_module.dependency_cycle import _shortest_cycle
from yanxi.semantics import inputs
from yanxi.semantics.symbols import enclosing
from yanxi.syntax.facts import Definition, make_facts


def test_the_enclosing_definition_is_the_last_to_begin_of_those_around_a_place():
    chance, db = random.Random(1), Database()
    for _ in range(300):
        starts = [(chance.randint(1, 8), chance.randint(1, 3)) for _ in range(chance.randint(0, 7))]
        defined = tuple(
            Definition(f"d{at}", "function", Span(*start, *start), start[0] + chance.randint(0, 4))
            for at, start in enumerate(starts)
        )
        inputs.source.set(db, "a.py", make_facts(definitions=defined))
        for place in ((line, column) for line in range(1, 14) for column in range(4)):
            around = [d for d in defined if (d.span.line, d.span.column) <= place and place[0] <= d.end_line]
            expected, found = (
                max(around, key=lambda each: each.span, default=None),
                enclosing(db, "a.py", *place),
            )
            assert (found and found.name) == (expected and expected.name)


def test_the_cycle_shown_is_the_first_of_the_shortest():
    chance = random.Random(2)
    for _ in range(300):
        ring = chance.sample(range(6), 6)
        pairs = {*zip(ring, ring[1:] + ring[:1], strict=True)}
        pairs.update(tuple(chance.sample(ring, 2)) for _ in range(chance.randint(0, 4)))
        routes = (list(route) for length in range(2, 7) for route in permutations(range(6), length))
        expected = next(
            each for each in routes if pairs.issuperset(zip(each, each[1:] + each[:1], strict=True))
        )
        edges = {user: [used for used in range(6) if (user, used) in pairs] for user in range(6)}
        assert _shortest_cycle(edges) == expected
