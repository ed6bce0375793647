"""What the child does."""

import contextlib
import functools
import mmap
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pyglm import glm

from ....compiler.loading import import_build
from ....compiler.stamps import Stamp
from ....runtime.assets.drafts import use_drafts
from ....runtime.blueprints import Blueprint, Scene
from ....runtime.packages import LASTING
from ....runtime.physics.rigid.imported import ImportedColliders
from ....runtime.render import Renderer
from ....runtime.sequences.showing import as_they_start
from ....runtime.terrain.standing import lift_of
from ....runtime.video.cues import with_videos_at_start
from ....runtime.visibility.regions import Zone
from ....runtime.world import Camera, GameObject, Light, View, World, view_of
from ...play.faults import report_error
from ..terrain.wet import Retoucher
from . import acting
from .dressing import SELECTED, Dressed
from .surveying import Surveyor

Command = Mapping[str, Any]

_LAMP = Light("sun", intensity=0.8)  # it shines from the eye. A view with no lights is lit anyway


class Session:
    """A build that fails leaves the one before."""

    def __init__(self, tell: Callable[..., None], memory: mmap.mmap) -> None:
        self._tell, self._memory = tell, memory
        self._world = World()
        self._objects: dict[str, GameObject] = {}  # by node
        self._pipeline: Dressed | None = None
        self._renderer: Renderer | None = None
        self._root = Path()
        self._assets: dict[str, str] = {}
        self._surveyor, self._retoucher = Surveyor(), Retoucher()
        self._make: Callable[[], Blueprint] | None = None  # the same world again
        self._with_particles: Callable[[View], View] | None = None
        self._played: set[str] = set()  # what tracks have changed in it

    def load(self, order: Command) -> None:
        """Runs a scene's code, and says what it made."""
        folder, root = Path(order["folder"]), Path(order["root"])
        changed = [
            file for file, now in order["assets"].items() if self._assets.get(file, now) != now
        ]
        changed = [file for file in changed if file not in order["drafts"]]  # which were just saved
        use_drafts(order["drafts"])
        self._root = LASTING[folder] = root
        self._surveyor.forget(changed)
        try:
            scene = import_build(folder, Stamp(*order["scene"]), root)
            made = (make := functools.partial(_blueprint_of, scene, root))()
            world, own = made.world, set(order["paths"].values())
            inner = [a for a in made.attachments if f"{a.owner.path}/{a.name}" not in own]
            pipeline = import_build(folder, Stamp(*order["pipeline"]), root)()
            found = {name: world.find(path) for name, path in order["paths"].items()}
            objects = {name: thing for name, thing in found.items() if thing}
            survey = self._surveyor.survey(world, objects, inner, root, folder)
            with_particles = _stills_of(made)
            if changed and self._renderer:
                self._replace_renderer(self._renderer, Dressed(pipeline), world)
        except BaseException as error:  # noqa: BLE001
            self._tell("loaded", folder=order["folder"], failure=self._line(error))
            return
        self._assets |= order["assets"]
        self._world, self._objects, self._pipeline = world, objects, Dressed(pipeline)
        self._make, self._played, self._with_particles = make, set(), with_particles
        self._tell("loaded", folder=order["folder"], failure="", **survey)

    def draw(self, order: Command) -> None:
        """Puts a picture in the shared memory."""
        began, size, pipeline = time.monotonic(), tuple(order["size"]), self._pipeline
        if pipeline is None:
            self._tell("blank", failure="")
            return
        pipeline.floor, pipeline.distance = order["floor"], order["distance"]
        pipeline.outline = order["outline"] * bool(order["selected"])
        try:
            renderer = self._renderer = self._renderer or Renderer(pipeline, self._root, size)
            renderer.pipeline = pipeline
            renderer.resize(size)
            renderer.draw(self._view(order))
            picture = renderer.read()
        except BaseException as error:  # noqa: BLE001
            self._tell("blank", failure=self._line(error))
            return
        self._memory[: picture.nbytes] = picture.data.cast("B")
        self._tell("frame", size=renderer.size, seconds=time.monotonic() - began)

    def _view(self, order: Command) -> View:
        posing = order["posing"]
        self._take_back_all_but(acting.changed_by(posing.get("tracks", ())))
        self._retoucher.follow(self._world, order["stroke"])
        with self._as_asked(order["poses"], order["lifts"], order["selected"], posing):
            view = self._retoucher.shown(as_they_start(view_of(self._world), self._world))
            view = with_videos_at_start(view, self._world)
            view = self._with_particles(view) if self._with_particles else view
            if rigs := posing.get("rigs"):
                shape_of = functools.partial(self._surveyor.shape_of, root=self._root)
                view = acting.with_rigs(view, self._world, rigs, shape_of)
        eye = np.array(order["matrix"], np.float32)
        lights = [*view.lights, (_LAMP, eye)] if order["lamp"] and view.lights else view.lights
        # Or a room would vanish as its region is drawn, until it had its portals.
        fixtures = [each for each in view.fixtures if not isinstance(each.data, Zone)]
        return replace(
            view, camera=(Camera(**order["lens"]), eye), lights=lights, fixtures=fixtures
        )

    def _take_back_all_but(self, played: set[str]) -> None:
        """Only a new world is sure to have nothing left of a track that has gone."""
        if self._make and not self._played <= played:
            world = self._world = (made := self._make()).world
            self._with_particles = _stills_of(made)
            found = {name: world.find(thing.path) for name, thing in self._objects.items()}
            self._objects = {name: thing for name, thing in found.items() if thing}
        self._played = played

    @contextlib.contextmanager
    def _as_asked(
        self,
        poses: Mapping[str, Any],
        dragged_lifts: Mapping[str, float],
        selected: list[str],
        posing: Command,
    ) -> Iterator[None]:
        """Moves what is being dragged and tags what is selected, for one picture."""
        world = self._world
        moved = {self._objects[name]: pose for name, pose in poses.items() if name in self._objects}
        posed = ((world.find(path), pose) for path, pose in posing.get("poses", {}).items())
        moved |= {thing: pose for thing, pose in posed if thing}
        tracks = posing.get("tracks", ())
        keyed = filter(None, (world.find(settings["object"]) for _, settings, _ in tracks))
        former = {thing: world.poses[thing.index].tolist() for thing in (*moved, *keyed)}
        if tracks:
            acting.play(world, tracks, posing["time"])
        lifts = {thing: lift_of(thing) for thing in moved}
        lifts |= {
            self._objects[name]: lift
            for name, lift in dragged_lifts.items()
            if name in self._objects
        }
        chosen = (self._objects[name].family() for name in selected if name in self._objects)
        rows = sorted({each.index for family in chosen for each in family})
        looks, known = world.looks[rows], list(world.look_ids)
        try:
            for thing, (position, turn, scale) in moved.items():
                thing.position = glm.vec3(*position) + glm.vec3(0, lifts[thing], 0)
                thing.scale = glm.vec3(*scale)
                thing.rotation = glm.quat_cast(glm.mat3(*np.transpose(turn).ravel().tolist()))
            for row, look in zip(rows, (known[number] for number in looks), strict=True):
                tagged = look._replace(tags=(*look.tags, SELECTED))
                world.looks[row] = world.look_ids.setdefault(tagged, len(world.look_ids))
            world._batches = None
            yield
        finally:
            world.looks[rows] = looks
            for thing, pose in former.items():
                world.set_pose(thing.index, slice(None), pose)

    def _replace_renderer(self, old: Renderer, pipeline: Dressed, world: World) -> None:
        """The old one has the last good assets, so it stays unless the new one can draw."""
        new = Renderer(pipeline, self._root, (8, 8))
        try:
            new.draw(view_of(world))
        except BaseException:
            new.close()
            raise
        self._renderer = new
        old.close()

    def _line(self, error: BaseException) -> str:
        return report_error(error, self._root, self._tell)


def _stills_of(made: Blueprint) -> Callable[[View], View] | None:
    if not any(hasattr(each.graph, "EMITTERS") for each in made.attachments):
        return None
    from ....runtime.particles.rehearsal import Stills

    return Stills(made.world, made.attachments).added_to


def _blueprint_of(scene: Scene, root: Path) -> Blueprint:
    made = Blueprint(scene)
    made.world._folder = root  # where baked light is looked for
    made.add_colliders(ImportedColliders(root))
    return made
