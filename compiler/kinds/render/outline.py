"""A render graph with its subgraphs flattened into it, before anything is chosen or sorted."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ....nodes.port_types import BUILT_IN, Plain, PortType, core
from ....runtime.render.redrawing import is_redrawing
from ....runtime.source_maps import Origin
from ...dataflow import Step
from ...dataflow.binding import Bound
from ...dataflow.inference import Arguments
from ...expressions.form import Const, Expr, Invoke, Op, Read

# The ports by which a target is read from a node that draws: after it, and as a tree is entered.
AFTER, BEFORE = "target", "before"

Role = Literal["pass", "value", "tree", "off", "quality", "last_frame"]


@dataclass(frozen=True)
class Part:
    """One node. Inside a subgraph or an effect, its name is a path such as `bloom/blur`."""

    bound: Bound
    role: Role
    origins: tuple[Origin, ...]  # the nodes that lead to it, outermost first
    steps: tuple[Step, ...] = ()
    parent: str = ""
    place: tuple[int, ...] = ()  # among its parent's children
    layer: str = ""  # if it draws on a target, or is a tree
    target: Expr | None = None  # if that is wired, and not its parent's
    is_fixed: bool = False
    takes_effects: bool = False
    is_spare: bool = False  # it is inside a tree that is switched off
    initial: Expr | None = None  # of a Previous node
    arguments: Arguments | None = None

    @property
    def redraws(self) -> bool:
        """Whether it has the scene drawn again, through another camera."""
        return is_redrawing(self.bound.type.definition)


@dataclass
class Outline:
    """Its parts are in an order in which each follows those that it is wired from."""

    parts: dict[str, Part] = field(default_factory=dict)
    results: dict[str, Expr] = field(default_factory=dict)
    defaults: dict[str, Expr] = field(default_factory=dict)  # of its inputs
    # What each `node.port` gives, where that is a resource which the studio may want to show.
    wires: dict[str, Expr] = field(default_factory=dict)
    # The outputs `objects` of the pipelines inside it, and then its own. They narrow every pass.
    narrowings: list[Expr] = field(default_factory=list)

    def embedded(
        self, prefix: str, inputs: Mapping[str, Expr], origins: tuple[Origin, ...] = ()
    ) -> "Outline":
        """The outline as a part of another graph, which gives it these inputs."""

        def rename(leaf: Expr) -> Expr:
            match leaf:
                case Read(scope="input" | "variable"):
                    return inputs.get(leaf.name) or self.defaults[leaf.name]
                case Read():
                    return dataclasses.replace(leaf, name=f"{prefix}/{leaf.name}")
                case Const(key=(node, port)):
                    return dataclasses.replace(leaf, key=(f"{prefix}/{node}", port))
                case Invoke():
                    return dataclasses.replace(leaf, node=f"{prefix}/{leaf.node}")
            return leaf

        def step_of(step: Step) -> Step:
            key, update = (f"{prefix}/{step.key[0]}", step.key[1]), step.update
            return Step(key, rewritten(step.value, rename), update and rewritten(update, rename))

        parts = {
            f"{prefix}/{name}": dataclasses.replace(
                part,
                origins=(*origins, *part.origins),
                steps=tuple(map(step_of, part.steps)),
                parent=part.parent and f"{prefix}/{part.parent}",
                target=part.target and rewritten(part.target, rename),
            )
            for name, part in self.parts.items()
        }
        results = {name: rewritten(each, rename) for name, each in self.results.items()}
        wires = {f"{prefix}/{key}": rewritten(each, rename) for key, each in self.wires.items()}
        narrowings = [rewritten(each, rename) for each in self.narrowings]
        return Outline(parts, results, wires=wires, narrowings=narrowings)


def rewritten(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """An expression with each of its parts changed, innermost first."""
    if isinstance(expr, Op | Invoke):
        operands = tuple(rewritten(each, change) for each in expr.operands)
        expr = dataclasses.replace(expr, operands=operands)
    return change(expr)


def is_resource(port_type: PortType) -> bool:
    """Whether it is an image or the like, and not a value that could be typed."""
    inner = core(port_type)
    return isinstance(inner, Plain) and inner.name not in BUILT_IN and not inner.is_enum


def holds(port_type: PortType, python: type) -> bool:
    """Whether its values are of some class, if they aren't None."""
    inner = getattr(port_type, "item", port_type)
    return isinstance(inner, Plain) and issubclass(inner.python, python)
