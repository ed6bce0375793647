"""Reads and checks the tree: its root, each branch's children, and how each leaf can end."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ....graphs.diagnostics import listing
from ....nodes.library import flow as flow_types
from ....nodes.library import structure
from ....nodes.node_types import NodeType
from ....runtime.behavior import FAILURE, LOOPS, NOTES, SUCCESS
from ...control.actions import Action, Actions
from ...dataflow import Dataflow
from ...dataflow.binding import Bound, setting_of
from ...expressions.folding import value_of
from ...expressions.form import Const, Expr
from ...expressions.literals import constant_of

ACTION, CONDITION = "action", "condition"
COMPOSITES = ("sequence", "selector", "random", "parallel")
CONSTANTS = {"succeed": SUCCESS, "fail": FAILURE}
DECORATORS = ("guard", "invert", *CONSTANTS, *LOOPS, "timeout", "cooldown", "once")
OWN_TYPES = tuple(f"behavior.{kind}" for kind in (*COMPOSITES, *DECORATORS, CONDITION))

OPPOSITE = {SUCCESS: FAILURE, FAILURE: SUCCESS}
# The outcome of a child that ends each of these.
DECIDED_BY = {"sequence": FAILURE, "selector": SUCCESS}


def refusal(node_type: NodeType) -> str | None:
    """Why a tree can't have a type of node, and what it has instead."""
    if structure.kind_of_state(node_type.definition):
        return "A tree has no states. Put them in a statechart, and use its file as a leaf."
    if node_type.declaration.trigger:
        return "A tree has no triggers. Wait with event.wait, or test with behavior.guard."
    if "next" in node_type.methods:
        return "Its body needs control wires. Use behavior.sequence, parallel or repeat."
    if node_type.definition is structure.race:
        return 'Use behavior.parallel, with `needs = "any"`.'
    if node_type.definition is flow_types.Gate:
        return "Only control wires can work it. Use behavior.condition with a variable."
    return None


@dataclass(eq=False)
class Node:
    """A branch or a leaf. Its `kind` is `action`, or else the last word of its type."""

    action: Action
    kind: str
    children: "list[Node]" = field(default_factory=list)
    lasts: bool = False  # whether it can be running when a walk ends

    @property
    def name(self) -> str:
        """What the file calls it."""
        return self.action.bound.name

    @property
    def failing_exits(self) -> list[str]:
        """The exits by which an action fails."""
        node_type = self.action.bound.type
        return [exit for exit in node_type.exits if exit in node_type.declaration.failures]

    @property
    def known(self) -> str | None:
        """How a leaf that takes no time ends, if that is always the same."""
        if self.kind == CONDITION and isinstance(test := self.value("condition"), Const):
            return SUCCESS if test.value else FAILURE
        if self.kind == ACTION and not self.lasts and not self.failing_exits:
            return SUCCESS
        return None if self.children else CONSTANTS.get(self.kind)

    def setting(self, name: str) -> Any:
        """The value of one of its settings."""
        return setting_of(self.action.bound, name)

    def value(self, port: str) -> Expr:
        """What is on one of its ports, or else the default."""
        given = self.action.values.get(port)
        return given or constant_of(self.action.bound.type.inputs[port].default)

    def descendants(self) -> Iterator["Node"]:
        """Itself and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.descendants()


class Tree:
    """Reports every fault. If there is none, `root` is the tree less what is bypassed."""

    def __init__(self, flow: Dataflow) -> None:
        self.flow, self._graph, self._report = flow, flow.job.graph, flow.job.report
        self._kinds = {name: kind for name, each in flow.nodes.items() if (kind := _kind_of(each))}
        for bound in flow.nodes.values():
            self._check_wires(bound)
            self._check_children(bound)
        self._actions = Actions(flow, ())
        self.root = None if self._report.failed else self._find_root()

    def _check_wires(self, bound: Bound) -> None:
        for exit in filter(bound.keys.__contains__, bound.type.exits):
            advice = "Remove it, and put the nodes in the `children` of a behavior.sequence."
            self._report.error(bound.at(exit), f"`{exit}`: a tree has no control wires. {advice}")
            del bound.keys[exit]  # whatever else is wrong with it would be noise

    def _check_children(self, bound: Bound) -> None:
        kind, children = self._kinds.get(bound.name), bound.node.children
        location = bound.at("children")
        if children and kind not in (*COMPOSITES, *DECORATORS):
            advice = "behavior.guard" if kind == CONDITION else "behavior.sequence"
            self._report.error(location, f"{bound.type.name} has no children. Use a {advice}.")
            return
        for child in children:
            if child in self.flow.nodes and child not in self._kinds:
                advice = "Wire its output to a port, such as that of a behavior.condition."
                self._report.error(location, f"its child {child!r} is not an action. {advice}")
        if kind in DECORATORS and len(children) > 1:
            message = f"{bound.type.name} takes one child. Put them in a behavior.sequence."
            self._report.error(location, message)
        if kind in (*COMPOSITES, *DECORATORS) and kind not in CONSTANTS and not children:
            is_needed = kind in DECORATORS and not bound.node.bypass
            report = self._report.error if is_needed else self._report.warning
            report(bound.node.location, 'it has nothing to run. Add `children = ["name"]`.')

    def _find_root(self) -> Node | None:
        tops = [self._read(name) for name in self._kinds if name not in self._graph.parents]
        loose = [node for node in tops if node]
        roots = [node for node in loose if node.children or self._is_cut(node.name)] or loose
        if not roots:
            self._report.error(("kind",), "a tree needs a root. Add a behavior.selector node.")
            return None
        if len(roots) > 1:
            self._report.error(
                ("nodes", roots[1].name),
                f"a tree has one root, but {listing([node.name for node in roots])} have no "
                "parent. List all but one in some node's `children`, or bypass them.",
            )
            return None
        for node in loose:
            if node is not roots[0]:
                message = "it is no node's child, so it never runs."
                self._report.warning(("nodes", node.name), message)
        return roots[0]

    def _is_cut(self, name: str) -> bool:
        """Whether it is a branch that a test's stub has made a leaf."""
        return name in self.flow.stubs and bool(self._graph.children_of(name))

    def _read(self, name: str) -> Node | None:
        """A bypassed decorator leaves its child in its place, and anything else leaves nothing."""
        kind = self._kinds[name]
        written = () if self._is_cut(name) else self._graph.children_of(name)
        if name not in self._actions:
            return self._read(written[0]) if kind in DECORATORS and written else None
        node = Node(self._actions[name], kind, [*filter(None, map(self._read, written))])
        if kind in DECORATORS and written and not node.children:
            return None
        if kind in DECIDED_BY:
            self._check_order(node)
        elif kind == "parallel":
            self._check_count(node)
        elif kind == "random":
            self._check_weights(node, len(written))
        is_slow = kind in NOTES and kind not in DECIDED_BY
        node.lasts = is_slow or node.action.takes_time or any(c.lasts for c in node.children)
        return node

    def _check_order(self, node: Node) -> None:
        """Also drops the children that can't be reached."""
        for index, child in enumerate(node.children[:-1]):
            action = child.action
            if child.known == DECIDED_BY[node.kind]:
                if child.kind != CONDITION:
                    does = "succeeds" if child.known == SUCCESS else "fails"
                    message = f"it never runs, since {child.name!r} before it always {does}."
                    self._report.warning(("nodes", node.children[index + 1].name), message)
                del node.children[index + 1 :]
                return
            if action.takes_time and not ends_at_once(action) and node.setting("reactive"):
                self._report.warning(
                    node.action.bound.at("reactive"),
                    f"{child.name!r} takes time, and is started again whenever it has ended, so "
                    "the children after it can't last. Put it last, or under a behavior.guard.",
                )

    def _check_count(self, node: Node) -> None:
        bound = node.action.bound
        if node.setting("needs") != "count":
            if "count" in bound.keys:
                self._report.warning(bound.at("count"), '`count` needs `needs = "count"`.')
        elif node.setting("count") > len(bound.node.children):
            message = f"`count` is more than its {len(bound.node.children)} children."
            self._report.error(bound.at("count"), f"{message} It could never succeed.")

    def _check_weights(self, node: Node, count: int) -> None:
        weights = node.action.values.get("weights")
        if not isinstance(weights, Const) or (numbers := value_of(weights)) is None:
            return
        if len(numbers) != count or not all(0 <= each < math.inf for each in numbers):
            message = f"`weights` must be {count} numbers of 0 or more, one for each child."
            self._report.error(node.action.bound.at("weights"), message)


def ends_at_once(action: Action) -> bool:
    """Whether an action that takes time can end as it starts. A nested graph always can."""
    return action.chooses_at_once or action.bound.type.name.lower().endswith(".toml")


def _kind_of(bound: Bound) -> str | None:
    if bound.type.name in OWN_TYPES:
        return bound.type.name.removeprefix("behavior.")
    return ACTION if bound.type.declaration.is_action else None
