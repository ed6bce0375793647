"""What a compiled bake graph calls. It only notes the steps; the engine runs those that it must."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ..node_types import declaration_of

Made = TypeVar("Made")
Route = tuple[str, ...]  # a node's name, after those of the subgraphs that hold it


@dataclass(frozen=True, eq=False)
class Step:
    """One call that may be made."""

    graph: str  # the source of the outermost
    route: Route
    function: Callable[..., Any]
    ports: Mapping[str, Any]

    @property
    def name(self) -> str:
        """Such as `walls/unwrap`."""
        return "/".join(self.route)


class Later:
    """Stands for what a step will give, or for a field or an item of that."""

    __slots__ = ("_picks", "_step")

    def __init__(self, step: Step, picks: tuple[tuple[str, Any], ...] = ()) -> None:
        self._step, self._picks = step, picks

    def __getattr__(self, name: str) -> "Later":
        if name.startswith("_"):
            raise AttributeError(name)
        return Later(self._step, (*self._picks, ("field", name)))

    def __getitem__(self, key: object) -> "Later":
        return Later(self._step, (*self._picks, ("item", key)))


def steps_in(value: Any) -> Iterator[Step]:
    """The steps that a value waits for."""
    if isinstance(value, Later):
        yield value._step
    elif isinstance(value, list | tuple | Mapping):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from steps_in(each)


def filled(value: Any, result_of: Callable[[Step], Any]) -> Any:
    """A value with what it waited for."""
    if isinstance(value, Later):
        found = result_of(value._step)
        for how, key in value._picks:
            found = getattr(found, key) if how == "field" else found[key]
        return found
    if not isinstance(value, list | tuple):
        return value
    items = (filled(each, result_of) for each in value)
    return getattr(type(value), "_make", type(value))(items)


class Bake:
    """The steps of one graph, in order, with those of its subgraphs."""

    def __init__(self, graph: str = "", route: Route = ()) -> None:
        self._graph, self._route = graph, route
        self.steps: list[Step] = []
        self.values: dict[str, Any] = {}  # of each node, by its route

    def step(self, name: str, function: Callable[..., Made], /, **ports: Any) -> Made:
        """Stands for a call's result. Maths that waits for nothing is done at once."""
        step = Step(self._graph, (*self._route, name), function, ports)
        declaration = declaration_of(function)
        if (declaration and declaration.bakes) or any(steps_in(ports)):
            self.steps.append(step)
            self.values[step.name] = Later(step)
        else:
            self.values[step.name] = function(**ports)
        return self.values[step.name]

    def subgraph(self, name: str, graph: Callable[..., Made], /, **inputs: Any) -> Made:
        """The outputs of another bake graph, whose steps join these."""
        inner = Bake(self._graph, (*self._route, name))
        inner.steps, inner.values = self.steps, self.values
        self.values["/".join(inner._route)] = outputs = graph(inner, **inputs)
        return outputs
