"""What a scene's code describes. A game copies it: once for its scene, and at each spawn."""

import importlib
import math
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple

from .actor import Actor
from .errors import SnapshotError, WireworkError
from .graph import Graph
from .materials.tables import learn_materials
from .maths import Vec3, length
from .node_packs import asset_path
from .places import Place
from .scene_crowds import CrowdPlan
from .world import GameObject, World

if TYPE_CHECKING:
    from .paths import PathMap
    from .paths.surveys import Survey
    from .physics.rigid.imported import ImportedColliders

Scene = Callable[[], Callable[..., object]]  # which takes a `Place`, and its inputs


class Attachment(NamedTuple):
    """A graph that drives an object."""

    owner: GameObject
    name: str
    graph: type[Actor]
    inputs: dict[str, Any]
    crowd: CrowdPlan | None = None  # if the object is a crowd, whose agents all run the graph


class Ground(NamedTuple):
    """A scene's path map, which lies where the scene puts its object."""

    owner: GameObject
    image: str
    width: float
    survey: "Survey | None" = None  # in place of an image

    def load(self, folder: Path) -> "PathMap":
        """It stays level: of the object's rotation only the heading counts."""
        from .paths import PathMap

        matrix = self.owner.matrix()
        right = Vec3(matrix[0])
        width, yaw = self.width * length(right), math.degrees(math.atan2(-right.z, right.x))
        centre = Vec3(matrix[3])
        if self.survey is None:
            return PathMap.load(asset_path(folder, self.image), center=centre, width=width, yaw=yaw)
        from .physics.rigid.surveying import survey_of

        survey, above = self.survey, self.owner.parent
        if size := getattr(above and above.fixture, "size", None):  # a terrain, which it covers
            width = max(size[0] * length(right), size[1] * length(Vec3(matrix[2])))
            survey = survey.spanning(width)
        pixels = survey_of(self.owner._world, folder, survey, centre, width, yaw)
        return PathMap(pixels, center=centre, width=width, yaw=yaw)


class Blueprint:
    """A scene's objects, in a world of their own, and the graphs that go with them."""

    def __init__(self, scene: Scene, group: str = "", /, **inputs: Any) -> None:
        """`group` names an object to put round all the others."""
        self._scene, self._group = scene, group
        self.world = World()
        self.attachments: list[Attachment] = []
        self.animators: list[GameObject] = []
        self.terrains: list[GameObject] = []
        self.stands: list[GameObject] = []  # of vegetation, which may grow on those
        self.footings: list[GameObject] = []  # which stand things on terrains
        self.ground: Ground | None = None
        self.crowds: dict[GameObject, CrowdPlan] = {}
        self.uncollided: set[GameObject] = set()  # which want no collider from import settings
        self._imported: ImportedColliders | None = None
        learn_materials(self.world, scene)
        scene()(Place(self, parent=self.world.add(group) if group else None), **inputs)
        if self.animators:
            self._find_drivers()

    def _find_drivers(self) -> None:
        """Each animator belongs to the nearest object above it that has graphs."""
        owners = {each.owner for each in self.attachments}
        for thing in self.animators:
            part: Any = thing.part
            above, height = thing.parent, 0
            while above and above not in owners:
                above, height = above.parent, height + 1
            thing.part = replace(part, driver=height if above else 0)

    def add_colliders(self, imported: "ImportedColliders") -> None:
        """Makes its terrains, and adds their colliders and its models'. Raises `WireworkError`."""
        self._imported = imported
        for thing in (*self.terrains, *self.stands):
            typing.cast(Any, thing.fixture).lay(thing, imported.folder)
        for thing in self.footings:
            typing.cast(Any, thing.part).lay(thing)
        imported.add_to(self.world, self.uncollided)

    def given(self, inputs: Mapping[str, Any]) -> "Blueprint":
        """The same scene with some inputs, which are plain data. Raises `SnapshotError`."""
        if not inputs:
            return self
        from .plain_data import from_plain

        scene = self._scene()
        types, spelled = typing.get_type_hints(scene.__call__), getattr(scene, "KEYWORDS", {})
        source, values = getattr(scene, "SOURCE", "the scene"), {}
        for name, plain in inputs.items():
            if (keyword := spelled.get(name, name)) not in list(types)[1:-1]:
                raise SnapshotError(f"{source} has no input {name!r}")
            values[keyword] = from_plain(plain, types[keyword], f"input {name!r} of {source}")
        given = Blueprint(self._scene, self._group, **values)
        if self._imported:
            given.add_colliders(self._imported)
        return given

    def attach(
        self, owner: GameObject, name: str, graph: type[Actor], inputs: dict[str, Any]
    ) -> None:
        """Graphs run in the order in which they are attached."""
        self.attachments.append(Attachment(owner, name, graph, inputs, self.crowds.get(owner)))

    def lay_ground(
        self, owner: GameObject, image: str, width: float, survey: "Survey | None"
    ) -> None:
        """Gives the scene its path map."""
        if self.ground:
            raise ValueError(f"a scene has one path map, and {self.ground.owner.path!r} is that")
        self.ground = Ground(owner, image, width, survey)

    def handles(
        self,
        world: World,
        name: str = "",
        parent: GameObject | None = None,
        kept: Callable[[str], GameObject | None] = lambda path: None,
    ) -> dict[GameObject, GameObject]:
        """The object of another world that stands for each one here, parents first.

        Unless `kept` gives it, it is not in that world yet. `name` is for the outermost one.
        """
        copies: dict[GameObject, GameObject] = {}
        for original in self.world.objects:
            above = copies[original.parent] if original.parent else parent
            own = original.name if original.parent else name or original.name
            copy = world._stand_in(original, own, above)
            copies[original] = kept(copy.path) or copy
        return copies


def prefabs_of(scene: Scene) -> dict[str, Blueprint]:
    """All that can be spawned in a game of a scene, by file. Each has one outermost object."""
    found: dict[str, Blueprint] = {}
    pending = [scene]
    while pending:
        for source, prefab in _named_by(pending.pop()):
            if source not in found:
                found[source] = blueprint = Blueprint(prefab)
                if blueprint.ground:
                    raise WireworkError(
                        f"{source}: node {blueprint.ground.owner.name!r}: a prefab can't have a "
                        "path map. Put it in the game's scene, and let the prefab use path.paint"
                    )
                if sum(each.parent is None for each in blueprint.world.objects) != 1:
                    stem = PurePosixPath(source).name.partition(".")[0]
                    found[source] = Blueprint(prefab, stem or "group")
                pending.append(prefab)
    return found


def _named_by(scene: Scene) -> Iterator[tuple[str, Any]]:
    for source, name in getattr(scene, "PREFABS", {}).items():
        module = importlib.import_module(f".{name}", scene.__module__.rpartition(".")[0])
        for each in vars(module).values():
            if isinstance(each, type) and issubclass(each, Graph) and source == each.SOURCE:
                yield source, each
