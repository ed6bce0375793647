"""Reads a node's `moves`, and writes changed entries with the rest of its text left as it is."""

import math
from collections.abc import Mapping
from typing import Any

from ....compiler.expressions.folding import value_of
from ....compiler.expressions.literals import literal
from ....compiler.report import Problem
from ....nodes.baking.geometry.islands import IslandMove
from ....nodes.port_types import type_of
from ...diagram.changes import Changes

MOVES = "moves"
_ORDER = "island", "move", "turn", "scale"


def read_moves(written: Any) -> list[IslandMove]:
    """As the compiler does. Raises `Problem`."""
    moves = value_of(literal(written, type_of(list[IslandMove])))
    for each in moves:
        if not all(map(math.isfinite, (*each.move, each.turn, *each.scale))):
            raise Problem(f"the entry of {each.island!r} has a number that isn't finite.")
    return moves


def _numbers(move: IslandMove) -> dict[str, Any]:
    """To a millionth of the square, which is far less than a texel."""
    return {
        "move": [_short(each, 6) for each in move.move],
        "turn": _short(move.turn, 4),
        "scale": [_short(each, 6) for each in move.scale],
    }


def _short(number: float, digits: int) -> float:
    number = round(float(number), digits)
    return int(number) if number.is_integer() else number


_AT_REST = _numbers(IslandMove(""))


def write_moves(changes: Changes, node: str, revised: Mapping[int, IslandMove | None]) -> None:
    """Takes entries by their places. One that is None, or that does nothing, is removed."""
    edit, location = changes.edit, ("nodes", node, MOVES)
    count, added = len(edit.get(location) or ()), list[dict[str, Any]]()
    for place, move in sorted(revised.items(), reverse=True):
        numbers = _numbers(move) if move else _AT_REST
        if move is None or numbers == _AT_REST:
            edit.unset((*location, place))
        elif place >= count:
            added.append(
                {"island": move.island} | {k: v for k, v in numbers.items() if v != _AT_REST[k]}
            )
        else:
            for key, value in numbers.items():
                if value == _AT_REST[key]:
                    edit.unset((*location, place, key))
                elif value != edit.get((*location, place, key)):
                    edit.set((*location, place, key), value, _ORDER)
    for entry in reversed(added):
        edit.append(location, entry)
    if edit.get(location):
        edit.spread(location)
    else:
        edit.unset(location)
