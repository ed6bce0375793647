"""All that one crowd module is made of: constants, texts, classes of rows and functions."""

import ast
import enum
import functools
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from ....runtime.actor import NEVER
from ....runtime.crowds import rows
from ....runtime.crowds.callbacks import InPython
from ....runtime.crowds.fingerprints import is_source
from ....runtime.crowds.lists import Span
from ....runtime.crowds.rows import Row
from ....runtime.crowds.versions import is_library
from ....runtime.maths import Color, Quat, Vec2, Vec3
from ...emit.code import Code
from ...emit.names import identifier
from ...units import Unit
from ..module import CROWDS, CrowdModule
from .printing import spelled
from .sources import Sources, is_edited, is_own, rebound_in
from .values import (
    NONE,
    NUMBERS,
    Array,
    Field,
    Kind,
    Listed,
    Many,
    Maybe,
    Record,
    Static,
    Table,
    Unrolled,
    Unsupported,
    Value,
    dotted,
    is_held,
    many,
    name,
    static,
)

if TYPE_CHECKING:
    from .calls import Function
    from .instances import Scope

MAX_ITEMS = 256  # numba takes time with the square of a tuple's length
TEMPORARY = "_values"
_WORD = re.compile(r"\w+")

_SAVED_AS = {
    "node": "nodes.{}:",
    "dice": "draws.{}",
    "due": "running.{}",
    "awaits": "awaited.{}",
    "timer": "timers.{}",
    "state": "regions.{}",
    "recalls": "history.{}",
}


class Program:
    """Whatever no kernel turns out to use is left out of the module."""

    def __init__(
        self,
        crowd: CrowdModule,
        shared: type[Row],
        agent: type[Row],
        rewrite: Callable[[Unit, ast.Module], object],
    ) -> None:
        self.crowd_module, self.module = crowd, crowd.module
        self.sources = Sources(rewrite)
        for each in (bool, float, int, len, range, tuple, Vec2, Vec3, Color, Quat):
            self.module.refer(each)
        self.module.names.fresh(TEMPORARY)
        self._locals: dict[Any, str] = {}
        self._local_names: set[str] = set()
        self._constants: dict[tuple[str, str], str] = {}
        self._texts: dict[tuple[type, Any], str] = {}  # the name of each one's number
        self._kept_texts: dict[tuple[type, Any], None] = {(str, ""): None}
        self._blocks: dict[str, Code] = {}
        self.records: list[Record] = []
        self.agent = Value(self.record("Agent", agent), name(self.local(("own", "agent"))))
        self.crowd = Value(self.record("Shared", shared), name(self.local(("own", "crowd"))))
        self.functions: dict[Any, Function] = {}
        self.open: list[Any] = []  # the functions that are being translated
        self.scope: Scope | None = None  # the node whose code that is
        self.scope_uses = 0  # goes up whenever code comes to depend on which node it is for
        self.remembered: dict[str, Sequence[str]] = {}  # the names in a subgraph's array, by path
        self.dice: dict[str, str] = {}  # the field for each node that draws numbers
        self.memories: dict[Any, Record] = {}  # by the annotation of a node's instance
        self.hooks: dict[Any, Any] = {}  # what a kind makes of the calls of some functions
        self.stand_ins: dict[int, Value] = {}  # what some globals stand for, by their ids
        self.attributes: dict[Kind, Any] = {}  # what gives those of a kind of its own
        self.in_python: list[tuple[str, str]] = []  # the field and the function of each callback
        self.lists: dict[str, tuple[str, str]] = {}  # each list input's tables: spans and items
        self.sites: dict[str, int] = {}  # the number of each trace call, by its row
        self.is_traced = False
        self.graph_body: Any = None  # the class of `Body` for the methods of a graph

    def local(self, key: str | tuple[str, ...]) -> str:
        """The name of a variable, which hides nothing of the module's."""
        if key not in self._locals:
            words = key if isinstance(key, str) else "_".join(key).removeprefix("own_")
            self._locals[key] = self.module.names.fresh(identifier(words))
            self._local_names.add(self._locals[key])
        return self._locals[key]

    def is_local(self, word: str) -> bool:
        """Whether it is the name of a variable."""
        return word in self._local_names

    def label(self, scope: "Scope") -> str:
        """What the source map calls a node, which may be one of a subgraph."""
        if len(scope.chain) > 1:
            self.crowd_module.unit.origins[scope.path] = scope.chain
        return scope.path

    def depend_on(self, thing: Any) -> None:
        """Notes that a function or a class has gone into this module. Raises `Unsupported`."""
        module = sys.modules.get(getattr(thing, "__module__", None) or "")
        if module is None or is_own(thing):
            return
        self._copy(module, getattr(thing, "__qualname__", "").partition(".")[0])
        if isinstance(thing, FunctionType) and not is_library(module) and is_edited(thing):
            self.crowd_module.edited.add(module)
            raise Unsupported(f"the file of `{thing.__name__}` has changed since it was imported")

    def depend_on_global(self, module: ModuleType | None, key: str) -> None:
        """Notes that a global is taken for a constant. Raises `Unsupported` if it is none."""
        if module and is_source(module) and not is_library(module):
            if key in rebound_in(module):
                raise Unsupported(f"it reads `{key}`, a global that a function assigns")
            self._copy(module, key)

    def _copy(self, module: ModuleType, key: str) -> None:
        if is_source(module):
            names = self.crowd_module.copied.setdefault(module, set())
            names |= {key} if key in vars(module) and not is_library(module) else set()

    def record(self, title: str, base: type[Row] = Row, python: type | None = None) -> Record:
        """A new class of rows."""
        self.records.append(Record(self.module.names.fresh(title), base, python))
        return self.records[-1]

    def field(self, owner: Value, key: Any, title: str, kind: Kind, first: Any = None) -> Value:
        """A field of a row, which is declared on first use. `first` is what it starts as."""
        is_zero = first is None or (not isinstance(kind, Maybe) and _is_zero(first))
        named = "never" if kind is int and first == NEVER else ""
        is_given = is_zero or key in owner.kind.fields
        default = "" if is_given else self.text(self.constant(first, named))
        return self.read(owner, owner.kind.declare(key, title, kind, default))

    def read(self, owner: Value, field: Field) -> Value:
        """`owner.field`."""
        return Value(field.kind, dotted(owner.tree, field.name), effects=owner.effects)

    def keep_text(self, text: Any) -> None:
        """Gives a text or an enum's member a number, even if no code mentions it."""
        self._kept_texts[type(text), text] = None

    def is_text(self, word: str) -> bool:
        """Whether it is the name of a text."""
        return word in self._texts.values()

    def constant(self, value: Any, title: str = "") -> Value:
        """A value that is known. With a title it gets a name in the module."""
        if isinstance(value, enum.Enum) or type(value) is str:
            word = value.name if isinstance(value, enum.Enum) else value[:30]
            word = {"": "no text", "*": "everyone", ".": "own object"}.get(word, word)
            if (key := (type(value), value)) not in self._texts:
                self._texts[key] = self._fresh(word)
            return Value(type(value), name(self._texts[key]), value)
        if isinstance(value, Unrolled):
            return static(value)
        if isinstance(value, list | tuple) and len(value) <= MAX_ITEMS:
            is_list, names = isinstance(value, list), getattr(value, "_fields", None)
            if is_list and {type(each) for each in value} == {int, float}:
                value = [float(each) for each in value]
            whole = many(map(self.constant, value), names, is_list)
            if not (title and value and is_held(whole.kind)):
                return Value(whole.kind, whole.tree, value, whole.parts)
            return Value(whole.kind, self._named(title, self.text(whole)), value, whole.parts)
        is_plain = value is None or type(value) in NUMBERS or type(value) in rows.WIDTHS
        if not is_plain or (type(value) is int and not -(2**63) < value < 2**63):
            return static(value)
        text = self.module.value(value)
        if (
            not title
            and not text.startswith("-")
            and not text.endswith(")")
            and "math." not in text
        ):
            return Value(type(value), name(text), value)
        is_named = title and value is not None and type(value) is not bool
        tree = self._named(title, text) if is_named else ast.parse(text, mode="eval").body
        return Value(type(value), tree, value)

    def _named(self, title: str, text: str) -> ast.expr:
        if (key := (title.upper(), text)) not in self._constants:
            self._constants[key] = self._fresh(title)
        return name(self._constants[key])

    def _fresh(self, title: str) -> str:
        wanted = identifier(title.upper())
        return self.module.names.fresh(f"{wanted}_" if wanted in ("I", "O") else wanted)

    @staticmethod
    def text(value: Value) -> str:
        """A value's code."""
        return spelled(value.tree)

    def runtime(self, thing: Any) -> str:
        """Imports a function or a class."""
        if thing.__module__.startswith(CROWDS):
            return self.module.use(thing.__module__, thing.__name__)
        return self.module.refer(thing)

    def annotation(self, kind: Kind) -> str:
        """A kind, as the runtime reads it."""
        assert kind is not Static
        for member in kind if isinstance(kind, enum.EnumType) else ():
            self.keep_text(member)  # a snapshot may hold any of them
        use = functools.partial(self.module.use, f"{CROWDS}.rows")
        match kind:
            case Maybe(item):
                return f"{self.annotation(item)} | None"
            case Many(items):
                return f"tuple[{', '.join(map(self.annotation, items)) or '()'}]"
            case Table(item):
                return f"{use('Rows')}[{self.annotation(item)}]"
            case Listed():
                return self.runtime(Span)
            case Record():
                return kind.title or self.runtime(kind.base)
            case Array(annotation):
                return annotation or self.module.use("typing", "Any")
        if kind in NUMBERS or kind in rows.WIDTHS:
            return self.module.refer(kind)
        return "None" if kind is NONE else use("Text")

    def define(self, title: str, code: Code) -> None:
        """Adds a function."""
        self._blocks[title] = code

    def finish(self, base: str, tables: Callable[[set[str]], Code], root: str, *kept: str) -> None:
        """Writes the module. `tables` gives the class's body, from the words that kernels have."""
        words = self._reached({root, "agents", "variables", *kept, *dict(self.in_python)})
        members = Code()
        constant = self.module.use("typing", "ClassVar")
        members.add(f"SHARED = {self.crowd.kind.title}")
        members.add(f"KERNEL = {root}")
        dice = {node: field for node, field in sorted(self.dice.items()) if field in words}
        if dice:
            pairs = (f"{self.module.value(a)}: {self.module.value(b)}" for a, b in dice.items())
            members.add(f"DICE: {constant} = {{{', '.join(pairs)}}}")
        members.extend(tables(words))
        if names := self._saved_names(words):
            members.add(f"SAVED_AS: {constant} = {{{', '.join(names)}}}")
        if self.in_python:
            row, quote = self.runtime(InPython), self.module.value
            calls = (f"{row}({quote(field)}, {function})" for field, function in self.in_python)
            members.add(f"IN_PYTHON: {constant} = [{', '.join(calls)}]")
        words = self._reached(words | _words(members))
        classes = self._classes(self.crowd.kind, words, {})
        words = words.union(*map(_words, classes))
        constants = Code()
        for (_, text), title in reversed(self._constants.items()):
            words |= set(_WORD.findall(text)) if title in words else set()
        texts = self._kept_texts | {key: None for key, n in self._texts.items() if n in words}
        for code, key in enumerate(texts):
            if self._texts.get(key) in words:
                constants.add(f"{self._texts[key]} = {code}")
        for (_, text), title in self._constants.items():
            if title in words:
                constants.add(f"{title} = {text}")
        if len(texts) > 1:
            members.comment("A kernel holds a text as its place in this list.")
            spelling = ", ".join(self.module.value(text) for _, text in texts)
            members.add(f"TEXTS: {constant} = [{spelling}]")
        functions = [code for title, code in self._blocks.items() if title in words]
        self.module.keep_imports(words | _words(members) | {base})
        self.crowd_module.finish(base, members, constants, *classes, *functions)

    def _saved_names(self, words: set[str]) -> list[str]:
        """Snapshots know a field by the author's names, since its own may change with any edit."""
        pairs, quote = [], self.module.value
        for key, each in self.agent.kind.fields.items():
            if isinstance(key, tuple) and each.name in words:
                name = quote(_SAVED_AS[key[0]].format(key[1]))
                if key[0] == "node" and (parts := self.remembered.get(key[1])):
                    name = f"[{', '.join(quote(f'nodes.{key[1]}/{part}:') for part in parts)}]"
                pairs.append(f"{quote(each.name)}: {name}")
        return pairs

    def _reached(self, words: set[str]) -> set[str]:
        pending = list(words)
        while pending:
            if (word := pending.pop()) in self._blocks:
                pending += (new := _words(self._blocks[word]) - words)
                words |= new
        return words

    def _classes(self, record: Record, words: set[str], found: dict[Record, Code]) -> list[Code]:
        """A class of rows, after those that it holds."""
        if record.title and record not in found:
            own = [each for key, each in record.fields.items() if key not in record.base.FIELDS]
            own = [each for each in own if record.is_whole or each.name in words]
            for each in own:
                inner = each.kind.item if isinstance(each.kind, Table) else each.kind
                if isinstance(inner, Record):
                    self._classes(inner, words, found)
            code = found[record] = Code()
            with code.block(f"class {record.title}({self.runtime(record.base)})"):
                for each in own:
                    default = f" = {each.default}" if each.default else ""
                    code.add(f"{each.name}: {self.annotation(each.kind)}{default}")
                if not own:
                    code.add("pass")
        return list(found.values())


def _is_zero(value: Any) -> bool:
    if isinstance(value, enum.Enum):
        return False
    parts: Iterable[Any] = value.to_list() if type(value) in rows.WIDTHS else [value]
    return all(repr(each) in ("0", "0.0", "False", "''") for each in parts)


_STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")


def _words(code: Code) -> set[str]:
    lines = (_STRING.sub("", line.text) for line in code.lines if line.is_code)
    return {word for line in lines for word in _WORD.findall(line)}
