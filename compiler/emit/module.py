"""One generated module: its imports and constants, and putting its text together."""

import copy
import dataclasses
import enum
import math
import re
import sys
from collections.abc import Collection, Iterable
from typing import Any

from ...nodes.port_types import BUILT_IN, SIGNAL, Choice, Generic, ListOf, Maybe, PortType
from ...runtime.maths import Color, Quat, Vec2, Vec3, shortest_float32
from ..report import Problem
from .code import INDENT, WIDTH, Code, Line, quoted
from .names import Names, identifier
from .wrapping import wrap

GENERATED_MARK = "Edit the graph, not this file."
RUNTIME = "wirework.runtime"
_VALUE_CLASSES: dict[Any, str] = {Vec2: "Vec2", Vec3: "Vec3", Quat: "Quat", Color: "Color"}


class Module:
    """Authors' names are claimed from `names` first, and imports make way for them."""

    def __init__(self) -> None:
        self.names = Names(["self", "super"])
        self._imports: dict[tuple[str, str], str] = {}
        self._constants: dict[object, str] = {}
        self._definitions = Code()
        self._functions: dict[object, tuple[str, Code]] = {}

    def use(self, module: str, name: str = "", alias: str = "") -> str:
        """Imports a name, or with none a module. `alias` is for when the name is taken."""
        if (module, name) not in self._imports:
            wanted = name or module
            is_taken = wanted in self.names
            self._imports[module, name] = self.names.fresh(
                (alias or f"{wanted}_") if is_taken else wanted
            )
        return self._imports[module, name]

    def keep_imports(self, used: Collection[str]) -> None:
        """Drops the imports whose names aren't among some."""
        self._imports = {key: name for key, name in self._imports.items() if name in used}

    def for_stub(self) -> "Module":
        """Another module with the same names and imports, and no constants."""
        stub = Module()
        stub.names, stub._imports = copy.deepcopy(self.names), dict(self._imports)
        return stub

    def refer(self, thing: Any, alias: str = "") -> str:
        """How the module names a class or a function."""
        if thing in _VALUE_CLASSES:
            return self.use(RUNTIME, _VALUE_CLASSES[thing])
        if spell := getattr(thing, "_spell", None):  # a test's stand-in, which is defined here
            return spell(self)
        if thing.__module__ == "math":
            return f"{self.use('math')}.{thing.__name__}"
        outer, dot, inner = thing.__qualname__.partition(".")
        for public in ("wirework.nodes", RUNTIME, f"{RUNTIME}.render", f"{RUNTIME}.ui"):
            package = sys.modules.get(public)
            if package and outer in package.__all__ and getattr(package, outer) is thing:
                return self.use(public, outer, alias)
        if "<locals>" in inner:
            raise Problem(f"{thing.__name__} must be defined at the top of its module.")
        return self.use(thing.__module__, outer, alias) + dot + inner

    def annotation(self, port_type: PortType) -> str:
        """A type, as Python spells it."""
        match port_type:
            case ListOf(item):
                return f"{self.refer(list)}[{self.annotation(item)}]"
            case Maybe(item):
                return f"{self.annotation(item)} | None"
            case Choice(values):
                return f"{self.use('typing', 'Literal')}[{', '.join(map(quoted, values))}]"
            case Generic():
                return self.use("typing", "Any")
        if port_type == SIGNAL:
            return self.use(f"{RUNTIME}.audio.mixing", "Samples")
        return self.refer(port_type.python)

    def value(self, value: Any) -> str:
        """Python that builds a value."""
        if spell := getattr(type(value), "_spell", None):  # code, such as a formula for heights
            return spell(value, self)
        if isinstance(value, enum.Enum):
            is_word = value.name == identifier(value.name)
            member = f".{value.name}" if is_word else f"[{quoted(value.name)}]"
            return self.refer(type(value)) + member
        if isinstance(value, str):
            return quoted(value)
        if isinstance(value, float):
            if math.isfinite(value):
                return repr(value).replace("e+", "e")
            return f"{'-' * (value < 0)}{self.use('math')}.{abs(value)}"
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.value, value))}]"
        if type(value) in _VALUE_CLASSES:
            parts = [getattr(value, axis) for axis in "wxyz"] if type(value) is Quat else value
            numbers = (self.value(shortest_float32(part)) for part in parts)
            return f"{self.refer(type(value))}({', '.join(numbers)})"
        if dataclasses.is_dataclass(value):
            fields = [
                each.name
                for each in dataclasses.fields(value)
                if each.init and repr(getattr(value, each.name)) != repr(each.default)
            ]
            arguments = (f"{name}={self.value(getattr(value, name))}" for name in fields)
            return f"{self.refer(type(value))}({', '.join(arguments)})"
        if type(value) in (bool, int, type(None)):
            return repr(value)
        raise Problem(f"a {type(value).__name__} can't be written. Use {', '.join(BUILT_IN)}.")

    def constant(self, key: object, name: str, text: str, node: str | None, doc: str = "") -> str:
        """Defines a value once, at the top of the module."""
        if key not in self._constants:
            self._constants[key] = self.names.fresh(identifier(name.upper()))
            self._definitions.comment(doc)
            self._definitions.add(f"{self._constants[key]} = {text}", node)
        return self._constants[key]

    def function(self, name: str, parameters: Iterable[str], result: str, node: str) -> str:
        """Defines a function of one expression once, at the top of the module."""
        if (key := (name, result)) not in self._functions:
            name, code = self.names.fresh(identifier(name)), Code()
            anything = self.use("typing", "Any")
            typed = ", ".join(f"{each}: {anything}" for each in parameters)
            code.add(f"def {name}({typed}) -> {anything}:")
            lines = wrap(f"return {result}", 1)
            if len(lines) > 1:  # a formatter would break a sum inside its last call, illegibly
                lines[-1] += "  # fmt: skip"
            code.lines += [Line(0, each, node, False) for each in lines]
            self._functions[key] = name, code
        return self._functions[key][0]

    def passage(self, name: str, text: str, node: str | None, doc: str = "") -> str | None:
        """Defines text of several lines, such as a shader, as it was typed. None if it is short."""
        if "\n" not in text.strip() or len(text) < WIDTH // 2:
            return None
        if (key := ("passage", node, text)) not in self._constants:
            self._constants[key] = self.names.fresh(identifier(name.upper()))
            self._definitions.comment(doc)
            self._definitions.passage(self._constants[key], text, node)
        return self._constants[key]

    def text(self, doc: str, source: str, *blocks: Code) -> tuple[str, dict[int, str]]:
        """The module, and the node of each of its lines."""
        code = Code()
        origin = f"Generated from {source}.\n{GENERATED_MARK}"
        code.docstring(f"{doc}\n\n{origin}" if doc.strip() else origin)
        self._write_imports(code)
        if self._definitions.lines:
            code.blank()
            code.extend(self._definitions)
        for block in (*(each for _, each in self._functions.values()), *blocks):
            code.blank()
            if block.lines[0].text.startswith(("class ", "def ", "@")):
                code.blank()
            code.extend(block)
        lines: list[str] = []
        nodes: dict[int, str] = {}
        for depth, text, node, is_code in code.lines:
            for line in (
                wrap(text, depth) if is_code and text else [(INDENT * depth + text).rstrip()]
            ):
                lines.append(line)
                if node is not None:
                    nodes[len(lines)] = node
        return "\n".join(lines) + "\n", nodes

    def _write_imports(self, code: Code) -> None:
        groups: dict[tuple[int, str], list[tuple[Any, str]]] = {}
        plain: dict[str, list[str]] = {}
        for (module, name), local in sorted(self._imports.items(), key=lambda i: _rank(i[0][1])):
            if name == local:
                plain.setdefault(module, []).append(name)
                continue
            renamed = f" as {local}" if local != (name or module) else ""
            statement = f"from {module} import {name}" if name else f"import {module}"
            order = bool(name), _natural(module), _rank(name)
            groups.setdefault(_section(module), []).append((order, statement + renamed))
        plain.pop("builtins", None)
        for module, names in plain.items():
            order = True, _natural(module), _rank(names[0])
            statement = f"from {module} import {', '.join(names)}"
            groups.setdefault(_section(module), []).append((order, statement))
        for (place, _), statements in sorted(groups.items()):
            code.blank()
            if place == 2:  # linters disagree on whether a project or a pack is first party
                code.add("# isort: split")
            for _, statement in sorted(statements):
                code.add(statement)


def _section(module: str) -> tuple[int, str]:
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names:
        return 0, ""
    return {"wirework": 1, "": 3}.get(top, 2), top


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def _rank(name: str) -> tuple[int, list[str]]:
    """Constants, then classes, then functions."""
    return 0 if name.isupper() and len(name) > 1 else 1 if name[:1].isupper() else 2, _natural(name)
