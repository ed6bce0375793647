"""One graph's crowd module, as a kind fills it in."""

import zlib
from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple

from ...graphs import GraphFile
from ..emit.code import Code, quoted
from ..emit.module import Module
from ..kinds import CALLED, a_graph
from ..report import Problem
from ..units import Files, Unit, with_subgraphs

CROWDS = "wirework.runtime.crowds"
KINDS = (*CALLED, "statechart")


class AgentKernel(NamedTuple):
    """The function of a crowd module that steps one agent, and the numbers that it starts with."""

    name: str
    memory: Sequence[float] = ()
    remembered: Sequence[str] = ()  # the node whose memory each of those is


class CrowdModule:
    """A kind writes into `module`, and calls `finish`."""

    def __init__(self, graph: Unit, files: Files) -> None:
        from ...runtime.crowds.versions import module_name  # on first use, as it brings numpy

        self.graph, self.files = graph, files
        self.unit = Unit(
            graph.path / "crowd",
            graph.source,
            module_name(graph.module),
            f"{graph.class_name}Crowd",
        )
        self.unit.subgraphs[graph.path] = graph
        self._warnings: dict[str, None] = {}
        self.start_again()

    @property
    def is_debug(self) -> bool:
        """Whether the graph's module has trace calls."""
        return getattr(self.files, "debug", False)

    def start_again(self) -> None:
        """Drops what has been written, but for the warnings."""
        self.module = Module()
        self.module.names.fresh(self.unit.class_name)
        # The modules whose Python has gone into this one, and which of their globals.
        self.copied: dict[ModuleType, set[str]] = {}
        self.edited: set[ModuleType] = set()  # since they were imported, so no version fits them
        self.unit.crowds, self.unit.origins = {}, {}

    def warn(self, node: str, reason: str, graph: Unit | None = None) -> None:
        """Says why a node, of this graph or of one inside it, makes the crowd slow."""
        graph = graph or self.graph
        file: GraphFile = self.files.graph(graph.path)
        location = ("nodes", node) if node in file.nodes else ("kind",)
        subject = f"node {node!r}: " if node in file.nodes else ""
        if (message := f"{graph.source}: {subject}{reason}") not in self._warnings:
            self._warnings[message] = None
            self.unit.diagnostics.append(file.toml.diagnostic(location, reason, "warning"))

    def fall_back(self) -> None:
        """Finishes with a crowd of single instances."""
        edited = self.edited
        self.start_again()
        self.edited = edited
        if self.graph.kind in CALLED:
            self.finish(self.module.use(f"{CROWDS}.calls", "SingleCalls"), Code())
        else:
            self.finish(self.module.use(f"{CROWDS}.chart", "SingleCharts"), Code())

    def finish(
        self, base: str, methods: Code, *before: Code, agent: AgentKernel | None = None
    ) -> None:
        """Gives the unit its code: some blocks, and then the crowd's class."""
        from ...runtime.crowds.versions import version_of

        code, unit = Code(), self.unit
        sources = {
            f".{each.module}": f"{zlib.crc32(each.code.encode()):08x}"
            for each in with_subgraphs([self.graph])
        }
        sources |= {each.__name__: version_of(each, names) for each, names in self.copied.items()}
        sources |= {each.__name__: "edited" for each in self.edited}
        read = sorted(
            f"{quoted(each.__name__)}: [{', '.join(map(quoted, sorted(names)))}]"
            for each, names in self.copied.items()
            if names
        )
        pairs = ", ".join(f"{quoted(name)}: {quoted(sources[name])}" for name in sorted(sources))
        constant = self.module.use("typing", "ClassVar")
        with code.block(f"class {unit.class_name}({base})"):
            code.add(f"SOURCES: {constant} = {{{pairs}}}")
            if read:
                code.add(f"GLOBALS: {constant} = {{{', '.join(read)}}}")
            if self._warnings:
                code.add(f"WARNINGS: {constant} = [{', '.join(map(quoted, self._warnings))}]")
            code.extend(methods)
        blocks = [each for each in before if each.lines]
        doc = f"The crowd form of {self.graph.class_name}."
        unit.code, unit.lines = self.module.text(doc, unit.source, *blocks, code)
        unit.agent_kernel = agent


def has_crowd(graph: Unit) -> bool:
    """Whether its kind has a crowd form."""
    return graph.kind in KINDS


def write_crowd(graph: Unit, files: Files) -> Unit:
    """The crowd module of a graph that has compiled. Raises `Problem`."""
    if not has_crowd(graph):
        kinds = f"{', '.join(KINDS[:-1])} or {KINDS[-1]}"
        raise Problem(f"{a_graph(graph.kind)} can't be a crowd. Use a {kinds} graph.")
    crowd = CrowdModule(graph, files)
    if not graph.code:
        return crowd.unit
    if graph.source in files.stubs:
        crowd.warn("", "a test has stubbed it, so its crowd runs agent by agent.")
        crowd.fall_back()
    elif graph.write_crowd:
        graph.write_crowd(crowd)
    else:
        crowd.warn("", "it has no kernel, so its crowd runs agent by agent.")
        crowd.fall_back()
    return crowd.unit
