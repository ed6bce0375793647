"""Writes a screen: an activity, a method that builds its tree, and one that gives bound values."""

from collections.abc import Iterable, Mapping
from typing import Any

from ....nodes.library import screen
from ....nodes.port_types import ANY, FLOAT, INT
from ....runtime.maths import copied
from ....runtime.ui.components import INDEX, ITEM, Placed, Row, Rows
from ....runtime.ui.screen import Screen
from ....runtime.ui.tree import Sheet
from ....runtime.ui.widget import Widget
from ...control.chart import Chart
from ...dataflow import Dataflow
from ...emit.actor_class import ActorClass, strings
from ...emit.code import Code, quoted
from ...emit.graph_class import POOR_LOCALS
from ...emit.names import identifier
from ...emit.printer import Site
from ...emit.sharing import is_mutable
from ...expressions.form import Expr, Key
from ..activity.emitter import write_runs
from .ports import has_rows
from .reading import Part, ReadScreen


class ScreenClass(ActorClass):
    """A widget is an attribute only if it has state, or other code reads or sets it."""

    def __init__(self, flow: Dataflow, parts: Mapping[str, Part]) -> None:
        super().__init__(flow, Screen)
        self.held: dict[str, str] = {}  # by node
        self.per_run: list[str] = []
        self._parts = parts

    def hold(self, node: str) -> str:
        """The attribute for a widget or a component, which `_build` assigns."""
        if node not in self.held:
            part = self._parts[node]
            # The node's own name is for the row that a run is about.
            is_rows = has_rows(part.bound)
            name = f"{node}/.rows" if is_rows else node
            attribute = self._attributes["held", node] = self.members.fresh(f"_{identifier(name)}")
            if unit := part.component:
                kind = self.module.refer(Rows if is_rows else Placed)
                kind += "" if is_rows else f"[{self.class_of(unit)}]"
            else:
                kind = self.module.refer(part.bound.type.definition)
            self._declare(attribute, name, kind)
            self.held[node] = f"self.{attribute}"
        return self.held[node]

    def memory(self, node: str) -> str:
        """The attribute that holds a node's state."""
        is_held = node in self._parts and not has_rows(self._parts[node].bound)
        return self.hold(node) if is_held else super().memory(node)

    def _nested(self, node: str) -> Any:
        return None if node in self._parts else super()._nested(node)

    def _state_of(self, node: str) -> tuple[str, str]:
        if node not in self._parts:
            return super()._state_of(node)
        item, row = self._parts[node].bound.type.outputs.get(ITEM), self.module.refer(Row)
        self.per_run.append(self._attributes["memory", node])
        return f"{row}[{self.module.annotation(item.type if item else ANY)}]", f"{row}()"


def write_screen(chart: Chart, read: ReadScreen) -> None:
    """Gives the unit its code."""
    parts = {part.bound.name: part for part in read.root.walk()}
    cls = ScreenClass(chart.flow, parts)
    _write_constants(cls, chart, read)
    cls.hold(read.root.bound.name)  # a host may set its ports
    for name, part in parts.items():
        fields = () if part.component else part.bound.type.definition.FIELDS.values()
        if part.component or part.binds or any(each.is_saved for each in fields):
            cls.hold(name)
    _write_refresh(cls, parts.values())
    _write_ties(cls, parts.values())
    write_runs(cls, chart, cls.per_run)
    # Only now is it known which widgets are attributes, but the tree is what a reader wants first.
    later, cls.methods = cls.methods, Code()
    _write_build(cls, read.root)
    cls.methods.extend(later)
    cls.finish(last_setup="self._open(self._build())")


def _write_constants(cls: ScreenClass, chart: Chart, read: ReadScreen) -> None:
    styles = read.styles
    if read.layer:
        cls.constants.add(f"LAYER = {read.layer}")
    for flag in read.flags:
        cls.constants.add(f"{flag.upper()} = True")
    sheet = {"theme": styles.path, "colors": styles.colors, "styles": styles.classes}
    if given := [f"{key}={_plain(cls, each)}" for key, each in sheet.items() if each]:
        cls.constants.add(f"SHEET = {cls.module.refer(Sheet)}({', '.join(given)})")
    actions = chart.actions.items()
    if back := [n for n, a in actions if a.bound.type.definition is screen.on_back and a.targets]:
        cls.table("BACK", strings(back))
    if told := [name for name in (ITEM, INDEX) if name in cls.flow.inputs]:
        cls.table("ROW_INPUTS", strings(told))


def _plain(cls: ScreenClass, value: Any) -> str:
    if not isinstance(value, Mapping):
        return cls.module.value(value)
    return f"{{{', '.join(f'{quoted(key)}: {_plain(cls, value[key])}' for key in sorted(value))}}}"


def _write_build(cls: ScreenClass, root: Part) -> None:
    code = cls.methods
    loose = (part.bound.name for part in root.walk() if part.bound.name not in cls.held)
    names = cls.held | cls.module.names.claim(loose, avoid=POOR_LOCALS)

    def build(part: Part) -> None:
        name, arguments = part.bound.name, _arguments(cls, part)
        for child in part.children:
            build(child)
        children = f"[{', '.join(names[child.bound.name] for child in part.children)}]"
        has_components = any(child.component for child in part.children)
        if unit := part.component:
            maker = Rows if has_rows(part.bound) else Placed
            arguments[:0] = cls.class_of(unit), f"self.context.at({quoted(name)})"
        else:
            maker = part.bound.type.definition
            arguments.insert(0, quoted(name))
            arguments += [f"children={children}"] * (bool(part.children) and not has_components)
        code.comment(cls.doc_of(name))
        code.add(f"{names[name]} = {cls.module.refer(maker)}({', '.join(arguments)})", name)
        if has_components:
            code.add(f"self._hold({names[name]}, {children})", name)

    with code.method("_build", returns=cls.module.refer(Widget)):
        build(root)
        code.add(f"return {names[root.bound.name]}")


def _arguments(cls: ScreenClass, part: Part) -> list[str]:
    name, typed = part.bound.name, part.typed
    ports = filter(typed.__contains__, part.bound.type.inputs)
    arguments = [f"{port}={cls.printer.fresh(typed[port], Site(name, port))}" for port in ports]
    return arguments + [f"style={_plain(cls, part.style)}"] * bool(part.style)


def _write_refresh(cls: ScreenClass, parts: Iterable[Part]) -> None:
    """Components come first, since widgets may read their variables."""
    code, computed = cls.methods, set[Key]()
    changing = [part for part in parts if part.component or part.binds]
    if not changing:
        return

    def text(value: Expr, node: str, port: str) -> str:
        steps = [step for step in cls.flow.needed([value]) if step.key not in computed]
        computed.update(step.key for step in steps)
        cls.compute(code, steps)
        return cls.text(value, node, port)

    with code.method("_refresh"):
        for part in sorted(changing, key=lambda part: not part.component):
            name = part.bound.name
            own = cls.hold(name)
            if part.component:
                items = [text(part.items, name, "each")] if part.items else []
                for port, value in part.inputs.items():
                    text(value, name, port)
                code.add(f"{own}.show({', '.join(items + cls.keywords(name, part.inputs))})", name)
            for port in filter(part.wired.__contains__, part.bound.type.inputs):
                code.add(_assignment(part, own, port, text(part.wired[port], name, port)), name)
            for key, value in sorted(part.wired_style.items()):
                code.add(f"{own}.set_style({quoted(key)}, {text(value, name, key)})", name)


def _assignment(part: Part, own: str, port: str, value: str) -> str:
    if part.component:
        return f"{own}.set({quoted(port)}, {value})"
    is_kept = port in part.ties and part.ties[port].scope == "variable"
    if part.can_change(port) and not is_kept:
        return f"{own}.follow({quoted(port)}, {value})"
    return f"{own}.{port} = {value}"


def _write_ties(cls: ScreenClass, parts: Iterable[Part]) -> None:
    code, module, rows = cls.methods, cls.module, {}
    ties = [(part, *each) for part in parts for each in sorted(part.ties.items())]
    given = module.names.claim(["chosen"])["chosen"] if ties else ""
    for part, port, end in ties:
        name, kind = part.bound.name, part.bound.type.inputs[port].type
        method = cls.method("tie", name if len(part.ties) == 1 else f"{name} {port}")
        rows[f"{name}.{port}"] = method
        value = f"{module.refer(copied)}({given})" if is_mutable(kind) else given
        value = f"{module.refer(round)}({given})" if (kind, end.type) == (FLOAT, INT) else value
        parameter = f"{given}: {module.annotation(kind)}"
        if end.scope == "input":
            with code.method(method, parameter, returns=module.refer(bool)):
                code.add(f"return self._hand_up({quoted(end.name)}, {value})", name)
        else:
            with code.method(method, parameter):
                code.add(f"{cls.text(end, name)} = {value}", name)
    cls.index("TIES", rows)
