"""The base of a compiled `rules` graph, which answers questions about its last call.

A call only notes what it knew, and which rules fired in what order. An explanation is put
together from that and the class's tables when somebody asks.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from .errors import WireworkError
from .graph import Change, Graph

_MAX_INDENT = 30

# A value's name or a test's text, or else "and", "or" or "not" followed by its operands.
Condition = str | Sequence[Any]


class Rule(NamedTuple):
    """One rule, as explanations need it. `gives` is `...` if it is computed, from `reads`."""

    name: str
    text: str
    condition: Condition
    gives: Any = True
    reads: Sequence[str] = ()


@dataclass(eq=False, repr=False)
class Explanation:
    """Why a fact, an input or a test has its value. `str` gives the whole tree.

    Attributes:
        subject: The name of the fact or the input, or the text of the test.
        value: What it is. For a rule that didn't win, which is a subject too, this is false.
        rule: The name of the rule that concluded it, if one did.
        text: This step, in words.
        because: The steps that it rests on.
    """

    subject: str
    value: Any
    rule: str | None = None
    text: str = ""
    because: list["Explanation"] = field(default_factory=list)

    @property
    def chain(self) -> list[str]:
        """The rules that led to it, each after those that it needed."""
        found: dict[str, None] = {}
        seen: set[Explanation] = {self}
        pending: list[tuple[Explanation, Iterator[Explanation]]] = [(self, iter(self.because))]
        while pending:
            step, reasons = pending[-1]
            if reason := next((each for each in reasons if each not in seen), None):
                seen.add(reason)
                pending.append((reason, iter(reason.because)))
            elif pending.pop() and step.rule:
                found[step.rule] = None
        return list(found)

    def __str__(self) -> str:
        lines, seen, pending = [], set(), [(0, self)]
        while pending:
            depth, step = pending.pop()
            margin = "  " * min(depth, _MAX_INDENT)
            if step in seen and step.because:
                lines.append(f"{margin}{_stated(step.subject, step.value)}, as above")
            else:
                seen.add(step)
                lines.append(margin + step.text)
                pending += [(depth + 1, each) for each in reversed(step.because)]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Explanation: {self.text}>"


class Rules(Graph):
    """Call it with its inputs, and then ask what follows from them, and why."""

    RULES: ClassVar[Mapping[str, Sequence[Rule]]] = {}  # of each fact, the best first
    TESTS: ClassVar[Mapping[str, Sequence[str]]] = {}  # what each reads

    _known: Mapping[str, Any] | None = None  # the facts, and the other values that rules read
    _fired: Mapping[str, str] = {}  # the rule that won each fact, in the order of firing

    def follows(self, fact: str, value: Any = True) -> bool:
        """Whether the last call gave a fact this value."""
        return bool(self._known_about(fact)[fact] == value)

    def why(self, fact: str) -> Explanation:
        """How the last call came to a fact's value, whatever that is."""
        return _Inquiry(self, self._known_about(fact)).why(fact)

    def why_not(self, fact: str, value: Any = True) -> Explanation:
        """What stopped each rule that could have given a fact this value. If it has it, `why`."""
        if self.follows(fact, value):
            return self.why(fact)
        return _Inquiry(self, self._known_about(fact)).why_not(fact, value)

    def _test(self, test: str, known: Mapping[str, Any]) -> bool:
        raise KeyError(test)

    def _known_about(self, fact: str) -> Mapping[str, Any]:
        if fact not in self.RULES:
            import difflib

            nearest = difflib.get_close_matches(str(fact), self.RULES, n=1)
            advice = f" Did you mean {nearest[0]!r}?" if nearest else ""
            raise WireworkError(f"{self.SOURCE} has no fact {fact!r}.{advice}")
        if self._known is None:
            raise WireworkError(f"call {self.SOURCE} with its inputs before asking about {fact!r}.")
        return self._known

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        return [*super()._plan_load(data), lambda: setattr(self, "_known", None)]


class _Inquiry:
    """Builds one explanation. It uses no recursion over facts, since chains may be long."""

    def __init__(self, rules: Rules, known: Mapping[str, Any]) -> None:
        self._rules, self._known = rules, known
        self._turns = {fact: turn for turn, fact in enumerate(rules._fired)}
        self._steps: dict[str, Explanation] = {}
        self._unfinished: list[Explanation] = []

    def why(self, fact: str) -> Explanation:
        return self._finished(self._step(fact))

    def why_not(self, fact: str, value: Any) -> Explanation:
        rules, actual = self._rules.RULES[fact], self._known[fact]
        better, winner = self._ranking(fact)
        because = [
            self._failure(rule) if rule in better else self._defeat(rule, fact)
            for rule in rules
            if rule is not winner and (rule.gives is ... or rule.gives == value)
        ]
        cause = "no rule for it wins" if because else "no rule concludes it"
        text = f"{_stated(fact, value)} doesn't follow, as {cause}"
        return self._finished(Explanation(fact, actual, None, text, because))

    def _finished(self, root: Explanation) -> Explanation:
        while self._unfinished:
            self._finish(self._unfinished.pop())
        return root

    def _step(self, name: str) -> Explanation:
        if name not in self._steps:
            value = self._known[name]
            self._steps[name] = Explanation(name, value, None, f"{_stated(name, value)}, as given")
            if name in self._rules.RULES:
                self._unfinished.append(self._steps[name])
        return self._steps[name]

    def _ranking(self, fact: str) -> tuple[Sequence[Rule], Rule | None]:
        """The rules that are better than the one that won a fact, and that one."""
        rules, name = self._rules.RULES[fact], self._rules._fired.get(fact)
        place = next((n for n, rule in enumerate(rules) if rule.name == name), None)
        return rules[:place], None if place is None else rules[place]

    def _finish(self, step: Explanation) -> None:
        fact, stated = step.subject, _stated(step.subject, step.value)
        better, winner = self._ranking(fact)
        if winner:
            step.rule, step.text = winner.name, f"{stated}, by {winner.name}: {winner.text}"
            _, reasons = self._weigh(winner.condition, self._turns[fact])
            step.because = list(dict.fromkeys([*reasons, *map(self._step, winner.reads)]))
        else:
            is_false = step.value is False
            step.text = f"{stated}, {'as no rule for it applies' if is_false else 'by default'}"
        rivals = (rule for rule in better if rule.gives is ... or rule.gives != step.value)
        step.because += map(self._failure, rivals)

    def _failure(self, rule: Rule) -> Explanation:
        _, reasons = self._weigh(rule.condition, math.inf)
        return Explanation(rule.name, False, None, f"{rule.name} fails: {rule.text}", reasons)

    def _defeat(self, rule: Rule, fact: str) -> Explanation:
        text = f"{rule.name} is outranked: {rule.text}"
        return Explanation(rule.name, False, None, text, [self._step(fact)])

    def _weigh(self, condition: Condition, turn: float) -> tuple[bool, list[Explanation]]:
        """Whether it held before a turn, and the steps that settle that.

        What fired later doesn't count, so that no fact in a cycle is explained by itself.
        """
        if isinstance(condition, str):
            if condition in self._rules.TESTS:
                step = self._tested(condition)
                return step.value, [step]
            is_early = self._turns.get(condition, -1) < turn
            return bool(self._known[condition]) and is_early, [self._step(condition)]
        word, *operands = condition
        if word == "not":
            holds, reasons = self._weigh(operands[0], turn)
            return not holds, reasons
        gathered: list[Explanation] = []
        for operand in operands:
            holds, reasons = self._weigh(operand, turn)
            if holds == (word == "or"):
                return holds, reasons
            gathered += reasons
        return word == "and", gathered

    def _tested(self, test: str) -> Explanation:
        holds, names = bool(self._rules._test(test, self._known)), self._rules.TESTS[test]
        facts = [self._step(name) for name in names if name in self._rules.RULES]
        values = ", ".join(self._givens(names))
        text = (test if holds else f"not ({test})") + (values and f", as {values}")
        return Explanation(test, holds, None, text, facts)

    def _givens(self, names: Sequence[str]) -> Iterator[str]:
        for name in names:
            if name not in self._rules.RULES:
                yield _stated(name, self._known[name])


def _stated(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    return f'{name} = "{value}"' if isinstance(value, str) else f"{name} = {value!r}"
