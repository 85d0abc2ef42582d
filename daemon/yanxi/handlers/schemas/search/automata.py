"""Patterns as finite automata, so that "matches this and not that" can be decided."""

from yanxi.handlers.schemas.limits import Budget
from yanxi.handlers.schemas.pattern_matching import character_matches
from yanxi.handlers.schemas.pattern_syntax import (
    Anchor,
    Backreference,
    Character,
    Group,
    Lookaround,
    Part,
    PatternError,
    Repeat,
    parsed,
)

States = frozenset[int]

_ANY_CHARACTER = Character(r"[\s\S]")
_ANYTHING = Repeat(_ANY_CHARACTER, 0, None)
_START = 0
_END = 1


class Automaton:
    """Accepts the strings in which the pattern occurs; more than those, unless `is_exact`."""

    def __init__(self, pattern: Part, budget: Budget) -> None:
        self.is_exact = True
        self.characters: dict[str, None] = {}
        self._budget = budget
        self._edges: list[list[tuple[Character | Anchor | None, int]]] = [[], []]
        self._moves: dict[tuple[States, str], States] = {}
        self._verdicts: dict[tuple[States, bool], bool] = {}
        self._edges[self._added(Group(((_ANYTHING, pattern),)), _START)].append((None, _END))
        self._edges[_END].append((_ANY_CHARACTER, _END))
        self.start = self._closure({_START}, "^")

    def after(self, states: States, character: str) -> States:
        if (states, character) not in self._moves:
            reached = {
                target
                for state in states
                for label, target in self._edges[state]
                if isinstance(label, Character) and character_matches(label.source, character)
            }
            self._moves[states, character] = self._closure(reached, "")
        return self._moves[states, character]

    def accepts(self, states: States, is_empty: bool) -> bool:
        if (states, is_empty) not in self._verdicts:
            self._verdicts[states, is_empty] = _END in self._closure(set(states), "^$" if is_empty else "$")
        return self._verdicts[states, is_empty]

    def _closure(self, states: set[int], anchors: str) -> States:
        waiting = list(states)
        for state in waiting:
            for label, target in self._edges[state]:
                is_free = label is None or (isinstance(label, Anchor) and label.source in anchors)
                if is_free and target not in states:
                    states.add(target)
                    waiting.append(target)
        self._budget.spend(1 + len(states) // 8)
        # Once the pattern has occurred, nothing else about the string matters.
        return frozenset({_END} if _END in states else states)

    def _new_state(self) -> int:
        self._budget.spend()
        self._edges.append([])
        return len(self._edges) - 1

    def _step(self, source: int, label: Character | Anchor | None = None) -> int:
        target = self._new_state()
        self._edges[source].append((label, target))
        return target

    def _added(self, part: Part, state: int) -> int:
        """Adds the part after a state, and gives the state in which it ends."""
        match part:
            case Character(source):
                self.characters[source] = None
                return self._step(state, part)
            case Anchor("^" | "$"):
                return self._step(state, part)
            case Group(choices):
                end = self._new_state()
                for choice in choices:
                    last = state
                    for element in choice:
                        last = self._added(element, last)
                    self._edges[last].append((None, end))
                return end
            case Repeat():
                return self._added_repeat(part, state)
        self.is_exact = False
        return self._added(_ANYTHING, state) if isinstance(part, Backreference) else state

    def _added_repeat(self, repeat: Repeat, state: int) -> int:
        for _ in range(repeat.least):
            state = self._added(repeat.part, self._step(state))
        if repeat.most is None:
            loop = self._step(state)
            self._edges[self._added(repeat.part, loop)].append((None, loop))
            return self._step(loop)
        end = self._step(state)
        for _ in range(repeat.most - repeat.least):
            state = self._added(repeat.part, self._step(state))
            self._edges[state].append((None, end))
        return end


def conditions_of(pattern: str, budget: Budget) -> list[tuple[Automaton, bool]]:
    """Automata, each with the verdict that it gives on a string that matches.

    Lookaheads straight after `^`, the usual way to say "and" or "but not", get automata of their own.
    """
    try:
        tree = parsed(pattern)
    except PatternError:
        # RE2 runs this pattern, with flags that the tree has no form for.
        return [(Automaton(Backreference(""), budget), True)]
    start = Anchor("^")
    conditions = []
    if len(tree.choices) == 1 and tree.choices[0][:1] == (start,):
        rest = list(tree.choices[0][1:])
        while rest and isinstance(look := rest[0], Lookaround) and not look.is_behind:
            conditions.append((Automaton(Group(((start, look.group),)), budget), not look.is_negated))
            del rest[0]
        tree = Group(((start, *rest),))
    return [*conditions, (Automaton(tree, budget), True)]
