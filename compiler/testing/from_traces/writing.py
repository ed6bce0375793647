"""Writes a script and its checks as a pytest file, in the order of time."""

import itertools
import keyword
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ....runtime import Color, Quat, Vec2, Vec3
from ...emit.code import INDENT, WIDTH, quoted
from ...emit.names import Names, identifier
from ...emit.wrapping import wrap
from .choosing import Check
from .script import Cue, Script

_TAKEN = (
    "wirework",
    "game",
    "tick",
    "float",
    "expect",
    "Harness",
    "Path",
    "HERE",
    "Vec2",
    "Vec3",
    "Quat",
    "Color",
)
_VECTORS = Vec2, Vec3, Quat, Color
_PAUSE = 1.0  # seconds with no line, after which a paragraph begins


def text_of(script: Script, checks: Sequence[Check], born: Mapping[str, int], rate: int) -> str:
    """`born` is the tick by which each checked graph is sure to be there."""
    writer = _Writer(script, born)
    body = [*writer.opening(), *writer.story(checks, rate)]
    seconds = f"{(script.end - script.start) / rate:.1f}"
    imports = ["from pathlib import Path", ""] * ("Path" in writer.used)
    imports.append("from wirework.compiler.testing import Harness, expect")
    if len(checks) and all("#" in each.graph and not script.is_alone for each in checks):
        imports[-1] = imports[-1].removesuffix(", expect")
    if vectors := sorted(writer.used - {"Path"}):
        imports.append(f"from wirework.runtime import {', '.join(vectors)}")
    lines = [
        f'"""A run of {seconds} seconds, saved as a test. There are {rate} ticks to a second."""',
        "",
        *imports,
        *["", "HERE = Path(__file__).parent"] * ("Path" in writer.used),
        "",
        "",
        *_call(f"def {identifier(script.test_file.stem)}", ["wirework: Harness"], ":", ""),
        *body,
    ]
    return "\n".join(lines) + "\n"


class _Writer:
    def __init__(self, script: Script, born: Mapping[str, int]) -> None:
        self.used: set[str] = set()  # the names that must be imported
        self._script, self._born, self._tick = script, born, script.start
        self._names, self._variables = Names(_TAKEN), dict[str, str]()
        self._top = "game"
        if script.is_alone:
            stem = Path(script.args[0]).name.partition(".")[0]
            self._top = self._names.fresh(identifier(stem).lower())

    def opening(self) -> Iterator[str]:
        script, top = self._script, self._top
        loader = "graph" if script.is_alone else "game"
        yield from _call(f"{top} = wirework.{loader}", self._arguments(script.args, script.kwargs))
        if script.stored:
            method = "restore" if script.is_alone else "load"
            yield from _call(f"{top}.{method}", [self._literal(script.stored)])

    def story(self, checks: Sequence[Check], rate: int) -> Iterator[str]:
        script = self._script
        graphs = [] if script.is_alone else sorted({each.graph for each in checks})
        items: list[tuple[int, int, Any]] = [(self._born[each], 0, each) for each in graphs]
        items += [(each.tick, 1, each) for each in script.cues]
        items += [(each.tick, 2, each) for each in checks]
        last = None  # the tick of the line before, once the set-up is over
        ordered = [each[2] for each in sorted(items, key=lambda each: each[:2])]
        for _, alike in itertools.groupby(ordered, _likeness):
            row = list(alike)
            for item in row:
                tick = self._born[item] if isinstance(item, str) else item.tick
                if tick > script.start or not (isinstance(item, str) or item[2] == "play_samples"):
                    yield from [""] * (last is None or tick - last >= _PAUSE * rate)
                    last = tick
                if len(row) > 2:
                    yield from self._loop(row)
                    last = self._tick
                    break
                if isinstance(item, Check):
                    yield from self._check(item)
                elif isinstance(item, Cue):
                    yield from self._cue(item)
                else:
                    yield from self._naming(tick, item, graphs)

    def _loop(self, taps: Sequence[Cue]) -> Iterator[str]:
        """The same tap, again and again."""
        self._tick = taps[-1].tick
        ticks = [str(each.tick) for each in taps]
        header = f"{INDENT}for tick in ({', '.join(ticks)}):"
        if len(header) > WIDTH:
            half = len(taps) // 2
            yield from (*self._loop(taps[:half]), *self._loop(taps[half:]))
            return
        yield header
        yield from _call("game.at(tick).input.tap", [quoted(*taps[0].args)], margin=2 * INDENT)

    def _at(self, tick: int) -> str:
        """The game, having run to a tick."""
        was, self._tick = self._tick, max(tick, self._tick)
        return f"{self._top}.at({tick})" if tick > was else self._top

    def _reach(self, tick: int) -> list[str]:
        return [INDENT + self._at(tick)] if tick > self._tick else []

    def _naming(self, tick: int, graph: str, graphs: Sequence[str]) -> Iterator[str]:
        if "#" in graph:
            return
        owner, _, node = graph.rpartition("/")
        has_more = sum(each.rpartition("/")[0] == owner for each in graphs) > 1
        word = owner.rpartition("/")[2] + f"_{node}" * has_more
        variable = self._variables[graph] = self._names.fresh(identifier(word).lower())
        yield from _call(f"{variable} = {self._at(tick)}.graph", [quoted(graph)])

    def _graph(self, cue: Cue) -> Iterator[str]:
        """Any lines that it takes to have a name for a cue's graph."""
        yield from self._reach(cue.tick)
        if cue.graph not in self._variables:
            yield from self._naming(cue.tick, cue.graph, [cue.graph, *self._variables])

    def _cue(self, cue: Cue) -> Iterator[str]:
        arguments = self._arguments(cue.args, cue.kwargs)
        if cue.verb in ("tell", "set"):
            yield from () if self._script.is_alone else self._graph(cue)
            owner = self._at(cue.tick) if self._script.is_alone else self._variables[cue.graph]
            if cue.verb == "tell":
                yield from _call(f"{owner}.send", [quoted(cue.name), *arguments])
            else:
                yield from _assignment(f"{owner}[{quoted(cue.name)}]", arguments[0])
        elif cue.verb == "share":
            yield from _assignment(
                f"{self._at(cue.tick)}.variables[{quoted(cue.name)}]", *arguments
            )
        elif cue.verb == "teleport":
            yield from self._reach(cue.tick)
            thing, place = f"game.object({quoted(cue.name)})", self._literal(Vec3(cue.args[0]))
            yield from _call("game.world.teleport", [thing, place])
        else:
            part = ".input" if cue.verb == "input" else ""
            yield from _call(f"{self._at(cue.tick)}{part}.{cue.name}", arguments)

    def _check(self, check: Check) -> Iterator[str]:
        terms = [] if check.since is None else [f"ticks=({check.since}, {check.tick})"]
        terms += [f"tolerance={check.tolerance}"] if check.tolerance else []
        yield from self._reach(check.tick) if check.since is None else ()
        self._tick = check.tick
        if "#" in check.graph and not self._script.is_alone:
            crowd, _, number = check.graph.rpartition("#")
            for state in check.names:
                head = f"assert game.crowds[{quoted(crowd)}].is_in"
                yield from _call(head, [quoted(state)], f"[{number}]")
            return
        subject = ", ".join([self._variables.get(check.graph, self._top), *terms])
        arguments = self._arguments(check.names, check.values)
        if check.method == "to_have" and arguments[-1].startswith("**"):
            arguments = [self._literal(check.values)]
        yield from _call(f"expect({subject}).{check.method}", arguments)

    def _arguments(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[str]:
        is_plain = all(
            n.isascii() and n.isidentifier() and not keyword.iskeyword(n) for n in kwargs
        )
        named = [f"{name}={self._literal(value)}" for name, value in kwargs.items()]
        return [*map(self._literal, args), *(named if is_plain else [f"**{self._literal(kwargs)}"])]

    def _literal(self, value: Any) -> str:
        if isinstance(value, str):
            return quoted(value)
        if isinstance(value, float):
            return _number(value)
        if isinstance(value, Path):
            self.used.add("Path")
            return f"HERE / {quoted(value.name)}"
        if type(value) in _VECTORS:
            self.used.add(name := ("Vec2", "Vec3", "Quat", "Color")[_VECTORS.index(type(value))])
            parts = [value.w, value.x, value.y, value.z] if name == "Quat" else value.to_list()
            return f"{name}({', '.join(_number(float(f'{each:.7g}')) for each in parts)})"
        if isinstance(value, Mapping):
            pairs = (f"{self._literal(key)}: {self._literal(each)}" for key, each in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, list | tuple):
            items = ", ".join(map(self._literal, value))
            return f"({items})" if isinstance(value, tuple) and len(value) > 1 else f"[{items}]"
        return repr(value)


def _likeness(item: Cue | Check | str) -> object:
    is_tap = isinstance(item, Cue) and (item.verb, item.name) == ("input", "tap")
    return item[3] if is_tap else object()


def _number(value: float) -> str:
    return repr(value).replace("e+", "e") if math.isfinite(value) else f'float("{value}")'


def _call(head: str, arguments: Sequence[str], tail: str = "", margin: str = INDENT) -> list[str]:
    """Broken over lines as a formatter would."""
    joined, inner = ", ".join(arguments), margin + INDENT
    if len(line := f"{margin}{head}({joined}){tail}") <= WIDTH or not arguments:
        return [line]
    is_one_line = len(inner + joined) <= WIDTH and not head.startswith("def ")
    middle = [inner + joined] if is_one_line else [f"{inner}{each}," for each in arguments]
    return [f"{margin}{head}(", *middle, f"{margin}){tail}"]


def _assignment(target: str, value: str) -> list[str]:
    line = f"{INDENT}{target} = {value}"
    if len(line) > WIDTH and len(inner := 2 * INDENT + value) <= WIDTH and value[0] not in "[{":
        return [f"{INDENT}{target} = (", inner, f"{INDENT})"]
    return wrap(f"{target} = {value}", 1)
