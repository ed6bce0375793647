"""Seeded random behaviour trees, and a slow, plain reference that walks one on every tick."""

import math

from wirework.runtime import Context

# Its actions log to the context's world, which is a list.
PROBES = """
from typing import Literal

from wirework.nodes import Context, action, node


@node("probe.look")
def look(context: Context, name: str, value: bool) -> bool:
    context.world.append(f"look {name}")
    return value


@action("probe.say", failures=["none"])
def say(context: Context, name: str, good: bool) -> Literal["found", "none"]:
    context.world.append(f"say {name}")
    return "found" if good else "none"


@action("probe.task", failures=["failed"])
class Task:
    left: int = 0

    def start(
        self, context: Context, name: str, ticks: int, nap: int, good: bool
    ) -> Literal["done", "failed"] | None:
        context.world.append(f"start {name}")
        self.left = ticks
        return self._go_on(context, nap, good)

    def tick(
        self, context: Context, name: str, nap: int, good: bool
    ) -> Literal["done", "failed"] | None:
        context.world.append(f"tick {name}")
        self.left -= 1
        return self._go_on(context, nap, good)

    def cancel(self, context: Context, name: str) -> None:
        context.world.append(f"cancel {name}")

    def _go_on(self, context: Context, nap: int, good: bool) -> Literal["done", "failed"] | None:
        if self.left <= 0:
            return "done" if good else "failed"
        if nap:
            context.sleep(until=context.tick + nap)
        return None
"""
FLAGS = "abc"
TESTS = ["a", "b", "c", "not a", "a and b", "b or c", "a != c", "not b or a and c"]
COMPOSITES = ["sequence", "selector"] * 4 + ["parallel", "parallel", "random"]
DECORATORS = ["guard", "guard", "guard", "invert", "succeed", "fail", "repeat", "retry", "until"]
DECORATORS += ["timeout", "cooldown", "once"]


def random_tree(dice, size):
    """Nodes by name. The root is `n0`."""
    nodes = {}

    def condition(name):
        test = dice.choice(TESTS)
        if (roll := dice.random()) < 0.7:
            return {"expr": test}
        if roll < 0.9:
            nodes[f"{name}_test"] = {"type": "math.expression", "expression": test}
        else:
            nodes[f"{name}_test"] = {"type": "probe.look", "name": name, "value": {"expr": test}}
        return {"from": f"{name}_test"}

    def leaf(name, is_first):
        good, roll = dice.random() < 0.65, dice.random() * (0.6 if is_first else 1)
        if roll < 0.35:
            return {"type": "behavior.condition", "condition": condition(name)}
        if roll < 0.42:
            return {"type": "probe.say", "name": name, "good": good}
        if roll < 0.47:
            flag = dice.choice(FLAGS)
            return {"type": "variable.set", "variable": flag, "value": {"expr": f"not {flag}"}}
        if roll < 0.6:
            return {"type": "event.wait", "event": dice.choice("xy"), "timeout": seconds(20)}
        ticks, nap = dice.choice([0, 1, 2, 5, 12, 30]), dice.choice([0, 0, 0, 1, 3])
        return {"type": "probe.task", "name": name, "ticks": ticks, "nap": nap, "good": good}

    def seconds(most):
        return dice.randint(0, most) / 60

    def settings(name, kind, count):
        return {
            "sequence": lambda: {"reactive": dice.random() < 0.5},
            "selector": lambda: {"reactive": dice.random() < 0.6},
            "parallel": lambda: dice.choice(
                [{}, {"needs": "any"}, {"needs": "count", "count": dice.randint(1, count)}]
            ),
            "random": lambda: {"weights": [dice.choice([0, 1, 1, 4]) for _ in range(count)]},
            "guard": lambda: {"condition": condition(name)},
            "repeat": lambda: {"times": dice.randint(0, 3)},
            "retry": lambda: {"attempts": dice.randint(0, 3)},
            "until": lambda: {"outcome": dice.choice(["success", "failure"])},
            "timeout": lambda: {"seconds": seconds(12)},
            "cooldown": lambda: {"seconds": seconds(25)},
            "once": lambda: {"afterwards": dice.choice(["success", "failure"])},
        }.get(kind, dict)()

    def grow(size, is_first=False):
        nodes[name := f"n{len(nodes)}"] = {}
        if size == 1:
            nodes[name] = leaf(name, is_first)
            return name
        is_decorator = size == 2 or (name != "n0" and dice.random() < 0.35)
        kind = dice.choice(DECORATORS if is_decorator else COMPOSITES)
        count = 1 if is_decorator else min(dice.randint(2, 4), size - 1)
        cuts = [0, *sorted(dice.sample(range(1, size - 1), count - 1)), size - 1]
        if kind == "sequence" and dice.random() < 0.6:
            cuts[1] = 1
        children = [grow(cuts[i + 1] - cuts[i], i == 0 and count > 1) for i in range(count)]
        nodes[name] = {"type": f"behavior.{kind}", "children": children}
        nodes[name] |= settings(name, kind, count)
        return name

    grow(size)
    return nodes


class Reference:
    """Follows docs/behavior-trees.md. A status is True, False, or None for running."""

    def __init__(self, nodes, seed):
        self.nodes, self.log, self.now = nodes, [], 0
        self.flags = dict.fromkeys(FLAGS, False)
        self.live, self.shut, self.dice = {}, {}, Context(seed=seed)
        self.walk()

    @property
    def running(self):
        return sorted(self.live)

    def walk(self):
        self.run("n0")

    def send(self, event):
        woken = [n for n in self.live if self.nodes[n].get("event") == event]
        for name in woken:
            self.live[name]["heard"] = True
        if woken:
            self.walk()

    def run(self, name):
        node, is_new = self.nodes[name], name not in self.live
        step = getattr(self, "_" + node["type"].partition(".")[2])
        status = step(name, node, self.live.setdefault(name, {}), is_new)
        if status is not None:
            for child in node.get("children", ()):
                self.abort(child)
            del self.live[name]
        return status

    def abort(self, name):
        if self.live.pop(name, None) is not None:
            if self.nodes[name]["type"] == "probe.task":
                self.log.append(f"cancel {name}")
            for child in self.nodes[name].get("children", ()):
                self.abort(child)

    def _holds(self, node):
        source = self.nodes.get(node["condition"].get("from"), {})
        if source.get("type") == "probe.look":
            self.log.append(f"look {source['name']}")
        text = source.get("expression") or source.get("value", node["condition"])["expr"]
        return eval(text, dict(self.flags))

    def _in_turn(self, children, own, goes_on, is_reactive):
        for index in range(0 if is_reactive else own.get("index", 0), len(children)):
            own["index"] = index
            if (status := self.run(children[index])) is not goes_on:
                for later in children[index + 1 :]:
                    self.abort(later)
                return status
        return goes_on

    def _sequence(self, name, node, own, is_new):
        return self._in_turn(node["children"], own, True, node["reactive"])

    def _selector(self, name, node, own, is_new):
        return self._in_turn(node["children"], own, False, node["reactive"])

    def _random(self, name, node, own, is_new):
        if is_new:  # a race of exponential waits
            draw, pairs = (
                self.dice.at(name).random,
                zip(node["children"], node["weights"], strict=True),
            )
            waits = sorted((-math.log(1 - draw()) / w, child) for child, w in pairs if w)
            own["order"] = [child for _, child in waits]
        return self._in_turn(own["order"], own, False, False)

    def _parallel(self, name, node, own, is_new):
        children = node["children"]
        for child in children:
            if own.get(child) is None:
                own[child] = self.run(child)
        needed = {"all": len(children), "any": 1}.get(node.get("needs", "all"), node.get("count"))
        if sum(own[child] is True for child in children) >= needed:
            return True
        return None if sum(own[child] is not False for child in children) >= needed else False

    def _child(self, node):
        return self.run(node["children"][0])

    def _guard(self, name, node, own, is_new):
        return self._holds(node) and self._child(node)

    def _invert(self, name, node, own, is_new):
        return {True: False, False: True, None: None}[self._child(node)]

    def _succeed(self, name, node, own, is_new):
        return None if self._child(node) is None else True

    def _fail(self, name, node, own, is_new):
        return None if self._child(node) is None else False

    def _loop(self, node, own, again, limit):
        while True:
            took_time = node["children"][0] in self.live
            if (status := self._child(node)) is not again:
                return status
            own["passes"] = own.get("passes", 0) + 1
            if own["passes"] == limit:
                return again
            if not took_time:
                return None

    def _repeat(self, name, node, own, is_new):
        return self._loop(node, own, True, node["times"])

    def _retry(self, name, node, own, is_new):
        return self._loop(node, own, False, node["attempts"])

    def _until(self, name, node, own, is_new):
        return None if self._loop(node, own, node["outcome"] == "failure", 0) is None else True

    def _timeout(self, name, node, own, is_new):
        ends, status = own.setdefault("ends", self._after(node["seconds"])), self._child(node)
        return False if status is None and self.now >= ends else status

    def _cooldown(self, name, node, own, is_new):
        if self.now < self.shut.get(name, 0):
            return False
        if status := self._child(node):
            self.shut[name] = self._after(node["seconds"])
        return status

    def _once(self, name, node, own, is_new):
        if self.shut.get(name):
            return node["afterwards"] == "success"
        self.shut[name] = self._child(node)
        return self.shut[name]

    def _condition(self, name, node, own, is_new):
        return self._holds(node)

    def _say(self, name, node, own, is_new):
        self.log.append(f"say {name}")
        return node["good"]

    def _set(self, name, node, own, is_new):
        self.flags[node["variable"]] ^= True
        return True

    def _wait(self, name, node, own, is_new):
        ends = own.setdefault("ends", max(self._after(node["timeout"]), self.now + 1))
        return own.get("heard") or (False if self.now >= ends else None)

    def _task(self, name, node, own, is_new):
        if not is_new and self.now < own["due"]:
            return None
        self.log.append(f"{'start' if is_new else 'tick'} {name}")
        own["left"] = node["ticks"] if is_new else own["left"] - 1
        own["due"] = self.now + max(node["nap"], 1)
        return node["good"] if own["left"] <= 0 else None

    def _after(self, seconds):
        return self.now + round(seconds * 60)
