"""What compiling one graph file takes, and what it gives."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..graphs import Diagnostic, GraphFile
from ..graphs.diagnostics import Location
from ..nodes.catalog import Catalog
from ..nodes.node_types import NodeType
from ..nodes.ports import Port
from .report import Report

if TYPE_CHECKING:
    from ..runtime.source_maps import Origin
    from .baking.results import Save
    from .crowds import AgentKernel, CrowdModule
    from .dataflow.events import Events
    from .kinds.render.outline import Outline
    from .kinds.render.schedule import Schedule
    from .kinds.scene.contents import Contents
    from .kinds.screen.reading import Outside


@dataclass
class Interface:
    """How a compiled graph is called."""

    inputs: dict[str, Port] = field(default_factory=dict)
    variables: dict[str, Port] = field(default_factory=dict)
    scopes: dict[str, str] = field(default_factory=dict)  # of the variables that are shared
    outputs: dict[str, Port] = field(default_factory=dict)
    keywords: dict[str, str] = field(default_factory=dict)  # each input's name in Python
    # The name in Python of each output, or of each variable of a graph that runs in time.
    fields: dict[str, str] = field(default_factory=dict)
    events: set[str] = field(default_factory=set)  # the descriptors that it, or a subgraph, hears
    # The fields of each event that a host may send it. `*` stands for any other.
    payloads: dict[str, dict[str, Port]] = field(default_factory=dict)
    exits: tuple[str, ...] = ()  # how it can end. Only a graph that runs in time has any
    failures: tuple[str, ...] = ()  # the exits that are a failure in a tree
    uses_context: bool = False
    has_memory: bool = False


class Prefab(NamedTuple):
    """A scene that a graph can spawn. It may hold that very graph, so it is compiled apart."""

    source: str
    path: Path
    module: str


@dataclass(eq=False)
class Unit:
    """One graph file, compiled as far as its faults allow."""

    path: Path
    source: str  # the path as generated code gives it: the same on every machine
    module: str
    class_name: str
    kind: str = ""
    doc: str = ""
    code: str = ""  # empty if it, or a graph that it uses, has an error
    lines: dict[int, str] = field(default_factory=dict)  # the node of each line of `code`
    # Files that the module reads, by their suffix. Each lies beside it, under the same stem.
    attachments: dict[str, bytes] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    interface: Interface = field(default_factory=Interface)
    nodes: dict[str, NodeType] = field(default_factory=dict)  # with computed ports, inferred types
    unknown_types: set[str] = field(default_factory=set)  # that its nodes name
    subgraphs: dict[Path, "Unit"] = field(default_factory=dict)
    prefabs: set[Prefab] = field(default_factory=set)
    levels: set[Path] = field(default_factory=set)  # the scenes that it can load, compiled apart
    # Each file that a port names, with the port's `asset_form`, and where it is first named.
    assets: dict[tuple[str, str], Location] = field(default_factory=dict)
    results: dict[str, Location] = field(default_factory=dict)  # the files that a bake graph saves
    constants: dict[str, object] = field(default_factory=dict)  # of its nodes that were folded
    size: int = 0  # nodes, counting a subgraph's once for each use
    depth: int = 0  # levels of subgraphs below it
    # For each node in `lines` that came from a flattened graph, the nodes that lead to it.
    origins: dict[str, tuple["Origin", ...]] = field(default_factory=dict)
    # By source: those that a scene's objects list, or those that a pipeline is merged with.
    effects: dict[str, "Unit"] = field(default_factory=dict)
    listed_at: dict[str, Location] = field(default_factory=dict)  # where a scene first lists each
    effect_fault: str | None = "an effect is a render graph."
    outline: "Outline | None" = None  # of a render graph, for others to flatten
    contents: "Contents | None" = None  # of a scene, for others to place
    screen: "Outside | None" = None  # likewise
    schedules: list["Schedule"] = field(default_factory=list)  # of its tiers, best first
    write_stub: Callable[[], str] | None = None  # see `emit.stubs`
    write_crowd: "Callable[[CrowdModule], None] | None" = None  # see `compiler.crowds`
    crowds: dict[Path, "Unit"] = field(default_factory=dict)  # the crowd modules that it needs
    agent_kernel: "AgentKernel | None" = None  # of a crowd module
    translated: "Unit | None" = None  # of one whose graph was taken for a function graph
    map_warnings: list[str] = field(default_factory=list)  # of one, for a world with a path map

    @property
    def schedule(self) -> "Schedule | None":
        """The order of a render graph's passes at its best tier, if it has compiled."""
        return self.schedules[0] if self.schedules else None


def with_subgraphs(units: Iterable[Unit]) -> list[Unit]:
    """Some graphs and every graph that they use, each once."""
    found = {unit.path: unit for unit in units}
    pending = list(found.values())
    while pending:
        inner = [each for each in pending.pop().subgraphs.values() if each.path not in found]
        found |= {each.path: each for each in inner}
        pending += inner
    return list(found.values())


def with_crowds(units: Iterable[Unit]) -> list[Unit]:
    """Some graphs, and the crowd modules that they need, each once."""
    found = list(units)
    for unit in found:
        found += [each for each in unit.crowds.values() if each not in found]
    return found


class Files(Protocol):
    """Finds what a graph refers to. Each method raises `Problem`."""

    root: Path
    events: "Events"  # the engine's and the project's
    stubs: Mapping[str, Collection[str]]  # the nodes that a test replaces, by their graph's source

    @property
    def saves(self) -> "Mapping[str, list[Save]]":
        """The files that bake graphs save."""
        ...

    def subgraph(self, written: str, user: Path) -> Unit:
        """The compiled graph at a path."""
        ...

    def find(self, written: str, user: Path) -> Path:
        """The existing file that a path leads to."""
        ...

    def asset(self, written: str, user: Path) -> str:
        """The path of an existing file, relative to the project."""
        ...

    def run(self, written: str, user: Path) -> str:
        """The span of the numbered files that a graph names, in the project."""
        ...

    def prefab(self, written: str, user: Path) -> Prefab:
        """The scene at a path."""
        ...

    def crowd(self, graph: Unit) -> Unit:
        """A graph's crowd module. Its diagnostics name what can't be vectorised."""
        ...

    def graph(self, path: Path) -> GraphFile:
        """A graph file that has compiled."""
        ...

    def content(self, path: Path, user: Path) -> bytes | None:
        """A file that a graph's code depends on, or None while there is none."""
        ...


@dataclass(frozen=True)
class Job:
    """All that a kind needs to compile one graph. It fills in `unit`."""

    graph: GraphFile
    unit: Unit
    report: Report
    catalog: Catalog
    files: Files
    debug: bool
