"""A slow, plain evaluator of function graphs, which shares no code with Wirework.

It pulls each output through the file's wires. It doesn't sort, infer, fold or inline.
"""

import math
import tomllib

import numpy as np


def vector(x, y, z):
    return np.array([x, y, z], np.float32)


def single(value):
    """A number meets a vector in single precision."""
    return value if isinstance(value, np.ndarray) else np.float32(value)


def mixed(operation):
    def apply(a, b):
        has_vector = isinstance(a, np.ndarray) or isinstance(b, np.ndarray)
        return operation(single(a), single(b)) if has_vector else operation(a, b)

    return apply


PURE = {
    "math.constant": lambda value: value,
    "math.add": mixed(lambda a, b: a + b),
    "math.subtract": mixed(lambda a, b: a - b),
    "math.multiply": mixed(lambda a, b: a * b),
    "math.divide": lambda a, b: a / b,
    "math.negate": lambda value: -value,
    "math.modulo": lambda a, b: a % b,
    "math.sqrt": lambda value: math.sqrt(value),
    "math.floor": lambda value: math.floor(value),
    "math.min": lambda a, b: min(a, b),
    "logic.and": lambda a, b: a and b,
    "logic.not": lambda value: not value,
    "logic.compare": lambda a, b, test: {"<": a < b, "==": a == b, ">=": a >= b}[test],
    "logic.select": lambda condition, if_true, if_false: if_true if condition else if_false,
    "list.total": lambda items: sum(items),
    "vector.make": vector,
    "vector.split": lambda vector: dict(zip("xyz", map(float, vector), strict=True)),
}
FUNCTIONS = {"abs": abs, "min": min, "max": max, "sin": math.sin, "floor": math.floor}


class Reference:
    def __init__(self, path):
        self.path = path
        self.file = tomllib.loads(path.read_text(encoding="utf-8"))
        self.memory = {}

    def __call__(self, inputs):
        declared = self.file.get("inputs", {})
        self.inputs = {name: each.get("default") for name, each in declared.items()} | inputs
        self.results, self.delayed = {}, []
        outputs = {name: self.port(each) for name, each in self.file["outputs"].items()}
        stored = {}
        for name in self.delayed:  # which grows, as one Previous node leads to another
            stored[name] = self.port(self.file["nodes"][name]["value"])
        self.memory |= stored
        return outputs

    def port(self, written):
        if isinstance(written, list):
            return [self.port(each) for each in written]
        if not isinstance(written, dict):
            return written
        name, _, port = written["from"].partition(".")
        if name == "inputs":
            return self.inputs[port]
        if name not in self.results:
            self.results[name] = self.node(name, dict(self.file["nodes"][name]))
        return self.results[name][port] if port else self.results[name]

    def node(self, name, keys):
        kind, bypass = keys.pop("type"), keys.pop("bypass", False)
        keys.pop("doc", None)
        if bypass:
            return self.port(keys["a"])
        if kind == "time.previous":
            self.delayed.append(name)
            return self.memory.get(name, keys["initial"])
        values = {key: self.port(written) for key, written in keys.items()}
        if kind == "math.expression":
            return eval(values.pop("expression"), dict(FUNCTIONS), values)
        if kind == "math.accumulate":
            self.memory[name] = self.memory.get(name, 0) + values["value"]
            return self.memory[name]
        if kind.endswith(".toml"):
            return self.memory.setdefault(name, Reference(self.path.parent / kind))(values)
        return PURE[kind](**values)
