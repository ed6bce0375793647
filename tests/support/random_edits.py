"""Random edits of a graph, made as the studio makes them, each with what it lays claim to.

Two edits are independent unless one claims what the other claims or needs.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wirework.graphs import GraphFile
from wirework.graphs.edits import Edit, plain
from wirework.graphs.model import wires_in

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class Step(NamedTuple):
    name: str
    run: Callable
    claims: set
    needs: set

    def fits(self, other):
        return not (self.claims & (other.claims | other.needs) or other.claims & self.needs)


def example_texts():
    files = sorted([*EXAMPLES.glob("*/graphs/*.toml"), *EXAMPLES.glob("*/scenes/*.toml")])
    return [file.read_text(encoding="utf-8") for file in files]


def generated_text(dice):
    """It has long lists, a deep tree and lines of text, in one of several styles."""
    names = [f"s{number}" for number in range(dice.randint(6, 12))]
    parents = {name: dice.choice(names[: min(i, 3)]) for i, name in enumerate(names) if i}
    lines = ['kind = "any"', f'initial = "{names[0]}"', "[inputs]", "x = 1.0"]
    for name in dice.sample(names, len(names)):
        lines += ["", f"# About {name}.", f"[nodes.{name}]", "type = 'some.state'"]
        lines.append(f"mine = {dice.random()}  # tuned")
        if children := [child for child, parent in parents.items() if parent == name]:
            lines.append(f"children = {children}")
        if dice.random() < 0.3:
            lines += ['text = """', *(f"rule {number}" for number in range(6)), '"""']
        rows = [(f"on = '{name}_{n}'", f"to = '{dice.choice(names)}'") for n in range(6)]
        rows = rows[: dice.choice([0, 1, 6])]
        if dice.random() < 0.3:
            lines += [line for row in rows for line in (f"[[nodes.{name}.transitions]]", *row)]
        elif rows:
            lines += ["transitions = [", *(f"  {{ {a}, {b} }}," for a, b in rows), "]"]
    return dice.choice(["\n", "\r\n"]).join([*lines, ""])


class Session:
    """Applies steps. They speak of nodes and items as the base has them."""

    def __init__(self, text):
        self.edit, self.names, self.orders = Edit(text), {}, {}

    def name(self, node):
        return self.names.get(node, node)

    def at(self, node, *keys):
        return "nodes", self.name(node), *keys

    def order(self, node, key):
        """Which of the base's items each one of a list is."""
        count = len(self.edit.get(self.at(node, key)) or ())
        return self.orders.setdefault((node, key), list(range(count)))

    def take(self, node, key, item):
        index = self.order(node, key).index(item)
        del self.order(node, key)[index]
        value = plain(self.edit.get(self.at(node, key, index)))
        self.edit.disconnect(self.at(node, key, index))
        return value

    def put(self, node, key, after, value):
        order = self.order(node, key)
        order.insert(index := order.index(after) + 1 if after >= 0 else 0, None)
        if (items := self.edit.get(self.at(node, key))) is None:
            self.edit.set(self.at(node, key), [value])
        else:
            items.insert(index, value)


def applied(text, steps):
    session = Session(text)
    for step in steps:
        step.run(session)
    return session.edit.text()


def independent_steps(text, dice, count):
    """Steps for two sides."""
    maker, sides = Steps(GraphFile(Path("any.graph.toml"), text), dice), ([], [])
    for attempt in range(count):
        own, other = sides[attempt % 2], sides[1 - attempt % 2]
        step = maker.any()
        if step and all(step.fits(each) for each in (*own, *other)):
            # One side may not rewrite a node that it renames, or shuffle a list beyond telling.
            marks = {mark for mark in step.needs if mark[0] in ("node", "list")}
            careful = [e for e in (*own, step) if e.name in ("rename", "move_item", "remove_item")]
            if not any(marks & each.needs for each in (own if step in careful else careful)):
                own.append(step)
    return sides


class Steps:
    KINDS = (
        "set_value", "unset_value", "add_node", "wire", "rename", "remove", "place", "declare",
        "set_setting", "insert_item", "remove_item", "move_item", "reparent", "edit_line",
    )  # fmt: skip

    def __init__(self, graph, dice):
        self.graph, self.dice, self.count = graph, dice, 0
        self.nodes = sorted(graph.nodes)
        self.tables = graph.toml.data["nodes"]

    def any(self):
        self.count += 1
        kind, node = self.dice.choice(self.KINDS), self.dice.choice(self.nodes)
        if made := getattr(self, kind)(node, f"fresh{self.count}"):
            run, claims, needs = made
            return Step(kind, run, set(claims), {("node", node), *needs})
        return None

    def literal(self, node):
        keys = self.graph.nodes[node].keys
        plain_keys = [k for k, v in keys.items() if k != "text" and "{" not in repr(v)]
        return self.dice.choice(plain_keys) if plain_keys else None

    def set_value(self, node, fresh):
        key, value = self.literal(node) or fresh, self.dice.choice([fresh, [self.count, 0.5, 7]])
        return lambda s: s.edit.set(s.at(node, key), value), [(node, key)], []

    def unset_value(self, node, fresh):
        key = self.literal(node)
        return key and (lambda s: s.edit.unset(s.at(node, key)), [(node, key)], [])

    def add_node(self, node, fresh):
        def run(s):
            s.edit.add_node(fresh, f"new.{fresh}", {"a": {"from": s.name(node)}}, (1, 2))

        return run, [], []

    def wire(self, node, fresh):
        far, end = self.dice.choice(self.nodes), self.dice.choice(["from", "to"])
        return lambda s: s.edit.set(s.at(node, fresh), {end: s.name(far)}), [], [("node", far)]

    def rename(self, node, fresh):
        def run(s):
            s.edit.rename_node(node, fresh)
            s.names[node] = fresh

        return run, [("name", node)], [("node", each) for each in self.neighbours(node)]

    def neighbours(self, node):
        graph = self.graph
        pairs = [(w.location[1], w.node) for w in graph.wires()] + list(graph.parents.items())
        return {end for pair in pairs if node in pair for end in pair}

    def remove(self, node, fresh):
        # It changes the lists that mention it, so nothing else may count on their items.
        holders = [w.location[1:3] for w in self.graph.wires() if w.node == node]
        holders.append((self.graph.parents.get(node), "children"))
        claims = [("node", node), *(("list", *holder) for holder in holders)]
        claims += [("tree",)] * bool(self.graph.nodes[node].children)
        return lambda s: s.edit.remove_node(node), claims, []

    def place(self, node, fresh):
        at = self.count, 99
        return lambda s: s.edit.move_node(s.name(node), at), [("place", node)], []

    def declare(self, node, fresh):
        return lambda s: s.edit.declare("variables", fresh, {"type": fresh}), [], []

    def some_list(self, node):
        keys = [
            key
            for key, value in self.tables[node].items()
            if isinstance(value, list) and (key == "children" or any(wires_in(value, ())))
        ]
        key = self.dice.choice(keys) if keys else None
        return key, len(self.tables[node].get(key, ()))

    def gap(self, node, key, after):
        return [(node, key, after), (node, key, after + 1)]

    def set_setting(self, node, fresh):
        key, count = self.some_list(node)
        if key in (None, "children"):
            return None
        item = self.dice.randrange(count)

        def run(s):
            s.edit.set(s.at(node, key, s.order(node, key).index(item), fresh), 0.5)

        return run, [], [("list", node, key), ("item", node, key, item)]

    def insert_item(self, node, fresh):
        key, count = self.some_list(node)
        after, far = self.dice.randrange(-1, count), self.dice.choice(self.nodes)

        def run(s):
            if key == "children":
                s.edit.add_node(fresh, f"new.{fresh}")
            s.put(node, key, after, fresh if key == "children" else {fresh: 1, "to": s.name(far)})

        return key and (run, self.gap(node, key, after), [("list", node, key), ("node", far)])

    def remove_item(self, node, fresh):
        key, count = self.some_list(node)
        if not key:
            return None
        item = self.dice.randrange(count)
        claims = [(node, key, item), ("item", node, key, item)]
        child = [("node", self.tables[node][key][item])] * (key == "children")
        return lambda s: s.take(node, key, item), claims, [("list", node, key), *child]

    def move_item(self, node, fresh):
        key, count = self.some_list(node)
        if not key:
            return None
        item, after = self.dice.randrange(count), self.dice.randrange(-1, count)
        if item - 2 <= after <= item + 1:  # of two swapped neighbours, either may be the mover
            return None
        claims = [(node, key, item), *self.gap(node, key, after)]
        run = lambda s: s.put(node, key, after, s.take(node, key, item))  # noqa: E731
        return run, claims, [("list", node, key)]

    def reparent(self, node, fresh):
        old, new = self.graph.parents.get(node), self.dice.choice(self.nodes)
        if self.graph.nodes[node].children or new in (old, node):
            return None
        after = self.dice.randrange(-1, len(self.graph.nodes[new].children))
        item = self.graph.nodes[old].children.index(node) if old else 0

        def run(s):
            if old:
                s.take(old, "children", item)
            s.put(new, "children", after, s.name(node))

        claims = [("parent", node), (old, "children", item), *self.gap(new, "children", after)]
        needs = [("node", new), ("node", old), ("parent", new), ("tree",)]
        return run, claims, [*needs, ("list", new, "children"), ("list", old, "children")]

    def edit_line(self, node, fresh):
        lines = self.tables[node].get("text", "").splitlines()
        line = self.dice.choice(lines or [""])

        def run(s):
            text = s.edit.get(s.at(node, "text")).replace("\r\n", "\n")
            s.edit.set_lines(s.at(node, "text"), text.replace(f"{line}\n", f"{fresh}\n"))

        return line and (run, [(node, line)], [])
