"""Lets graphs use one point mass of a swarm as they would an object."""

from typing import TYPE_CHECKING

from ...maths import Quat, Vec3
from ...world import GameObject
from .table import Group
from .touching import path_of

if TYPE_CHECKING:
    from .system import Masses


class Ball(GameObject):
    """A handle, made when it is asked for and then thrown away. It has no parent."""

    __slots__ = ("_masses", "group", "number")

    def __init__(self, masses: "Masses", group: Group, number: int) -> None:
        super().__init__(masses.world, path_of(group.path, number), None)
        self._masses, self.group, self.number, self.tags = masses, group, number, group.tags

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ball) and (other.group, other.number) == (self.group, self.number)

    def __hash__(self) -> int:
        return hash(self.path)

    @property
    def exists(self) -> bool:
        """Whether its swarm is in the world, and it hasn't been destroyed."""
        return self._masses.holds(self)

    @property
    def index(self) -> int:
        """It has no row among the objects."""
        raise LookupError(
            f"{self.path!r} is one of a scene.point_masses, which has only a position and a "
            "velocity. For anything else, use an object with a scene.point_mass"
        )

    @property
    def position(self) -> Vec3:
        """Where it is."""
        return self._masses.position(self)

    @position.setter
    def position(self, value: Vec3) -> None:
        self._masses.place(self, value)

    @property
    def rotation(self) -> Quat:
        """It never turns."""
        return Quat()

    @rotation.setter
    def rotation(self, value: Quat) -> None:
        pass

    @property
    def scale(self) -> Vec3:
        """Its radius is no scale."""
        return Vec3(1)

    @scale.setter
    def scale(self, value: Vec3) -> None:
        GameObject.scale.__set__(self, value)  # which refuses
