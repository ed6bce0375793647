"""Works out which objects of a file make each level of detail, from names such as `Rock_LOD1`."""

import functools
import re
from collections.abc import Hashable, Mapping
from typing import TypeVar

from .files import Fault

Thing = TypeVar("Thing", bound=Hashable)

MAX_LEVELS = 16

_MARK = re.compile(
    r"(?:^|[\s_.\-:|(\[]+|(?<![A-Z])(?=LOD))(?i:lod)[ _\-]?(\d{1,3})(?![^\W_])[)\]]?"
)


@functools.lru_cache(64)
def level_in(name: str) -> tuple[str, int] | None:
    """The name without its mark, and the mark's number."""
    found = _MARK.search(name)
    return (name[: found.start()] + name[found.end() :], int(found[1])) if found else None


def levels_among(marks: Mapping[Thing, tuple[str, int | None]]) -> dict[int, set[Thing]]:
    """The things of each level, by its number, finest first. Each has a family, and maybe a mark.

    A family that ends early goes on as it last was, unless a new one has come to stand for it.
    """
    families: dict[str, dict[int | None, set[Thing]]] = {}
    for thing, (family, number) in marks.items():
        families.setdefault(family, {}).setdefault(number, set()).add(thing)
    always: set[Thing] = set()
    marked: list[dict[int, set[Thing]]] = []
    for family in families.values():
        own = {number: things for number, things in family.items() if number is not None}
        if own and 0 not in own and None in family:  # `Rock` beside `Rock_LOD1`
            own[0] = family[None]
        else:
            always |= family.get(None, set())
        marked += [own] * bool(own)
    if len(numbers := sorted({number for own in marked for number in own})) > MAX_LEVELS:
        raise Fault(f"it has {len(numbers)} levels of detail, over the limit of {MAX_LEVELS}")
    starts = {min(own) for own in marked}
    return {
        number: always.union(
            *(
                own[max(each for each in own if each <= number)]
                for own in marked
                if min(own) <= number and not any(max(own) < each <= number for each in starts)
            )
        )
        for number in numbers or [0]
    }
