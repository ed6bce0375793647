"""Variables that several graphs share: those of one object, of a squad or of the game."""

from typing import TYPE_CHECKING, Any, Literal

from .errors import WireworkError

if TYPE_CHECKING:
    from .graph import Graph


class Blackboard:
    """One value for each name. The first graph to declare a name gives its starting value."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self._declared: dict[str, tuple[Any, str]] = {}  # each name's type, and who stated it

    def _declare(self, name: str, annotation: Any, value: Any, source: str) -> None:
        first, first_source = self._declared.setdefault(name, (annotation, source))
        if first != annotation:
            raise WireworkError(
                f"{source} and {first_source} share the variable {name!r}, but give it "
                "different types. Change one of them"
            )
        self.values.setdefault(name, value)


class Shared:
    """In a generated class, a variable that lives on a blackboard."""

    if TYPE_CHECKING:  # so that `health: float = Shared("agent")` is a float

        def __new__(cls, scope: Literal["agent", "squad", "game"]) -> Any: ...

    def __init__(self, scope: Literal["agent", "squad", "game"]) -> None:
        self._scope = scope
        self.name = ""

    def __set_name__(self, owner: "type[Graph]", attribute: str) -> None:
        self.name = owner.NAMES.get(attribute, attribute)

    def __get__(self, graph: "Graph | None", owner: object = None) -> Any:
        return self if graph is None else self.board(graph).values[self.name]

    def __set__(self, graph: "Graph", value: Any) -> None:
        self.board(graph).values[self.name] = value

    def board(self, graph: "Graph") -> Blackboard:
        """Where one instance keeps it."""
        agent = graph.context._agent
        if self._scope == "agent":
            return agent.variables
        return agent.squad if self._scope == "squad" else agent.game
