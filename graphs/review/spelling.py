"""Tells a value that was only written another way from one that was changed."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ..diagnostics import Location
from ..model import split_reference
from .values import Data, alike, as_list, is_number, table_at

_RESERVED_DEFAULTS = {"version": 1, "bypass": False, "doc": "", "children": []}


class KnownPorts(NamedTuple):
    """What only a node's type can say."""

    floats: Collection[str] = ()  # the inputs on which 1 is 1.0
    outputs: Collection[str] = ()


PortsOf = Callable[[str], KnownPorts]


class Spelling:
    """`ports_of` is asked seldom, and only when the answer depends on it."""

    def __init__(self, old: Data, new: Data, ports_of: PortsOf | None) -> None:
        self._versions = old, new
        self._ports_of = ports_of or (lambda _: KnownPorts())

    def is_same(self, old: Any, new: Any, at: Location) -> bool:
        """Whether two values at one place mean the same."""
        if len(at) == 3 and at[0] == "nodes" and at[2] in _RESERVED_DEFAULTS:
            old, new = (_RESERVED_DEFAULTS[str(at[2])] if v is None else v for v in (old, new))
        if not alike(old, new, str(at[-1])):
            return False
        if is_number(old) and type(old) is not type(new):
            return self._takes_floats(at)
        return self._has_same_ports(old, new, str(at[-1]))

    def _takes_floats(self, at: Location) -> bool:
        if at[0] == "nodes" and len(at) == 3:
            return at[2] in self._ports(self._versions[1], str(at[1])).floats
        if at[0] in ("inputs", "variables", "outputs") and at[2:] in ((), ("default",)):
            return "type" in table_at(self._versions[1], str(at[0]), str(at[1]))
        return True

    def _has_same_ports(self, old: Any, new: Any, key: str) -> bool:
        if isinstance(old, dict) and isinstance(new, dict):
            return all(self._has_same_ports(old[k], new[k], k) for k in old)
        if isinstance(old, list) or isinstance(new, list):
            pairs = zip(as_list(old, key) or (), as_list(new, key) or (), strict=True)
            return all(self._has_same_ports(one, other, "") for one, other in pairs)
        if key != "from" or not isinstance(old, str) or old == new:
            return True
        (node, old_port), (_, new_port) = split_reference(old), split_reference(new)
        unspoken = self._versions[0 if old_port is None else 1]
        is_section = node in ("inputs", "variables")
        outputs = table_at(unspoken, node) if is_section else self._ports(unspoken, node).outputs
        return list(outputs) == [old_port or new_port]

    def _ports(self, data: Data, node: str) -> KnownPorts:
        return self._ports_of(str(table_at(data, "nodes", node).get("type", "")))
