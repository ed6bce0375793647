"""The sockets of a state's box and of its transitions."""

from collections.abc import Iterator, Mapping

from ....graphs import Node
from ....graphs.model import items_of, wires_in
from ....nodes.port_types import BOOL, FLOAT
from ...diagram.model import End, Socket
from .model import TRANSITIONS, Shape, State
from .reading import HOOKS, STARTS

_HOOKS: dict[Shape, tuple[str, ...]] = {"final": ("entry", "exit"), "history": ()}
_DOCS = {
    "entry": "Runs when the state is entered.",
    "tick": "Runs at each tick while the state is active.",
    "exit": "Runs when the state is left.",
}
_FED = {"if": BOOL, "after": FLOAT, "weight": FLOAT}


def state_sockets(node: Node, state: State) -> Iterator[Socket]:
    """A spare one shows only while its state, or its transition, is selected."""
    yield Socket(End(node.name, False, "control"), "", is_setting=True)  # the whole border
    shown = {row.path for row in state.rows}
    for key in (*HOOKS, *STARTS):
        if (key,) in shown or key in _HOOKS.get(state.shape, HOOKS):
            end = End(node.name, True, "control", (key,))
            yield Socket(end, key, is_spare=(key,) not in shown, doc=_DOCS.get(key, ""))
    for path, table in items_of(node.keys.get(TRANSITIONS), (TRANSITIONS,)):
        if isinstance(table, Mapping):
            end = End(node.name, True, "control", (*path, "do"))
            is_spare = not any(wires_in(table.get("do"), ()))
            yield Socket(end, "do", is_spare=is_spare, doc="Runs when the transition fires.")
            for key, port_type in _FED.items():
                if any(wires_in(table.get(key), ())):
                    yield Socket(End(node.name, False, "data", (*path, key)), key, port_type)
