"""Gives a state that is cut and pasted in one graph what led to it before."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from ....graphs import GraphFile
from ....graphs.diagnostics import Location
from ....graphs.edits import Edit
from ....graphs.model import wires_in
from .reading import STARTS, names_in


class Cut(NamedTuple):
    """A graph on either side of a cut, and what went onto the clipboard."""

    text: str
    before: GraphFile
    after: GraphFile

    def mend(self, edit: Edit, graph: GraphFile) -> list[str]:
        """Ends the paste that `edit` has made into `graph`. Returns the keys that it can't mend.

        Those are the ones that were edited after the cut, and starts that would now lead outside.
        """
        pasted, former, unmended = (
            GraphFile(graph.path, edit.text()),
            Edit(self.before.toml.text),
            [],
        )
        for at in self._changed():
            was = _value(self.before, at)
            if at[-1] == "children":  # the first is the initial one
                if sorted(_value(pasted, at) or ()) == sorted(was or ()):
                    edit.set(at, former.get(at))
            elif _value(graph, at) == _value(self.after, at) and _still_fits(pasted, at, was):
                edit.set(at, former.get(at))
            else:
                unmended.append(".".join(map(str, at[-2:])))
        return unmended

    def _changed(self) -> Iterator[Location]:
        places: list[Location] = [("initial",)]
        for name in self.after.nodes:
            places += [("nodes", name, key) for key in (*self.before.nodes[name].keys, "children")]
        return (
            at for at in places if _value(self.before, at) not in (None, _value(self.after, at))
        )


def _value(graph: GraphFile, at: Location) -> Any:
    value = graph.toml.data
    for key in at:
        value = value.get(str(key)) if isinstance(value, dict) else None
    return value


def _still_fits(graph: GraphFile, at: Location, value: Any) -> bool:
    if at == ("initial",):
        return graph.nodes.keys() >= set(names_in(value))
    holder, targets = str(at[1]), {wire.node for wire in wires_in(value, ())}
    if holder not in graph.nodes:
        return False
    if at[-1] not in STARTS or not graph.nodes[holder].type.startswith("chart."):
        return True
    outer = holder if at[-1] == "initial" else graph.parents.get(holder)
    states = (
        name for name in targets & graph.nodes.keys() if graph.nodes[name].type.startswith("chart.")
    )
    return outer is None or all(outer in _ancestors(graph, name) for name in states)


def _ancestors(graph: GraphFile, name: str) -> Collection[str]:
    return [parent, *_ancestors(graph, parent)] if (parent := graph.parents.get(name)) else []
