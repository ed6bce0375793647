"""The edits that gestures on states and arrows stand for."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ....graphs import EditError, GraphFile
from ....graphs.diagnostics import Location
from ....graphs.edits import Edit
from ....graphs.model import wires_in
from .model import CHART, KEY_ORDER, TRANSITIONS, Arrow, ArrowId, Chart


class ChartChanges:
    """`graph` and `chart` are as they were before the edit."""

    def __init__(self, edit: Edit, graph: GraphFile, chart: Chart) -> None:
        self._edit, self._graph, self._chart = edit, graph, chart

    def table_of(self, arrow: Arrow) -> Location:
        """Where an arrow is written, or would be."""
        return arrow.path if arrow.id.state == CHART else ("nodes", arrow.id.state, *arrow.path)

    def link(self, source: str, target: str) -> ArrowId:
        """Adds a transition, last in priority. From a history it is the default."""
        shape = self._chart.states[source].shape
        if shape == "final":
            raise EditError(f"{source!r} is a final state, so no transition can leave it.")
        if shape == "history":
            self._start(source, "default", [target])
            return ArrowId(source, "default")
        location = "nodes", source, TRANSITIONS
        if self._edit.get(location) is None:
            self._edit.set(location, [])
        self._edit.append(location, {"to": target})
        return ArrowId(source, TRANSITIONS, len(self._edit.get(location)) - 1)

    def retarget(self, arrow: Arrow, former: str | None, target: str) -> None:
        """Leads an arrow to another state, or with no `former` target to that one as well."""
        state, key, _ = arrow.id
        location = *self.table_of(arrow), "to"
        written = self._edit.get(location) if key == TRANSITIONS else list(arrow.targets)
        names = list(written) if isinstance(written, list) else [written]
        names = [*(target if name == former else name for name in names), target]
        names = list(dict.fromkeys(name for name in names if isinstance(name, str)))
        if key == TRANSITIONS:
            self._edit.set(location, names if len(names) > 1 else names[0])
        else:
            self._start(state, key, names)

    def relabel(self, arrow: Arrow, keys: Mapping[str, Any]) -> None:
        """Writes some keys of a transition, and removes those that are None."""
        table = self.table_of(arrow)
        for key, value in keys.items():
            if value is None:
                self._edit.unset((*table, key))
            else:
                self._edit.set((*table, key), value, KEY_ORDER)

    def remove(self, arrows: Iterable[Arrow]) -> None:
        """Removes transitions. Without its arrow, an initial mark goes back to the first child."""
        for arrow in sorted(arrows, key=lambda arrow: arrow.id, reverse=True):
            location = self.table_of(arrow)
            if arrow.id.key == TRANSITIONS:
                self._edit.disconnect(location)
            elif arrow.id.state == CHART or self._edit.get(location) is None:
                raise EditError("One state must come first. Drag this arrow's head to another.")
            else:
                self._cut(location, arrow.targets)

    def make_initial(self, name: str) -> None:
        """Makes a state the first of its parent, or of the chart."""
        parent = self._chart.states[name].parent
        if parent == CHART and self._graph.kind == "activity":
            raise EditError("An activity has no initial state. Wire a trigger to the state.")
        if parent != CHART and self._chart.states[parent].shape != "state":
            raise EditError(f"All the regions of {parent!r} start together, so none is first.")
        self._start(parent, "initial", [name])

    def adopt(self, parent: str, names: Collection[str]) -> None:
        """Moves states, new ones too, into another or out to the chart."""
        chart = self._chart
        first = chart.first(CHART)
        if first and names and parent == CHART and self._edit.get(("initial",)) is None:
            self._edit.set(("initial",), first)  # it was first by being alone
        for name in names:
            if name in chart.states:
                if parent in chart.family(name):
                    raise EditError(f"{name!r} can't go inside itself.")
                self._disown(name, chart.lineage(parent))
            if parent != CHART:
                location = "nodes", parent, "children"
                if self._edit.get(location) is None:
                    self._edit.set(location, [])
                self._edit.append(location, name)

    def _disown(self, name: str, kept: Collection[str]) -> None:
        family = list(self._chart.family(name))
        if parent := self._graph.parents.get(name):
            siblings = "nodes", parent, "children"
            self._edit.disconnect((*siblings, list(self._edit.get(siblings)).index(name)))
        for outer in self._chart.lineage(name)[:-1]:
            if outer not in kept:
                self._cut(("nodes", outer, "initial"), family)
                for child in self._chart.children(outer):
                    if child not in family:
                        self._cut(("nodes", child, "default"), family)

    def _cut(self, location: Location, targets: Collection[str]) -> None:
        for wire in reversed(list(wires_in(self._edit.get(location), location))):
            if wire.node in targets:
                self._edit.cut(wire)

    def _start(self, state: str, key: str, targets: list[str]) -> None:
        """Writes where the chart, a state or a history starts. Its wires to actions stay."""
        chart, location = self._chart, ("nodes", state, key)
        if state == CHART:
            self._edit.set(("initial",), targets if len(targets) > 1 else targets[0])
            return
        outer = state if key == "initial" else chart.states[state].parent
        for name in (each for each in targets if each in chart.states):
            if name == state or (outer != CHART and outer not in chart.lineage(name)[:-1]):
                raise EditError(f"It must lead to another state that is inside {outer!r}.")
        (first, *more), is_written = targets, self._edit.get(location) is not None
        is_plain = first in chart.children(state) and chart.states[first].shape != "history"
        if key == "initial" and is_plain and not (more or is_written):
            others = [name for name in self._graph.nodes[state].children if name != first]
            if chart.first(state) != first:
                self._edit.set(("nodes", state, "children"), [first, *others])
            return
        wires = wires_in(self._edit.get(location), ())
        names = [*targets, *(wire.node for wire in wires if wire.node not in chart.states)]
        tables = [{"to": name} for name in names]
        self._edit.set(location, tables if len(tables) > 1 else tables[0])
