"""The sockets of a state's box and of its transitions."""

from collections.abc import Iterator, Mapping

from ....graphs import Node
from ....graphs.model import items_of, wires_in
from ....nodes.port_types import BOOL, FLOAT, INT, PortType
from ...diagram.model import End, Socket
from .model import TRANSITIONS, Arrow, Shape, State
from .reading import HOOKS, STARTS

_HOOKS: dict[Shape, tuple[str, ...]] = {"final": ("entry", "exit"), "history": ()}
_DOCS = {
    "entry": "Runs when the state is entered.",
    "tick": "Runs at each tick while the state is active.",
    "exit": "Runs when the state is left.",
}
_FED = {"if": BOOL, "after": FLOAT, "weight": FLOAT}


def state_sockets(node: Node, state: State) -> Iterator[Socket]:
    """A spare one shows only while its state, or its transition, is selected.

    A spare input never shows: it is where a wire that is dropped on the transition goes.
    """
    yield Socket(End(node.name, False, "control"), "", is_setting=True)  # the whole border
    shown = {row.path for row in state.rows}
    hooks = _HOOKS.get(state.shape, HOOKS)
    if state.is_possibility:
        hooks = ("entry",) if state.shape == "final" else ()
    for key in (*HOOKS, *STARTS):
        if (key,) in shown or key in hooks:
            end = End(node.name, True, "control", (key,))
            yield Socket(end, key, is_spare=(key,) not in shown, doc=_DOCS.get(key, ""))
    for path, table in items_of(node.keys.get(TRANSITIONS), (TRANSITIONS,)):
        if isinstance(table, Mapping):
            end = End(node.name, True, "control", (*path, "do"))
            is_spare = not any(wires_in(table.get("do"), ()))
            if not (is_spare and state.is_possibility):
                yield Socket(end, "do", is_spare=is_spare, doc="Runs when the transition fires.")
            for key, port_type in _FED.items():
                is_spare = not any(wires_in(table.get(key), ()))
                if not (is_spare and key == "weight"):
                    end = End(node.name, False, "data", (*path, key))
                    yield Socket(end, key, port_type, is_spare=is_spare)


def fed_end(arrow: Arrow, given: PortType | None) -> End:
    """Where a value that is dropped on a transition goes: a number is its time."""
    key = "after" if given in (FLOAT, INT) else "if"
    return End(arrow.id.state, False, "data", (*arrow.path, key))
