"""Why a rule, plain or fuzzy, did or didn't fire in its graph's latest call."""

import math
from typing import Any

from ..rules import Explanation, Rule, Rules, _Inquiry
from ..trace_rows import FuzzyRule
from .answers import Answer, all_shown, shown
from .cases import Case
from .nodes import of_node

_NOT_CALLED = Answer("asleep", "The graph wasn't called in these ticks.")


def of_fuzzy_rule(case: Case, row: FuzzyRule) -> Answer:
    """Its degree, and the term that holds it down."""
    if (judged := case.latest("judged", row.node)) is None:
        return _NOT_CALLED.then(case.stopped)
    degree: Any = judged.value
    weighed = case.latest("weighed", row.node)
    terms: Any = weighed.value if weighed else {}
    text = f"it fired to the degree {degree:.3g}" if degree > 0 else "its degree was 0"
    text = f"At tick {judged.tick} {text}."
    reason = "fired" if degree > 0 else "guard"
    if terms:
        weakest = min(terms, key=terms.__getitem__)
        text += f" Its weakest term was {weakest}, at {terms[weakest]:.3g}."
        if terms[weakest] > 0 and not degree > 0:
            text += " Its weight, a hedge or its block's activation did the rest."
            reason = "taken"
    values = {term: f"{each:.3g}" for term, each in terms.items()}
    return Answer(reason, text, judged.tick, values, [row.text])


def of_rule(case: Case, node: str) -> Answer:
    """`node` may be a fact too."""
    graph: Any = case.graph
    rules: Rules = graph.__new__(graph)  # explanations need only these two attributes
    decided = case.latest("decided", "")
    if decided:
        state: Any = decided.value
        rules._known, rules._fired = state
    elif case.instance is not None:
        rules._known, rules._fired = case.instance._known, case.instance._fired
    facts = {fact: r for fact, own in rules.RULES.items() for r in own if r.name == node}
    if not facts and node not in rules.RULES:
        return of_node(case, node)
    if rules._known is None:
        return _NOT_CALLED.then(case.stopped)
    tick = decided.tick if decided else None
    when = f"At tick {tick}" if decided else "In its last call"
    if not facts:
        why = rules.why(node)
        reason = "fired" if why.rule else "guard"
        return Answer(
            reason, f"{when}, {why.text}.", tick, all_shown(rules._known), _lines(why)[1:]
        )
    reason, text, steps = _verdict(rules, facts)
    details = [line for step in steps for line in _lines(step)]
    return Answer(reason, f"{when} {text}.", tick, all_shown(rules._known), details)


def _verdict(rules: Rules, facts: dict[str, Rule]) -> tuple[Any, str, list[Explanation]]:
    known, rule = rules._known or {}, next(iter(facts.values()))
    if won := [fact for fact in facts if rules._fired.get(fact) == rule.name]:
        gave = " and ".join(f"{fact} = {shown(known[fact])}" for fact in won)
        return "fired", f"it fired, and gave {gave}", [*map(rules.why, won)]
    inquiry = _Inquiry(rules, known)
    try:
        holds, reasons = inquiry._weigh(rule.condition, math.inf)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        holds, reasons = True, []  # so the call never came to it
    reasons = [*map(inquiry._finished, reasons)]
    beaten = [fact for fact in facts if fact in rules._fired]
    if not (holds and beaten):
        return (
            "guard",
            f"it failed: {'; '.join(each.text for each in reasons) or rule.text}",
            reasons,
        )
    fact = beaten[0]
    order = [each.name for each in rules.RULES[fact]]
    winner = rules._fired[fact]
    rank = "outranks it" if order.index(winner) < order.index(rule.name) else "fired first"
    return "taken", f"{winner!r} {rank}, and gave {fact} = {shown(known[fact])}", [rules.why(fact)]


def _lines(explanation: Explanation) -> list[str]:
    return str(explanation).splitlines()
