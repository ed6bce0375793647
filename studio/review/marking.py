"""Finds on the canvas what a change or a conflict is about."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF

from ...graphs.conflicts import Conflict
from ...graphs.diagnostics import Location
from ...graphs.layout import is_point
from ...graphs.model import BOUNDARIES, Wire, wires_in
from ...graphs.review.differences import Change, Difference, Verb
from ...graphs.review.references import uses_in
from ...graphs.review.values import table_at
from .. import theme
from ..canvas.marks import GHOST_SIZE, GhostBox, GhostLine, Mark, Marked
from ..canvas.mirror import Mirror
from ..diagram.model import End, Link
from ..editors.statechart.model import TRANSITIONS, ArrowId

COLORS: dict[Verb, str] = {"added": theme.ACTIVE, "removed": theme.ERROR, "changed": theme.WARNING}
CONFLICT_COLOR = "#d98cff"
_GAP = 30
_MOST_STEPS_ASIDE = 20


def box_of(at: Location) -> str:
    """The node or the boundary that a place in the file belongs to, if any."""
    if len(at) > 1 and at[0] == "nodes":
        return str(at[1])
    return str(at[0]) if at and at[0] in BOUNDARIES else ""


def conflict_marks(conflicts: list[Conflict]) -> dict[Marked, Mark]:
    """Of namesakes, both are marked."""
    marks: dict[Marked, Mark] = {}
    for conflict in conflicts:
        marks |= dict.fromkeys(conflict.along, Mark(CONFLICT_COLOR, is_dashed=True))
    for conflict in conflicts:
        marks[box_of(conflict.at)] = Mark(CONFLICT_COLOR, "conflict")
        if conflict.sort == "namesakes":
            marks[str(conflict.theirs)] = Mark(CONFLICT_COLOR, "conflict: theirs")
    return marks


class Marking:
    """`marks` is a layer for the canvas, and `things` has what to look at for each change."""

    def __init__(self, difference: Difference, mirror: Mirror) -> None:
        self._old, self._mirror = difference.old, mirror
        self.marks: dict[Marked, Mark] = {}
        self._links: defaultdict[Location, list[Link]] = defaultdict(list)
        for link in mirror.diagram.links:
            for length in range(2, len(link.location) + 1):
                self._links[link.location[:length]].append(link)
        self._parallel: Counter[tuple[End | str, End | str]] = Counter()
        self._taken = [r for name, r in mirror.rects.items() if not mirror.is_container(name)]
        self._neighbours: dict[str, str] | None = None
        self.things = [list(self._mark(change)) for change in difference.changes]

    def _mark(self, change: Change) -> Iterator[Marked]:
        for thing, verb, badge in self._found(change):
            present = self.marks.get(thing)
            if present is None or (present.badge == "changed" and badge):
                self.marks[thing] = Mark(COLORS[verb], badge)
            yield thing

    def _found(self, change: Change) -> Iterator[tuple[Marked, Verb, str]]:
        verb, at, box = change.verb, change.at, box_of(change.at)
        if change.aspect == "name" and change.part.section == "nodes":
            yield box, verb, f"was {change.old}"
        elif change.aspect == "parent":
            yield box, verb, "moved"
            if change.old and box not in self._mirror.diagram.chart.states:
                yield (
                    self._ghost_line(
                        End(change.old, True, "child", ("children",)), End(box, False, "child")
                    ),
                    "removed",
                    "",
                )
            for link in self._links.get(("nodes", change.new, "children"), ()):
                if link.target.node == box:
                    yield link, "added", ""
        elif change.aspect == "whole" and change.part.section == "nodes":
            yield (self._ghost_box(box) if verb == "removed" else box), verb, verb
        elif change.aspect == "wire":
            yield from self._wires(change)
        elif box:
            yield box, "changed", "changed"
            port = at[2:3] if at[0] == "nodes" else at[1:2]
            yield End(box, box in ("inputs", "variables"), "data", port), verb, ""

    def _wires(self, change: Change) -> Iterator[tuple[Marked, Verb, str]]:
        verb, at, box = change.verb, change.at, box_of(change.at)
        was, now = (list(wires_in(each, at)) for each in (change.old, change.new))
        is_transition = at[2:3] == (TRANSITIONS,) and box in self._mirror.diagram.chart.states
        found: list[tuple[Marked, Verb, str]] = []
        if verb != "removed" and is_transition:
            number = at[3] if at[3:] and isinstance(at[3], int) else 0
            found.append((ArrowId(box, TRANSITIONS, number), verb, ""))
        for link in self._links.get(at, ()) if verb != "removed" else ():
            far = link.source.node if link.source.role == "data" else link.target.node
            is_new = all((wire.location, wire.node) != (link.location, far) for wire in was)
            if is_new or not is_transition:
                found.append((link, "added" if is_new else verb, ""))
        for wire in was:
            if all((each.node, each.port) != (wire.node, wire.port) for each in now):
                found.append((self._ghost_wire(box, wire), "removed", ""))
        yield from found or [(box, "changed", "changed")]

    def _ghost_wire(self, box: str, wire: Wire) -> GhostLine:
        port = wire.location[2:3] if box != "outputs" else wire.location[1:2]
        if wire.direction == "from":
            item = self._mirror.boxes.get(wire.node)
            ends = [e for e in (item.sockets if item else ()) if e.is_output and e.role == "data"]
            source = (
                ends[0]
                if ends and not wire.port
                else End(wire.node, True, "data", (wire.port or "",))
            )
            return self._ghost_line(source, End(box, False, "data", port))
        if port == (TRANSITIONS,) and "do" not in wire.location:
            return self._ghost_line(box, wire.node)
        target = End(wire.node, False, "control", (wire.port,) if wire.port else ())
        return self._ghost_line(End(box, True, "control", port), target)

    def _ghost_line(self, source: End | str, target: End | str) -> GhostLine:
        self._parallel[source, target] += 1
        return GhostLine(source, target, self._parallel[source, target] - 1)

    def _ghost_box(self, name: str) -> GhostBox:
        """Where it was, or else under a neighbour, and clear of what is there now."""
        if is_point(written := table_at(self._old, "layout").get(name)):
            corner = QPointF(written[0], written[1])
        else:
            beside = self._mirror.rects.get(self._neighbour(name), self._mirror.bounds)
            corner = beside.bottomLeft() + QPointF(0, _GAP)
        rect = QRectF(corner.x(), corner.y(), *GHOST_SIZE)
        for _ in range(_MOST_STEPS_ASIDE):
            if (other := next((r for r in self._taken if r.intersects(rect)), None)) is None:
                break
            rect.moveTop(other.bottom() + _GAP)
        self._taken.append(rect)
        kind = str(table_at(self._old, "nodes", name).get("type", ""))
        return GhostBox(name, kind, (rect.x(), rect.y()))

    def _neighbour(self, name: str) -> str:
        if self._neighbours is None:
            pairs = [(box_of(use.holder), box_of(use.target)) for use in uses_in(self._old)]
            pairs += [(other, one) for one, other in pairs]
            self._neighbours = {one: other for one, other in pairs if other in self._mirror.rects}
        return self._neighbours.get(name, "")
