"""Finds the syntax of functions, and runs a graph's module to see what its class holds."""

import ast
import builtins
import contextlib
import functools
import tokenize
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from ....runtime.graph import Graph
from ...units import Unit
from .values import Unsupported

# The kinds whose Python is translated. The other called kinds bring a kernel of their own.
TRANSLATED = ("function", "rules", "statechart")


@dataclass
class Source:
    """One parsed file. `unit` is the graph, if it is a generated module."""

    name: str
    tree: ast.Module
    comments: dict[int, str]  # those that have a line to themselves
    unit: Unit | None = None

    def __post_init__(self) -> None:
        found = (each for each in _definitions(self.tree) if isinstance(each, ast.FunctionDef))
        self.functions = {
            (min(line.lineno for line in (each, *each.decorator_list)), each.name): each
            for each in found
        }

    def comments_before(self, line: int) -> list[str]:
        """The run of comments just above a line."""
        first = line
        while first - 1 in self.comments:
            first -= 1
        return [self.comments[each] for each in range(first, line)]


def _definitions(owner: ast.Module | ast.ClassDef) -> Iterator[ast.stmt]:
    for each in owner.body:
        yield from _definitions(each) if isinstance(each, ast.ClassDef) else [each]


def is_own(thing: Any) -> bool:
    """Whether it is part of the compiler, as the code that drives a statechart is."""
    return getattr(thing, "__module__", "").startswith(__name__.partition(".crowds")[0])


def is_edited(function: FunctionType) -> bool:
    """Whether its file no longer has the code that is running."""
    text = _text_of(function.__code__.co_filename)
    return bool(text) and function.__code__ not in _codes_in(text)


def rebound_in(module: ModuleType) -> frozenset[str]:
    """The names in its `global` statements."""
    return _globals_in(_text_of(getattr(module, "__file__", None) or ""))


def _text_of(path: str) -> str:
    with contextlib.suppress(OSError, SyntaxError, UnicodeError), tokenize.open(path) as file:
        return file.read()
    return ""


@functools.lru_cache(maxsize=64)
def _codes_in(text: str) -> list[CodeType]:
    try:
        found = [compile(text, "", "exec", dont_inherit=True)]
    except SyntaxError:
        return []
    for code in found:
        found += [each for each in code.co_consts if isinstance(each, CodeType)]
    return found


@functools.lru_cache(maxsize=64)
def _globals_in(text: str) -> frozenset[str]:
    trees = ast.walk(ast.parse(text)) if _codes_in(text) else ()
    return frozenset(name for each in trees if isinstance(each, ast.Global) for name in each.names)


def _parsed(name: str, text: str, unit: Unit | None = None) -> Source:
    lines = enumerate((each.lstrip() for each in text.split("\n")), 1)
    comments = {number: line.lstrip("# ") for number, line in lines if line.startswith("#")}
    return Source(name, ast.parse(text), comments, unit)


# Nothing changes the syntax of a file that isn't generated.
_parsed_once = functools.lru_cache(maxsize=64)(_parsed)


class Sources:
    """`rewrite` may change a generated module's syntax, before any of it is translated."""

    def __init__(self, rewrite: Callable[[Unit, ast.Module], object]) -> None:
        self._rewrite = rewrite
        self._files: dict[str, Source] = {}
        self._classes: dict[Unit, type[Graph]] = {}
        self.units: dict[type, Unit] = {}
        self.texts: set[str] = set()  # all that the generated modules mention

    def of(self, function: FunctionType) -> tuple[Source, ast.FunctionDef]:
        """A function's file and its definition. Raises `Unsupported`."""
        code = function.__code__
        try:
            if code.co_filename not in self._files:
                name, text = Path(code.co_filename).name, _text_of(code.co_filename)
                self._files[code.co_filename] = _parsed_once(name, text)
            source = self._files[code.co_filename]
            return source, source.functions[code.co_firstlineno, code.co_name]
        except (SyntaxError, KeyError):
            raise Unsupported(f"the source of `{function.__name__}` can't be read") from None

    def class_of(self, unit: Unit) -> type[Graph]:
        """A graph's class, or a stand-in for one that is not translated."""
        if unit not in self._classes:
            self._classes[unit] = found = self._run(unit)
            self.units[found] = unit
        return self._classes[unit]

    def _run(self, unit: Unit) -> type[Graph]:
        if unit.kind not in TRANSLATED:
            # A chart that runs it makes a dormant one, before it is found to be untranslatable.
            return type(unit.class_name, (Graph,), {"_dormant": classmethod(type.__call__)})
        inner = {each.module: each for each in unit.subgraphs.values()}

        def importing(name: str, scope: Any, own: Any, names: Any, level: int) -> Any:
            if not level:
                return builtins.__import__(name, scope, own, names)
            return SimpleNamespace(**{inner[name].class_name: self.class_of(inner[name])})

        file = f"<{unit.module}>"
        source = self._files[file] = _parsed(f"{unit.module}.py", unit.code, unit)
        name = f".{unit.module}"  # as the crowd's module imports what this one defines
        scope = {"__name__": name, "__builtins__": vars(builtins) | {"__import__": importing}}
        exec(compile(source.tree, file, "exec"), scope)  # noqa: S102
        constants = (each for each in ast.walk(source.tree) if isinstance(each, ast.Constant))
        self.texts |= {each.value for each in constants if isinstance(each.value, str)}
        self._rewrite(unit, source.tree)
        return scope[unit.class_name]  # pyright: ignore[reportReturnType]
