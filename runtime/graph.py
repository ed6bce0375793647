"""The base of every generated class: a context, and state that can be saved.

A generated class annotates the attributes that are its state. Those with a leading underscore are
the memory of nodes, and the rest are variables.
"""

import functools
import importlib
import inspect
import sys
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from .context import Context
from .errors import SnapshotError

SNAPSHOT_FORMAT = 1
ATOMS = frozenset({bool, int, float, str, type(None)})  # which are their own plain data

Change = Callable[[], object]


class Graph:
    """One instance of a compiled graph."""

    SOURCE: ClassVar[str] = ""
    # The author's name for each attribute that Python spells differently.
    NAMES: ClassVar[Mapping[str, str]] = {}
    ABOUT: ClassVar[Mapping[tuple[str, Any], Any]] = {}  # of a debug build: see `trace_rows`

    # What its crowd must have been made from: its module, as it was imported, and theirs.
    _checksum: ClassVar[int] = 0
    _subgraphs: ClassVar[Sequence[type["Graph"]]] = ()
    # From `load`: writes the crowd module, unless the graph has changed since, and says which.
    _prepare_crowd: ClassVar[Any] = None
    _crowd_class: ClassVar[Any] = None  # with the globals that it has copies of

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()  # or `Nested` would not be generic
        if "SOURCE" in vars(cls) and (module := sys.modules.get(cls.__module__)):
            classes = (each for each in vars(module).values() if isinstance(each, type))
            cls._subgraphs = [each for each in classes if issubclass(each, Graph) and each.SOURCE]
            cls._checksum = checksum_of(module)

    def __init__(self, context: Context | None = None) -> None:
        self.context = context._for_graph() if context else Context()
        if not self.context._node:
            self.context._agent.module = type(self).__module__

    @classmethod
    def crowd(cls, size: int, /, context: Context | None = None, **inputs: Any) -> Any:
        """Many instances, stepped together as arrays. A statechart's inputs are given here."""
        from .crowds.making import make_crowd

        return make_crowd(cls, size, context, inputs)

    def snapshot(self) -> dict[str, Any]:
        """All of the instance's state, as data that `json` can write."""
        agent, clock = self.context._agent, self.context._clock
        data = {"format": SNAPSHOT_FORMAT, **self._save(), "draws": dict(agent.draws)}
        if self.context._keeps_time:
            data |= {"clock": [clock.tick, clock.remainder], "seed": agent.seed}
        if agent.own_world:
            data["world"] = agent.own_world.snapshot()
        return data

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, or raises `SnapshotError` and changes nothing."""
        for change in self._plan_restore(snapshot):
            change()

    def _end_step(self) -> None:
        if self.context._keeps_time:
            self.context._clock.tick += 1

    def _remembers(self) -> bool:
        """Whether a call can depend on the calls before it."""
        nodes = (name for (kind, _), (name, _) in _state_of(type(self)).items() if kind == "nodes")
        held = (getattr(self, attribute) for attribute in nodes)
        return any(not isinstance(each, Graph) or each._remembers() for each in held)

    def _save(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for (section, name), (attribute, annotation) in _state_of(type(self)).items():
            if type(value := getattr(self, attribute)) is not annotation or annotation not in ATOMS:
                value = self._saved_value(name, value, annotation)
            data.setdefault(section, {})[name] = value
        return data

    def _saved_value(self, name: str, value: object, annotation: Any) -> Any:
        if isinstance(value, Graph):
            return value._save()
        return plain_data().to_restorable(value, annotation, f"{self.SOURCE}: {name!r}")

    def _plan_restore(self, snapshot: Mapping[str, Any]) -> list[Change]:
        from_plain = plain_data().from_plain
        check_format(snapshot)
        context, agent = self.context, self.context._agent
        draws = from_plain(snapshot.get("draws", {}), dict[str, int], self.SOURCE)
        changes = [*self._plan_load(snapshot), functools.partial(setattr, agent, "draws", draws)]
        if context._keeps_time and "clock" in snapshot:
            tick, remainder = from_plain(snapshot["clock"], tuple[int, float], self.SOURCE)
            seed = from_plain(snapshot.get("seed"), int, self.SOURCE)
            changes.append(functools.partial(setattr, agent, "seed", seed))
            changes.append(functools.partial(setattr, context._clock, "tick", tick))
            changes.append(functools.partial(setattr, context._clock, "remainder", remainder))
        if "world" in snapshot:
            agent.surroundings()
        if agent.own_world:
            changes.append(agent.own_world._plan_restore(snapshot.get("world", {"self": {}})))
        return changes

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from_plain = plain_data().from_plain
        state = _state_of(type(self))
        changes: list[Change] = []
        for section in ("variables", "nodes"):
            entries = from_plain(data.get(section, {}), dict[str, Any], self.SOURCE)
            for name, saved in entries.items():
                where = f"{self.SOURCE}: {name!r}"
                if (section, name) not in state:
                    raise SnapshotError(f"{where} is in the snapshot, but not among the {section}")
                attribute, annotation = state[section, name]
                if isinstance(inner := getattr(self, attribute), Graph):
                    changes += inner._plan_load(from_plain(saved, dict[str, Any], where))
                else:
                    value = from_plain(saved, annotation, where)
                    changes.append(functools.partial(setattr, self, attribute, value))
        return changes


@functools.cache
def plain_data() -> Any:
    """That module, which is slow to import. An `import` for each value would be slow too."""
    return importlib.import_module(".plain_data", __package__)


def checksum_of(module: object) -> int:
    """Of a module's file. Line ends don't count, since git may change them."""
    path = Path(getattr(module, "__file__", None) or "")
    return zlib.crc32(path.read_bytes().replace(b"\r\n", b"\n")) if path.is_file() else 0


def check_format(snapshot: object) -> None:
    """Refuses what is no snapshot, or one from a newer Wirework."""
    version = snapshot.get("format") if isinstance(snapshot, Mapping) else None
    if not isinstance(version, int):
        raise SnapshotError("this is not a snapshot: it has no format number")
    if version > SNAPSHOT_FORMAT:
        raise SnapshotError(f"the snapshot has format {version}. Upgrade Wirework to restore it")


@functools.lru_cache(maxsize=256)
def _state_of(graph: type[Graph]) -> dict[tuple[str, str], tuple[str, Any]]:
    """The attribute and type of each piece of state, by section and author's name."""
    state = {}
    for owner in graph.__mro__:
        if "SOURCE" in vars(owner) and owner is not Graph:
            for attribute, annotation in inspect.get_annotations(owner).items():
                if annotation is not ClassVar:
                    section = "nodes" if attribute.startswith("_") else "variables"
                    name = graph.NAMES.get(attribute, attribute.removeprefix("_"))
                    state[section, name] = attribute, annotation
    return state
