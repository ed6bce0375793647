"""What the child tells of the game's path map: who walks where, and what has been painted."""

import itertools
from typing import Any

from ...runtime import Game

MAX_ROUTES = 200


class Walkers:
    """The paint may be large, so it is told only when it has changed."""

    def __init__(self) -> None:
        self._paint: dict[str, Any] | None = None

    @staticmethod
    def watch_tick(game: Game) -> None:
        """Call it before each tick."""
        if ground := game.world.path_map():
            ground._walked = []

    def report(self, game: Game) -> dict[str, Any] | None:
        """`image`, `routes` in its pixels, and maybe `paint`. None if the scene has no image."""
        ground, placed = game.world.path_map(), game.world._scene.ground
        if not (ground and placed and placed.image):
            self._paint = None
            return None
        trips = itertools.islice((trip for trip in ground._walked or () if trip.ahead), MAX_ROUTES)
        routes = [[ground._place.spot(at) for at in (trip.last, *trip.ahead)] for trip in trips]
        before, self._paint = self._paint, ground.snapshot()
        changed = {"paint": self._paint} if self._paint != before else {}
        return {"image": placed.image, "routes": routes, **changed}
