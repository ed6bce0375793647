"""What an animation graph knows of the world. A game has its own, for its objects."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Scenery:
    """Each method is about all of a cast's characters, in the order of their rows."""

    def velocities(self) -> Array:
        """Each one's, in the world and in metres a second: (n, 3)."""
        raise NotImplementedError

    def matrices(self) -> Array:
        """From each one's model to the world: (n, 4, 4)."""
        raise NotImplementedError

    def positions(self, paths: Array | str) -> Array:
        """Where the object that each one names is, in the world, or NaN: (n, 3), or (1, 3)."""
        raise NotImplementedError

    def move(self, shifts: Array, turns: Array) -> None:
        """Takes a tick's root motion: (n, 3) in each model's space, and (n,) radians about Y."""
        raise NotImplementedError


class OpenGround(Scenery):
    """For a cast outside a game. Its arrays can be written to, and root motion moves them."""

    def __init__(self) -> None:
        self.position: Array = np.zeros((0, 3))
        self.heading: Array = np.zeros(0)  # in radians about Y
        self.velocity: Array = np.zeros((0, 3))
        self.objects: dict[str, Any] = {}  # the position of each thing that can be a target

    def add(self, count: int) -> None:
        """Puts more characters at the origin."""
        self.position = np.concatenate([self.position, np.zeros((count, 3))])
        self.velocity = np.concatenate([self.velocity, np.zeros((count, 3))])
        self.heading = np.concatenate([self.heading, np.zeros(count)])

    def remove(self, row: int) -> None:
        """Drops a character, and gives its place to the last."""
        for values in (self.position, self.velocity, self.heading):
            values[row] = values[-1]
        self.position, self.velocity = self.position[:-1], self.velocity[:-1]
        self.heading = self.heading[:-1]

    def velocities(self) -> Array:
        return self.velocity

    def matrices(self) -> Array:
        matrices = np.tile(np.eye(4), (len(self.heading), 1, 1))
        matrices[:, 0, 0] = matrices[:, 2, 2] = np.cos(self.heading)
        matrices[:, 0, 2] = np.sin(self.heading)
        matrices[:, 2, 0] = -matrices[:, 0, 2]
        matrices[:, :3, 3] = self.position
        return matrices

    def positions(self, paths: Array | str) -> Array:
        listed = [paths] if isinstance(paths, str) else paths
        return np.array([tuple(self.objects.get(path, [np.nan] * 3)) for path in listed], float)

    def move(self, shifts: Array, turns: Array) -> None:
        self.position += (self.matrices()[:, :3, :3] @ shifts[:, :, None])[:, :, 0]
        self.heading += turns
