"""Writes a tree as a method for each branch, and for each leaf that takes time."""

from ....runtime.behavior import NOTES
from ...dataflow import Dataflow
from ...emit.actor_class import ActorClass, strings
from ...emit.code import quoted
from .composites import Composites
from .decorators import Decorators
from .leaves import Leaves, has_method
from .tree import ACTION, COMPOSITES, Node
from .watches import TreeClass, Watches


def write_tree(flow: Dataflow, root: Node, repeats: bool | None) -> None:
    """Gives the unit its code."""
    cls = TreeClass(flow)
    code, leaves, watches = cls.methods, Leaves(cls), Watches(cls)
    tools = cls, leaves, watches, cls.module.names.fresh("status")
    composites, decorators = Composites(*tools), Decorators(*tools)
    if repeats is not None:
        cls.constants.add(f"REPEATS = {repeats}")
    with code.method("_walk_tree", returns=cls.module.refer(str)):
        code.add(f"return {leaves.attempt(code, root).status}", root.name)
    if root.lasts:
        with code.method("_cancel"):
            code.add(leaves.abort(root))
    for node in root.descendants():
        if node.children:
            cls.tracing.row("Branch", node.name, node.kind, [each.name for each in node.children])
    ticks, branches = {}, {}
    for node in filter(has_method, root.descendants()):
        if node.kind == ACTION:
            leaves.write(code, node)
            ticks[node.name] = cls.method("tick", node.name)
            continue
        with code.method(cls.method("run", node.name), returns=cls.module.refer(str)):
            code.docstring(cls.doc_of(node.name))
            (composites if node.kind in COMPOSITES else decorators).write(node)
        watches.write(code)
        if node.lasts:
            children = strings(child.name for child in node.children)
            branches[node.name] = f"({quoted(node.kind)}, {children})"
            if node.kind in NOTES:
                _write_abort(cls, leaves, node)
    cls.index("BRANCHES", branches)
    cls.index("TICKS", ticks)
    cls.finish()


def _write_abort(cls: ActorClass, leaves: Leaves, branch: Node) -> None:
    code, leave = cls.methods, f"self._leave({quoted(branch.name)})"
    with code.method(cls.method("abort", branch.name)):
        if not (lasting := [child for child in branch.children if child.lasts]):
            code.add(leave)
            return
        with code.block(f"if {leave}"):
            for child in lasting:
                code.add(leaves.abort(child))
