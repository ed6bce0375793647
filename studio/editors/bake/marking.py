"""What a bake puts on the nodes of its graphs."""

from collections.abc import Iterable

from ....compiler.baking.events import Event
from ....graphs import Diagnostic, GraphFile
from ... import theme
from ...canvas.marks import Mark, Marked

# Each state of a result: its word, its colour, and what it means. The worst is last.
STATES = {
    "fresh": ("fresh", theme.ACTIVE, "It is as the graph would make it"),
    "unknown": ("unknown", theme.DIM, "It can't be checked until the graph's fault is mended"),
    "stale": ("stale", theme.WARNING, "The graph or a source has changed since it was baked"),
    "missing": ("not baked", theme.WARNING, "There is no such file yet"),
    "foreign": ("in the way", theme.ERROR, "It isn't as a bake left it. Move it or delete it"),
}


class Remarks:
    """What steps have said as they ran, by graph and step, until they run again."""

    def __init__(self) -> None:
        self._said: dict[tuple[str, str], dict[tuple[str, str], Event]] = {}

    def note(self, event: Event) -> None:
        """Takes any event."""
        said = self._said.setdefault((event.graph, event.node), {})
        if event.what == "started":
            said.clear()
        elif event.what in ("finished", "report", "warning"):
            said[event.what, event.text] = event

    def clear(self) -> None:
        """Forgets them all."""
        self._said.clear()

    def of(self, source: str, what: str) -> list[tuple[str, Event]]:
        """A graph's of one sort, each with the node that is its step or that holds it."""
        events = (each for said in self._said.values() for each in said.values())
        return [(_outer(e), e) for e in events if (e.graph, e.what) == (source, what)]

    def warnings(self, source: str, graph: GraphFile) -> list[Diagnostic]:
        """As the list of problems has them."""
        return [
            graph.toml.diagnostic(("nodes", node), f"{event.text.rstrip('.')}.", "warning")
            for node, event in self.of(source, "warning")
            if node in graph.nodes
        ]


def marks_of(
    source: str, remarks: Remarks, results: Iterable[tuple[str, str, str]], running: Event | None
) -> dict[Marked, Mark]:
    """A node has one badge: its progress, or its result's state, or its figure, or its time."""
    seconds: dict[str, float] = {}
    for node, event in remarks.of(source, "finished"):
        seconds[node] = seconds.get(node, 0) + event.seconds
    words = {node: f"{each:.1f} s" for node, each in seconds.items() if each >= 0.1}
    words |= {node: event.text for node, event in remarks.of(source, "report")}
    marks: dict[Marked, Mark] = {n: Mark(theme.DIM, t, is_outlined=False) for n, t in words.items()}
    for node, _, state in sorted(results, key=lambda each: list(STATES).index(each[2])):
        marks[node] = Mark(STATES[state][1], STATES[state][0], is_outlined=False)
    if running and running.graph == source:
        badge = f"{running.share:.0%} {running.text}".strip() if running.share else "running"
        marks[_outer(running)] = Mark(theme.ACCENT, badge)
    return marks


def _outer(event: Event) -> str:
    return event.node.partition("/")[0]
