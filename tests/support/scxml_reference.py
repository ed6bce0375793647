"""A slow and plain interpreter of SCXML, after Appendix D of the standard.

It shares nothing with the product. It departs from the standard where Wirework says that it does:
a transition to a history has its domain worked out as for any child of the history's parent, and
a history's default content runs also when that parent stays active.
"""

import math
import re
from collections import deque
from xml.etree import ElementTree

RATE = 60
MAX_MICROSTEPS = 100


class Runaway(Exception):
    """One step doesn't come to an end."""


def matches(descriptor, event):
    tokens = [each for each in descriptor.split(".") if each not in ("", "*")]
    return event.split(".")[: len(tokens)] == tokens


class Interpreter:
    def __init__(self, text):
        self.root = ElementTree.fromstring(text)
        self.order = {each: index for index, each in enumerate(self.root.iter())}
        for each in self.order:
            each.tag = each.tag.rpartition("}")[2]
        self.parent = {child: each for each in self.order for child in each}
        kinds = ("state", "parallel", "final", "history")
        self.by_id = {each.get("id"): each for each in self.order if each.tag in kinds}
        self.configuration, self.history = set(), {}
        self.internal, self.external, self.delayed = deque(), deque(), []
        self.log, self.tick, self.running = [], 0, True
        self.data = {}
        for data in self.root.iter("data"):
            self.data[data.get("id")] = self.evaluate(data.get("expr"))
        self.enter([(self.initial_targets(self.root), self.root)])
        self.settle()

    # What a test calls.

    @property
    def states(self):
        return {each.get("id") for each in self.configuration if not self.children(each)}

    def send(self, event):
        self.external.append(event)
        self.settle()

    def advance(self, seconds):
        for _ in range(round(seconds * RATE)):
            self.tick += 1
            self.external += [event for due, event, _ in self.delayed if due == self.tick]
            self.delayed = [each for each in self.delayed if each[0] > self.tick]
            self.settle()

    # The tree.

    def children(self, state):
        return [each for each in state if each.tag in ("state", "parallel", "final")]

    def ancestors(self, state, below=None):
        found = []
        while state in self.parent and (state := self.parent[state]) is not below:
            found.append(state)
        return found

    def is_inside(self, state, other):
        return other in self.ancestors(state)

    def is_compound(self, state):
        return state.tag in ("state", "scxml") and bool(self.children(state))

    def in_order(self, states):
        return sorted(states, key=self.order.get)

    def targets(self, element, attribute="target"):
        return [self.by_id[each] for each in element.get(attribute, "").split()]

    def initial_targets(self, state):
        if (way := state.find("initial/transition")) is not None:
            return self.targets(way)
        return self.targets(state, "initial") or self.children(state)[:1]

    # The event loop.

    def settle(self):
        for _ in range(MAX_MICROSTEPS):
            if not self.running:
                return
            if not (transitions := self.select(None)):
                if not (queue := self.internal or self.external):
                    return
                transitions = self.select(queue.popleft())
            self.microstep(transitions)
        raise Runaway

    def select(self, event):
        enabled = []
        for state in self.in_order(s for s in self.configuration if not self.children(s)):
            candidates = [
                t for s in (state, *self.ancestors(state)) for t in s.findall("transition")
            ]
            chosen = next((each for each in candidates if self.is_enabled(each, event)), None)
            if chosen is not None and chosen not in enabled:
                enabled.append(chosen)
        kept = []
        for one in enabled:
            rivals = [other for other in kept if self.exit_set(one) & self.exit_set(other)]
            if all(self.is_inside(self.parent[one], self.parent[other]) for other in rivals):
                kept = [other for other in kept if other not in rivals] + [one]
        return kept

    def is_enabled(self, transition, event):
        descriptors = transition.get("event", "").split()
        hears = any(matches(each, event) for each in descriptors) if event else not descriptors
        return hears and self.evaluate(transition.get("cond", "true"))

    def domain(self, transition):
        source, targets = self.parent[transition], self.targets(transition)
        own = [source] if transition.get("type") == "internal" else []
        return next(
            each
            for each in own + self.ancestors(source)
            if self.is_compound(each) and all(self.is_inside(target, each) for target in targets)
        )

    def exit_set(self, transition):
        if not self.targets(transition):
            return set()
        return {s for s in self.configuration if self.is_inside(s, self.domain(transition))}

    def microstep(self, transitions):
        leaving = self.in_order(set().union(*map(self.exit_set, transitions)))[::-1]
        for state in leaving:
            for history in state.findall("history"):
                inside = [each for each in self.configuration if self.is_inside(each, state)]
                if history.get("type") == "deep":
                    kept = [each for each in inside if not self.children(each)]
                else:
                    kept = [each for each in inside if self.parent[each] is state]
                self.history[history] = kept
        for state in leaving:
            self.run(*state.findall("onexit"))
            self.configuration.remove(state)
        self.run(*transitions)
        self.enter([(self.targets(t), self.domain(t)) for t in transitions if self.targets(t)])

    # Entering.

    def enter(self, moves):
        self.entering, self.by_default, self.history_content = set(), set(), {}
        for targets, domain in moves:
            self.add_all(targets, domain)
        for state in self.in_order(self.entering | self.history_content.keys()):
            if state in self.entering:
                self.configuration.add(state)
                self.run(*state.findall("onentry"))
            if state in self.by_default:
                self.run(*state.findall("initial/transition"))
            self.run(*self.history_content.get(state, []))
            if state.tag == "final":
                self.finish(state)

    def add_all(self, targets, below):
        for target in targets:
            self.add_descendants(target)
        for target in targets:
            for ancestor in self.ancestors(target, below):
                self.entering.add(ancestor)
                self.add_regions(ancestor)

    def add_descendants(self, state):
        if state.tag == "history":
            parent, way = self.parent[state], state.find("transition")
            if state not in self.history:
                self.history_content[parent] = [way]
            self.add_all(self.history.get(state) or self.targets(way), parent)
            return
        self.entering.add(state)
        if self.is_compound(state):
            self.by_default.add(state)
            self.add_all(self.initial_targets(state), state)
        self.add_regions(state)

    def add_regions(self, state):
        for region in self.children(state) if state.tag == "parallel" else ():
            if not any(self.is_inside(each, region) for each in self.entering):
                self.add_descendants(region)

    def finish(self, final):
        parent = self.parent[final]
        if parent is self.root:  # it stays in `states`, which is how a result is told
            self.running = False
            self.run(*final.findall("onexit"))
            return
        self.internal.append(f"done.state.{parent.get('id')}")
        grandparent = self.parent[parent]
        if grandparent.tag == "parallel" and self.is_done(grandparent):
            self.internal.append(f"done.state.{grandparent.get('id')}")

    def is_done(self, state):
        children = self.children(state)
        if state.tag == "parallel":
            return all(map(self.is_done, children))
        return any(each.tag == "final" and each in self.configuration for each in children)

    # Executable content.

    def evaluate(self, text):
        names = {"true": True, "false": False, "_sessionid": "", **self.data}
        names["In"] = lambda state: self.by_id[state] in self.configuration
        python = re.sub("!(?!=)", " not ", text).replace("&&", " and ").replace("||", " or ")
        return eval(python.strip(), names)

    def run(self, *blocks):
        for action in (action for block in blocks for action in block):
            match action.tag:
                case "log":
                    self.log.append(str(self.evaluate(action.get("expr"))))
                case "assign":
                    self.data[action.get("location")] = self.evaluate(action.get("expr"))
                case "raise":
                    self.internal.append(action.get("event"))
                case "send" if delay := action.get("delay"):
                    seconds = float(delay.rstrip("ms")) / (1000 if delay.endswith("ms") else 1)
                    due = self.tick + math.ceil(round(seconds * RATE, 6))
                    self.delayed.append((due, action.get("event"), action.get("id")))
                case "send":
                    queue = self.internal if action.get("target") else self.external
                    queue.append(action.get("event"))
                case "cancel":
                    self.delayed = [
                        each for each in self.delayed if each[2] != action.get("sendid")
                    ]
                case "if":
                    self.run(self.chosen_part(action))

    def chosen_part(self, choice):
        parts = [(choice, [])]
        for each in choice:
            if each.tag in ("elseif", "else"):
                parts.append((each, []))
            else:
                parts[-1][1].append(each)
        return next((part for test, part in parts if self.evaluate(test.get("cond", "true"))), [])
