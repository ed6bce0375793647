"""Random SCXML charts, in which every exit, transition and entry writes to the log."""

import random
from xml.etree.ElementTree import Element, SubElement, indent, tostring

EVENTS = ["a", "b", "c", "d", "a.x", "a.x.y", "b.x", "ab"]
JUMPS = ["j", "k", "l", "m"]  # outer states hear these, so that no chart gets stuck
DESCRIPTORS = [*EVENTS, "a", "b", "c", "a.*", "b.x.*", "c d", "a.x b"]


def random_chart(seed):
    return _Maker(random.Random(seed)).text()


def random_steps(seed, count=25):
    """Events to send, and seconds to let pass."""
    dice = random.Random(seed)
    return [dice.choice([*EVENTS, *JUMPS, *JUMPS, 0.1, 0.2]) for _ in range(count)]


class _Maker:
    def __init__(self, dice):
        self.dice, self.parent, self.logs = dice, {}, 0
        self.root = Element("scxml", xmlns="http://www.w3.org/2005/07/scxml", version="1.0")
        self.budget = dice.choice([5, 10, 16, 24])
        self.busyness = dice.choice([0.05, 0.15, 0.3])

    def text(self):
        model = SubElement(self.root, "datamodel")
        for name, value in {"count": "0", "fuel": "3", "sends": "0"}.items():
            SubElement(model, "data", id=name, expr=value)
        for _ in range(self.dice.choice([1, 1, 2, 3])):
            self.grow(self.root, 1)
        if self.chance(0.1):
            self.add("final", self.root)
        self.states = [each for each in self.parent if each.tag != "history"]
        if self.chance(0.4):
            self.root.set("initial", self.targets(self.inside(self.root)))
        for state in list(self.parent):
            self.fill(state)
        indent(self.root)
        return tostring(self.root, encoding="unicode")

    def chance(self, share):
        return self.dice.random() < share

    def add(self, tag, parent):
        number = len(self.parent)
        state = SubElement(parent, tag, id=f"s{number}" if self.chance(0.8) else f"s.{number}")
        self.parent[state] = parent
        return state

    def grow(self, parent, depth):
        self.budget -= 1
        is_leaf = self.budget <= 0 or self.chance(
            depth * depth / 14 - (parent.tag == "parallel") / 4
        )
        state = self.add("state" if is_leaf or self.chance(0.5) else "parallel", parent)
        if is_leaf:
            return
        parts = ["grow"] * self.dice.choice([1, 2, 2, 3, 3])
        parts += ["history"] * self.dice.choice([0, 0, 1, 1, 2])
        parts += ["final"] * (state.tag == "state" and self.chance(0.45))
        self.dice.shuffle(parts)
        for part in parts:
            self.grow(state, depth + 1) if part == "grow" else self.add(part, state)

    def path(self, state):
        return [*self.path(self.parent[state]), state] if state in self.parent else [state]

    def inside(self, state):
        return [each for each in self.parent if state in self.path(each)[:-1]]

    def can_be_together(self, one, other):
        one, other = (self.parent[s] if s.tag == "history" else s for s in (one, other))
        shared = [each for each in self.path(one) if each in self.path(other)][-1]
        return shared.tag == "parallel" and shared not in (one, other)

    def targets(self, candidates):
        chosen = [self.dice.choice(candidates)]
        while self.chance(0.5):
            others = [s for s in candidates if all(self.can_be_together(s, c) for c in chosen)]
            chosen += self.dice.sample(others, min(1, len(others)))
        return " ".join(each.get("id") for each in chosen)

    def fill(self, state):
        if state.tag == "history":
            parent = self.parent[state]
            state.set("type", self.dice.choice(["deep", "shallow"]))
            within = self.inside(parent) if state.get("type") == "deep" else list(parent)
            within = [
                s for s in within if s in self.states or self.parent.get(s, parent) is not parent
            ]
            self.content(SubElement(state, "transition", target=self.targets(within)), "default")
            return
        if state.tag == "state" and (inside := self.inside(state)) and self.chance(0.6):
            if self.chance(0.5):
                state.set("initial", self.targets(inside))
            else:
                way = SubElement(SubElement(state, "initial"), "transition")
                way.set("target", self.targets(inside))
                self.content(way, "initial")
        for tag in ("onentry", "onexit"):
            if self.chance(0.9):
                self.content(SubElement(state, tag), f"{tag} {state.get('id')}")
        for _ in range(self.dice.choice([1, 1, 2, 2, 3, 4]) * (state.tag != "final")):
            self.transition(state)
        for jump in JUMPS * (state.tag != "final"):
            if self.chance(0.9 if self.parent[state] is self.root else 0.1):
                way = SubElement(state, "transition", event=jump)
                way.set("target", self.targets(list(self.parent)))

    def transition(self, state):
        way = SubElement(state, "transition")
        if self.chance(0.9):
            way.set("event", self.descriptor())
        if self.chance(0.25 if way.get("event") else 0.95):
            way.set("cond", self.condition())
        if self.chance(0.85) or not way.get("event"):
            near = self.inside(self.dice.choice(self.path(state)[-2:])) or list(self.parent)
            way.set("target", self.targets(near if self.chance(0.6) else list(self.parent)))
        if self.chance(0.3):
            way.set("type", "internal")
        if self.chance(0.9):
            self.content(way, f"from {state.get('id')}")
        # These would mostly go on for ever.
        if way.get("event", "*").startswith(("*", "done")) and self.chance(0.95):
            way.set("cond", f"fuel > 0 && ({way.get('cond', 'true')})")
            SubElement(way, "assign", location="fuel", expr="fuel - 1")
        elif self.chance(0.1):
            SubElement(way, "assign", location="fuel", expr="2")

    def sparingly(self, block):
        """Where an event may be sent. Without a limit, they could multiply without end."""
        choice = SubElement(block, "if", cond="sends < 30")
        SubElement(choice, "assign", location="sends", expr="sends + 1")
        return choice

    def descriptor(self):
        if self.chance(0.15):
            outer = [f"done.state.{each.get('id')}" for each in self.states if self.inside(each)]
            return self.dice.choice([*outer, *outer, "done.state", "*"])
        return self.dice.choice(DESCRIPTORS)

    def condition(self):
        one, other = (f"In('{self.dice.choice(self.states).get('id')}')" for _ in range(2))
        forms = [one, f"!{one}", f"{one} || {other}", f"!{one} && !{other}", "count % 2 == 0"]
        return self.dice.choice(forms)

    def content(self, block, label):
        self.logs += 1
        SubElement(block, "log", expr=f"'{label} #{self.logs}'")
        while self.chance(self.busyness):
            event, send_id = self.dice.choice(EVENTS), self.dice.choice("xy")
            match self.dice.randrange(8):
                case 0:
                    SubElement(self.sparingly(block), "raise", event=event)
                case 1:
                    target = {"target": "#_internal"} if self.chance(0.2) else {}
                    SubElement(self.sparingly(block), "send", target, event=event)
                case 2 | 3:
                    delay = self.dice.choice(["50ms", "0.1s", "200ms"])
                    SubElement(self.sparingly(block), "send", event=event, delay=delay, id=send_id)
                case 4:
                    SubElement(block, "cancel", sendid=send_id)
                case 5:
                    SubElement(block, "assign", location="count", expr="count + 1")
                case _:
                    choice = SubElement(block, "if", cond=self.condition())
                    self.content(choice, "if")
                    if self.chance(0.4):
                        SubElement(choice, "elseif", cond=self.condition())
                        self.content(choice, "elseif")
                    if self.chance(0.5):
                        SubElement(choice, "else")
                        self.content(choice, "else")
