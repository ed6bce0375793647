"""Finds a graph's crowd class, and makes sure that both came from the same sources."""

import dataclasses
import enum
import importlib
import sys
import zlib
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from ..errors import WireworkError
from ..graph import Graph, checksum_of
from ..packages import SHIPPED
from .rows import WIDTHS


def module_name(graph_module: str) -> str:
    """What a graph's crowd module is called. No graph's own begins with an underscore."""
    package, dot, name = graph_module.rpartition(".")
    return f"{package}{dot}_{name}_crowd"


def is_library(module: ModuleType) -> bool:
    """Whether it is Wirework's own. The examples are projects like any other."""
    return module.__name__.startswith("wirework.") and ".examples." not in module.__name__


def version_of(module: ModuleType, names: Iterable[str] = ()) -> str:
    """Stands for a module's text, and for some of its globals, which may come from anywhere."""
    names = filter(str.isupper, vars(module)) if is_library(module) else names
    return f"{zlib.crc32(ascii(_values_of(module, names)).encode(), checksum_of(module)):08x}"


def _values_of(module: ModuleType, names: Iterable[str]) -> str:
    return exact_text({name: vars(module).get(name) for name in sorted(names)})


def exact_text(value: Any, outer: tuple[int, ...] = ()) -> str:
    """All that a kernel can read of a constant. `repr` has addresses, and rounds vectors."""
    if isinstance(value, bool | int | float | str | None):
        return repr(value)
    if id(value) in outer:
        return "..."
    inner = (*outer, id(value))
    parts = [exact_text(each, inner) for each in _parts(value)]
    title = value.__name__ if isinstance(value, type | ModuleType | FunctionType) else ""
    ordered = sorted(parts) if isinstance(value, set | frozenset) else parts
    return f"{title or type(value).__name__}({', '.join(ordered)})"


def _parts(value: Any) -> Iterable[Any]:
    if isinstance(value, list | tuple | set | frozenset) or type(value) in WIDTHS:
        return value
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, range):
        return value.start, value.stop, value.step
    if isinstance(value, enum.Enum):
        return value.name, value.value
    if isinstance(value, enum.EnumType):
        return [*value]
    if isinstance(value, FunctionType):
        return value.__defaults__, value.__kwdefaults__
    if isinstance(value, type):
        members = {name: each for cls in value.__mro__[::-1] for name, each in vars(cls).items()}
        return [
            (name, each)
            for name, each in sorted(members.items())
            if (name == "__call__" or not name.startswith("__")) and _is_setting(each)
        ]
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    return [getattr(value, each.name, None) for each in fields]


def _is_setting(member: Any) -> bool:
    """Not the machinery of a class, which differs from one version of Python to the next."""
    if isinstance(member, FunctionType):
        return member.__module__.partition(".")[0] not in sys.stdlib_module_names
    return not hasattr(member, "__get__")


def crowd_class(graph: type[Graph]) -> Any:
    """The generated class, or None if there is none of this graph's version."""
    graph = next((each for each in graph.__mro__ if "SOURCE" in vars(each)), graph)
    if graph._crowd_class:
        found, read = graph._crowd_class
        if all(_values_of(module, names) == values for module, names, values in read):
            return found
    found = _written(graph, afresh=False)
    if found and graph._prepare_crowd and not _has_same_python(found):
        found = _written(graph, afresh=True)  # for a change that no stamp records
    if not (found and _has_same_graphs(found, graph) and _has_same_python(found)):
        return None
    # These modules are the class's for good, even if the project is imported again.
    modules = ((_imported(source), names) for source, names in found.GLOBALS.items())
    graph._crowd_class = found, [(*each, _values_of(*each)) for each in modules]
    return found


def _written(graph: type[Graph], afresh: bool) -> Any:
    is_current = getattr(sys.modules.get(graph.__module__), graph.__name__, None) is graph
    if not (graph._prepare_crowd(afresh) if graph._prepare_crowd else is_current):
        return None
    name = module_name(graph.__module__)
    importlib.invalidate_caches()
    try:
        return getattr(importlib.import_module(name), f"{graph.__name__}Crowd", None)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise WireworkError(
            f"{graph.SOURCE} has no crowd module. `wirework compile` writes one for each function, "
            "fuzzy, network, rules and statechart graph"
        ) from None


def _has_same_graphs(crowd: Any, graph: type[Graph]) -> bool:
    sums = {each.__module__.rpartition(".")[2]: f"{each._checksum:08x}" for each in _family(graph)}
    return all(crowd.SOURCES.get(f".{name}", version) == version for name, version in sums.items())


def _has_same_python(crowd: Any) -> bool:
    if crowd.__module__.partition(".")[0] in SHIPPED:
        return True  # it keeps the nodes that it was packed with, or a later release would slow it
    return all(
        crowd.SOURCES[each] == version_of(_imported(each), crowd.GLOBALS.get(each, ()))
        for each in crowd.SOURCES
        if not each.startswith(".")
    )


def _imported(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError:
        return sys  # which is no module's version


def _family(graph: type[Graph]) -> Iterator[type[Graph]]:
    found = [graph]
    for each in found:
        yield each
        found += [inner for inner in each._subgraphs if inner not in found]
