"""`@bake_node`."""

import dataclasses
from collections.abc import Callable, Collection
from typing import Any

from ..decorators import MARK, Definition, node


def bake_node(
    name: str, *, revision: int = 1, ignores: Collection[str] = (), **options: Any
) -> Callable[[Definition], Definition]:
    """Makes a node type for bake graphs of a function, which must not change what it is given.

    An `Asset` port is a source, and is given as a whole path. With a `Result` port it is a save:
    it writes that file, and returns None. The other arguments are those of `node`.

    Args:
        name: What graph files call it.
        revision: Raising it makes the results of earlier ones stale. A project's own nodes need
            not, since an edit to their code does so.
        ignores: Fields of a scene's stage that it doesn't read, such as `cameras`. A change to
            those alone leaves its results fresh. If it gives a stage, it must hand them on.
    """

    def mark(definition: Definition) -> Definition:
        if isinstance(definition, type):
            raise TypeError("a bake node has no memory, so it is a function")
        declaration = getattr(node(name, **options)(definition), MARK)
        own = {"bakes": True, "revision": revision, "ignores": frozenset(ignores)}
        setattr(definition, MARK, dataclasses.replace(declaration, **own))
        return definition

    return mark
