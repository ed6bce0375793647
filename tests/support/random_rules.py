"""Random rule sets, and a slow, plain reading of what they mean."""

import random
from typing import NamedTuple

FLAGS = ["p", "q", "r"]
TESTS = ["x < 3", "x >= 3", "x > 6", "x == 5"]
MOODS = ["calm", "wild", "sad"]


class Rule(NamedTuple):
    name: str
    condition: str  # Python
    fact: str
    gives: object
    priority: int


class RuleSet(NamedTuple):
    strata: list[list[str]]  # a fact reads its own stratum only through `and` and `or`
    defaults: dict[str, object]
    rules: list[Rule]

    def text(self):
        lines = [f"input {', '.join(FLAGS)}, x: float"]
        lines += [f"fact {name} = {value!r}" for name, value in self.defaults.items()]
        lines += [
            f"{r.name}: if {r.condition} then {r.fact} = {r.gives!r}, priority {r.priority}"
            for r in self.rules
        ]
        return "\n".join(lines)


def random_rules(seed):
    chance = random.Random(seed)
    strata, defaults, rules, settled = [], {}, [], FLAGS + TESTS

    def condition(own, depth=2):
        if depth and chance.random() < 0.55:
            word = chance.choice(["and", "and", "or"])
            return f"({condition(own, depth - 1)} {word} {condition(own, depth - 1)})"
        if own and chance.random() < 0.6:
            return chance.choice(own)
        return (
            f"not {condition([], depth // 2)}" if chance.random() < 0.3 else chance.choice(settled)
        )

    def add(fact, gives, own):
        rules.append(Rule(f"rule{len(rules)}", condition(own), fact, gives, chance.randint(-1, 1)))

    for level in range(chance.randint(2, 4)):
        if chance.random() < 0.3:
            strata.append([name := f"mood{level}"])
            defaults[name] = "calm"
            for mood in MOODS + chance.sample(MOODS, 1):
                add(name, mood, [])
            settled = settled + [f'{name} == "{mood}"' for mood in MOODS]
            continue
        strata.append(own := [f"f{level}_{n}" for n in range(chance.randint(1, 4))])
        for name in own:
            defaults[name] = chance.random() < 0.1
            for _ in range(chance.randint(1, 3)):
                is_denial = chance.random() < 0.2
                add(name, not is_denial, [] if is_denial else own)
        settled = settled + own * 2
    chance.shuffle(rules)
    return RuleSet(strata, defaults, rules)


def random_inputs(chance):
    return {name: chance.random() < 0.5 for name in FLAGS} | {"x": float(chance.randint(0, 8))}


def holds(condition, values):
    return eval(condition, {}, values)


def ranked(rules, fact):
    return sorted((each for each in rules.rules if each.fact == fact), key=lambda r: -r.priority)


def reference(rules, inputs):
    """Each stratum starts from nothing, and is worked out whole until it stops changing."""
    values = dict(inputs)
    for stratum in rules.strata:
        present, before = dict.fromkeys(stratum, False), None
        while present != before:
            before, known = present, values | present
            present = {
                fact: next(
                    (r.gives for r in ranked(rules, fact) if holds(r.condition, known)),
                    rules.defaults[fact],
                )
                for fact in stratum
            }
        values |= present
    return {fact: values[fact] for fact in rules.defaults}
