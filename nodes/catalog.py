"""Finds node types and port types: built in, in installed packs, and in a project's `nodes/`.

A later source hides an earlier one, so a new built-in never breaks a project that had its name.
"""

import dataclasses
import enum
import functools
import importlib
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from ..runtime import render
from ..runtime.collecting import uncollected
from .decorators import Declaration
from .node_types import RESERVED_KEYS, RESULT, NodeType, declaration_of, node_type_of
from .port_types import BUILT_IN, DefinitionError, ListOf, Maybe, Plain, PortType, core, type_of
from .ports import Port, fields_of
from .shaders import TEXTURE


@dataclass(frozen=True)
class Defect:
    """A fault in the Python that defines node types."""

    path: Path
    line: int
    message: str


@dataclass(frozen=True)
class Make:
    """The definition of the node that builds a dataclass from its fields."""

    record: Plain


@dataclass(frozen=True)
class Split:
    """The definition of the node that takes a dataclass apart."""

    record: Plain


@dataclass
class Catalog:
    """The types that a graph can use."""

    types: dict[str, NodeType] = field(default_factory=dict)
    former_names: dict[str, str] = field(default_factory=dict)
    port_types: dict[str, Plain] = field(default_factory=lambda: BUILT_IN | {TEXTURE.name: TEXTURE})
    defects: list[Defect] = field(default_factory=list)

    def find(self, name: str) -> NodeType | None:
        """The type with this name, now or formerly."""
        return self.types.get(name) or self.types.get(self.former_names.get(name, ""))

    def port_type(self, text: str) -> PortType | None:
        """The type that a graph file spells as `vec3`, `list[Stats]` or `float | None`."""
        text = text.replace(" ", "")
        if text.endswith("|None") or (text.startswith("list[") and text.endswith("]")):
            wrap, inner = (ListOf, text[5:-1]) if text.endswith("]") else (Maybe, text[:-5])
            item = self.port_type(inner) if len(text) < 200 else None
            return item and wrap(item)
        return self.port_types.get(text)

    def extended(self, module_names: Iterable[str]) -> "Catalog":
        """This catalog and the types of some modules, which it imports."""
        catalog = Catalog(
            dict(self.types), dict(self.former_names), dict(self.port_types), list(self.defects)
        )
        added: dict[str, object] = {}
        for name in module_names:
            try:
                module = importlib.import_module(name)
            except (Exception, SystemExit) as error:  # noqa: BLE001
                catalog.defects.append(_import_defect(name, error))
            else:
                catalog._scan(module, added)
        return catalog

    def _scan(self, module: ModuleType, added: dict[str, object]) -> None:
        for value in list(vars(module).values()):
            if not (inspect.isclass(value) or inspect.isfunction(value)):
                continue
            try:
                if declaration_of(value):
                    self._add(node_type_of(value), module, added)
                elif value.__module__ == module.__name__ and _is_value_class(value):
                    self._add_port_type(type_of(value), added)
            except (DefinitionError, NameError) as error:
                message = f"`{value.__name__}` can't be used: {error}."
                self.defects.append(Defect(*source_of(value), message))

    def _add(self, node_type: NodeType, module: ModuleType, added: dict[str, object]) -> None:
        definition = node_type.definition
        if definition.__module__.partition(".")[0] != module.__name__.partition(".")[0]:
            return  # only imported, from another source
        if (other := added.setdefault(node_type.name, definition)) is not definition:
            path, line = source_of(other)
            raise DefinitionError(f"{node_type.name!r} is already defined at {path.name}:{line}")
        self.types[node_type.name] = node_type
        self.former_names |= dict.fromkeys(node_type.declaration.former_names, node_type.name)
        for port in (*node_type.inputs.values(), *node_type.outputs.values()):
            self._add_port_type(core(port.type), added)

    def _add_port_type(self, found: PortType, added: dict[str, object]) -> None:
        if not isinstance(found, Plain) or self.port_types.get(found.name) == found:
            return
        if added.setdefault(f"type {found.name}", found) != found or found.name in BUILT_IN:
            raise DefinitionError(f"another port type is also named {found.name!r}")
        self.port_types[found.name] = found
        # An effect asks for any `ShadowMap`, though each port has one kind of it.
        for base in found.python.__bases__:
            if getattr(render, base.__name__, None) is base:
                self._add_port_type(type_of(base), added)
        if found.is_record:
            fields = fields_of(found.python)
            for node_type in _record_nodes(found, fields):
                self.types[node_type.name] = node_type
            for port in fields.values():
                self._add_port_type(core(port.type), added)


def _is_value_class(value: object) -> bool:
    """Whether it is a public enum, or a public dataclass whose every field can be a port."""
    if not isinstance(value, type) or value.__name__.startswith("_"):
        return False
    try:
        return issubclass(value, enum.Enum) or (
            dataclasses.is_dataclass(value) and bool(fields_of(value))
        )
    except (DefinitionError, NameError):  # a helper class, which no graph needs to know
        return False


def key_of_field(name: str) -> str:
    """The port that stands for a field. A reserved key gains an underscore."""
    return f"{name}_" if name in RESERVED_KEYS else name


def _record_nodes(record: Plain, fields: dict[str, Port]) -> Iterator[NodeType]:
    whole = {RESULT: Port(RESULT, record)}
    keys = {key_of_field(name): port for name, port in fields.items()}
    parts = {key: dataclasses.replace(port, name=key) for key, port in keys.items()}
    doc = f"Builds a {record} from its fields."
    yield NodeType(Declaration(f"{record}.make", inline=True), Make(record), doc, parts, whole)
    doc = f"The fields of a {record}."
    outputs = {name: Port(name, port.type, doc=port.doc) for name, port in fields.items()}
    yield NodeType(Declaration(f"{record}.split", inline=True), Split(record), doc, whole, outputs)


def source_of(definition: object) -> tuple[Path, int]:
    """The file and line of a function or class."""
    file = getattr(sys.modules.get(definition.__module__), "__file__", None) or "unknown"
    try:
        return Path(file), inspect.getsourcelines(definition)[1]  # pyright: ignore[reportArgumentType]
    except (OSError, TypeError):
        return Path(file), 1


def _import_defect(module: str, error: BaseException) -> Defect:
    message = f"{module} can't be imported: {type(error).__name__}: "
    if isinstance(error, SyntaxError) and error.filename:
        return Defect(Path(error.filename), error.lineno or 1, message + error.msg)
    top = module.partition(".")[0]
    own = [
        (Path(frame.f_code.co_filename), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == top
    ]
    return Defect(*(own[-1] if own else (Path(module), 1)), message + str(error))


def _modules_in(name: str) -> Iterator[str]:
    """A module, and every module below it if it is a package."""
    yield name
    # By now the catalog has tried to import it, and has reported it if that failed.
    for found in pkgutil.iter_modules(getattr(sys.modules.get(name), "__path__", ())):
        if not found.name.startswith("_"):
            yield from _modules_in(f"{name}.{found.name}")


@functools.cache
@uncollected()
def built_in() -> Catalog:
    """The standard library."""
    return Catalog().extended(_modules_in(f"{__package__}.library"))


def installed(packs: Iterable[str]) -> Catalog:
    """The standard library and some packs, by their module names."""
    return built_in().extended(module for pack in packs for module in _modules_in(pack))
