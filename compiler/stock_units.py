"""Compiles each stock render graph once in a process, however many projects draw with it."""

from collections.abc import Callable

from ..graphs import GraphFile
from ..nodes.catalog import Catalog, built_in
from .places import STOCK
from .report import Problem
from .units import Files, Unit

_MOST_KNOWN = 200

_known: dict[tuple[object, ...], Unit] = {}


def compiled_once(
    graph: GraphFile,
    unit: Unit,
    files: Files,
    catalog: Catalog,
    debug: bool,
    compile_into: Callable[[GraphFile, Unit], None],
) -> Unit:
    """The unit that is given, compiled, or an earlier one that is all that it would be."""
    is_stock = graph.kind == "render" and unit.path.is_relative_to(STOCK)
    if not is_stock or files.stubs.get(unit.source) or _hides_built_ins(catalog):
        compile_into(graph, unit)
        return unit
    key = unit.path, graph.toml.text, unit.source, unit.module, debug
    if (known := _known.get(key)) and _has_same_subgraphs(known, files):
        return known
    compile_into(graph, unit)
    if unit.code and not (unit.diagnostics or unit.assets or unit.prefabs or unit.levels):
        if len(_known) >= _MOST_KNOWN:
            _known.clear()
        _known[key] = unit
    return unit


def _hides_built_ins(catalog: Catalog) -> bool:
    own = built_in()
    pairs = (own.types, catalog.types), (own.port_types, catalog.port_types)
    return any(found.get(name) is not each for ours, found in pairs for name, each in ours.items())


def _has_same_subgraphs(unit: Unit, files: Files) -> bool:
    """Asking for them also has the workspace note their files, as compiling would."""
    try:
        return all(files.subgraph(u.source, unit.path) is u for u in unit.subgraphs.values())
    except Problem:
        return False
