"""Checks a screen's tree, and sorts each widget's ports into typed, bound and tied."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from ....graphs.diagnostics import listing
from ....graphs.model import split_reference
from ....nodes.library import screen
from ....nodes.port_types import FLOAT, INT
from ....runtime.ui.styles.theme import Theme
from ...control.actions import Action
from ...control.chart import Chart
from ...dataflow.binding import Bound
from ...expressions.conversions import fits
from ...expressions.form import Const, Expr, Read, reads
from ...report import Problem
from ...units import Unit
from .ports import AGAIN, EACH, OF_ROOT, TAKEN, component_of, has_own, has_rows
from .styles import Styles, check_classes, own_style, read_styles

FLAGS = ("modal", "keeps_focus")  # of the file. In capitals, each is a constant of its class


@dataclass(frozen=True)
class Outside:
    """What a screen that places this one must know of it."""

    exits: tuple[str, ...]
    styles: Styles
    tied: Collection[str]  # the inputs, and the ports of its root, that the player changes
    root_binds: Collection[str]  # its root's bound ports, and `style.KEY` for each style key

    @property
    def theme(self) -> Theme | None:
        """Its classes and colours, as they are in its own file."""
        return self.styles.theme


@dataclass
class Part:
    """One widget or component of the tree."""

    bound: Bound
    children: list["Part"] = field(default_factory=list)
    typed: dict[str, Expr] = field(default_factory=dict)
    wired: dict[str, Expr] = field(default_factory=dict)
    inputs: dict[str, Expr] = field(default_factory=dict)  # of a component
    items: Expr | None = None  # of one that is repeated
    style: dict[str, Any] = field(default_factory=dict)
    wired_style: dict[str, Expr] = field(default_factory=dict)
    ties: dict[str, Read] = field(default_factory=dict)  # what a change of each port goes back to

    @property
    def component(self) -> Unit | None:
        """The screen that it places, if it is no plain widget."""
        return component_of(self.bound.type)

    @property
    def binds(self) -> list[str]:
        """As `Outside.root_binds` has them."""
        return [*self.wired, *(f"style.{key}" for key in self.wired_style)]

    def can_change(self, port: str) -> bool:
        """Whether the player can change one of its ports."""
        if unit := self.component:
            return bool(unit.screen) and port in unit.screen.tied
        return self.bound.type.definition.FIELDS[port].is_tied

    def walk(self) -> Iterator["Part"]:
        """Itself and all inside it, in the order of painting."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class ReadScreen:
    """A screen that has been checked."""

    root: Part
    styles: Styles
    layer: int
    flags: Collection[str]  # those of `FLAGS` that are true


def read_screen(chart: Chart) -> ReadScreen | None:
    """Reports every fault, and tells the unit what others must know."""
    job = chart.flow.job
    styles, exits = read_styles(job), _exits(chart)
    job.unit.interface.exits = exits or (screen.CLOSED,)
    layer = job.graph.settings.get("layer", 0)
    flags = {name: job.graph.settings.get(name, False) for name in FLAGS}
    if type(layer) is not int:
        job.report.error(("layer",), "`layer` must be a whole number. A higher one is in front.")
    for name in (name for name in FLAGS if type(flags[name]) is not bool):
        job.report.error((name,), f"`{name}` must be true or false.")
    widgets = [each for each in chart.actions.values() if each.bound.type.declaration.is_widget]
    parts = {each.bound.name: _read_part(chart, each, styles) for each in widgets}
    _check_children(chart)
    for name, part in parts.items():
        part.children = [parts[each] for each in job.graph.children_of(name) if each in parts]
    if (root := _root(chart, parts)) is None:
        return None
    tied = {
        end.name for part in parts.values() for end in part.ties.values() if end.scope == "input"
    }
    tied |= {port for port in OF_ROOT if port not in job.graph.inputs and root.can_change(port)}
    job.unit.screen = Outside(exits, styles, tied, root.binds)
    return ReadScreen(root, styles, layer, [name for name in FLAGS if flags[name]])


def _exits(chart: Chart) -> tuple[str, ...]:
    job, exits = chart.flow.job, set[str]()
    for action in chart.actions.values():
        if action.bound.type.definition is screen.take_exit:
            name = exit_of(action)
            if not name.isidentifier():
                message = f"{name[:40]!r} can't name an exit. Use letters, digits and `_`."
                job.report.error(action.bound.at("exit"), message)
            elif name in (*TAKEN, *job.graph.inputs):
                message = f"this screen's node already has a key {name!r}. Choose another name."
                job.report.error(action.bound.at("exit"), message)
            exits.add(name)
    return tuple(sorted(exits))


def exit_of(action: Action) -> str:
    """The exit that a `screen.exit` takes."""
    value = action.values.get("exit")
    return value.value if isinstance(value, Const) else screen.CLOSED


def _check_children(chart: Chart) -> None:
    job, nodes = chart.flow.job, chart.flow.nodes
    for child, parent in job.graph.parents.items():
        if parent not in nodes or not (holder := nodes[parent].type).declaration.is_widget:
            continue
        at = "nodes", parent, "children"
        if component_of(holder):
            job.report.error(at, f"a component has no children. Add them in {holder.name}.")
        elif not holder.definition.HAS_CHILDREN:
            job.report.error(at, f"{holder.name} has no children. Put both in a ui.panel.")
        elif child in nodes and not nodes[child].type.declaration.is_widget:
            job.report.error(at, f"its child {child!r} is not a widget. Take it out of the list.")
    for name, bound in nodes.items():
        if component_of(bound.type) and name in chart.actions and name not in chart.live:
            message = "it isn't shown. Put it in a widget's `children`, or wire an exit to it."
            job.report.error(("nodes", name), message)


def _root(chart: Chart, parts: dict[str, Part]) -> Part | None:
    job = chart.flow.job
    roots = [part for name, part in parts.items() if name not in job.graph.parents]
    roots.sort(key=lambda part: -sum(1 for _ in part.walk()))
    # A node whose type is faulty may have been meant as the root.
    is_known = job.graph.nodes.keys() <= chart.flow.nodes.keys()
    for stray in roots[1:] if is_known else ():
        message = f"it is outside the tree of {roots[0].bound.name!r}, and a screen has one root."
        job.report.error(stray.bound.node.location, f"{message} Add it to a widget's `children`.")
    if not roots and not job.report.failed:
        job.report.error(("kind",), "a screen needs a widget. Add a ui.panel node.")
    return roots[0] if roots else None


def _read_part(chart: Chart, action: Action, styles: Styles) -> Part:
    bound, flow = action.bound, chart.flow
    part, theme, owner = Part(bound), styles.theme, ""
    if (unit := part.component) and unit.screen:
        inner = unit.screen.styles
        if inner.path not in ("", styles.path):
            theme, owner = inner.theme, f" to {unit.source}"
        elif theme:  # which the component lies over
            theme = theme.over(inner.classes, inner.colors)
    part.style, part.wired_style = own_style(flow, bound, theme)
    for port, value in action.values.items():
        if has_own(bound, port):
            part.inputs[port] = value
        elif unit and port == EACH:
            part.items = value
        elif port in OF_ROOT if unit else port != AGAIN or port in bound.type.definition.FIELDS:
            (part.wired if any(reads(value)) else part.typed)[port] = value
    if "classes" in action.values and not has_own(bound, "classes"):
        check_classes(flow.job, bound, action.values["classes"], theme, owner)
    for port in () if has_rows(bound) else filter(part.can_change, [*part.wired, *part.inputs]):
        with flow.job.report.catching(bound.at(port), f"port {port!r}: "):
            part.ties |= _tie(chart, bound, port)
    _check_bindings(chart, part)
    return part


def _tie(chart: Chart, bound: Bound, port: str) -> dict[str, Read]:
    """Only a plain wire from a variable or an input goes both ways."""
    written = bound.keys.get(port)
    source = written.get("from", "") if isinstance(written, dict) else ""
    if split_reference(source)[0] not in ("variables", "inputs"):
        return {}
    end, gives = chart.flow.values.wire(source), bound.type.inputs[port].type
    assert isinstance(end, Read)
    if not fits(gives, end.type) and (gives, end.type) != (FLOAT, INT):
        raise Problem(
            f"the player changes it, but {source!r} is {end.type}, which can't hold its {gives}. "
            f'Change that type, or to only show it write {{ expr = "{end.name}" }}.'
        )
    return {port: end}


def _check_bindings(chart: Chart, part: Part) -> None:
    flow, bound, unit = chart.flow, part.bound, part.component
    values = part.wired | part.inputs | {f"style.{k}": v for k, v in part.wired_style.items()}
    for port, value in (values | ({EACH: part.items} if part.items else {})).items():
        read = {each.name for each in flow.sources([value]) if each.scope == "memory"}
        if rows := sorted(name for name in read if has_rows(flow.nodes[name])):
            message = f"port {port!r}: only a run from an exit of {rows[0]!r} knows its row."
            flow.job.report.error(bound.at(port), f"{message} Pass the value in a variable.")
    given = [*part.binds, *part.typed, *(f"style.{key}" for key in part.style)]
    binds = unit.screen.root_binds if unit and unit.screen else ()
    if unit and (both := [key for key in given if key in binds]):
        message = f"the root of {unit.source} binds {listing(both)} itself. Give it an input."
        flow.job.report.error(bound.at(both[0]), message)
