"""What a host's game and its nodes' contexts turn into for as long as they are debugged."""

import sys
from typing import Any, cast

from ...context import Context
from ..game import Boards, HostedGame, Member
from ..ghosts import Nobody
from .likenesses import Likeness
from .reading import names_in


class WatchedGame(HostedGame):
    """See `HostedGame`."""

    def context_of(self, name: str, member: Member, boards: Boards) -> Context:
        """See `HostedGame`."""
        return watched(super().context_of(name, member, boards))

    def ghost(self, path: str) -> Likeness:
        """See `HostedGame`."""
        if path not in self._ghosts:
            self._ghosts[path] = Likeness(path)
        return cast(Likeness, self._ghosts[path])


class _WatchedContext(Context):
    """Hands its object to a user's node through the world, where the recorder stands."""

    __slots__ = ()

    def __copy__(self) -> Context:
        return watched(super().__copy__())

    @property
    def object(self) -> Any:
        thing, world = self._agent.object, cast(Any, self._agent.world)
        if type(thing) is Nobody or not names_in(sys._getframe(1)):
            return thing
        return world._wrap("object", lambda same: same)(thing)


def watched(context: Context) -> Context:
    """The same one, from now on recorded."""
    context.__class__ = _WatchedContext
    return context
