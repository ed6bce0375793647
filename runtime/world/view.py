"""What one picture shows: the hand-over from the game to presentation, which only reads it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .batching import batches_of
from .components import Camera, Light
from .fixtures import Fixture, fixtures_of
from .looks import Look, Overrides, Reel
from .made import Made
from .transforms import Floats
from .world import World

if TYPE_CHECKING:
    from ..assets import Model
    from ..ui.painting import Painting
    from ..video.cues import Cue


class Scenery(NamedTuple):
    """What a renderer needs to follow a game into a level."""

    pipeline: Any  # the class of the game's pipeline, with this level's effects
    replaces: Collection[Any]  # those of its other levels
    models: Mapping[str, "Model"]  # that were read as it loaded


class Upcoming(NamedTuple):
    """What sequences and clips will show. A renderer loads it at once, and keeps it."""

    models: Sequence[str] = ()
    textures: Sequence[str] = ()
    reels: Sequence[Reel] = ()
    runs: Sequence[tuple[str, ...]] = ()  # those of the models that are a mesh sequence's frames


class Posed(NamedTuple):
    """The instances of a model that have a pose. Its others stand as the file has them.

    A renderer keeps the arrays until the next picture, so give each view new ones.
    """

    instances: NDArray[np.integer[Any]]  # (k,) places in the model's entry of `View.models`
    joints: Floats  # (k, joints, 4, 4) in the model's space, with the skeleton's `base` applied
    morphs: Floats  # (k, morphs) weights


@dataclass(frozen=True)
class View:
    """The visible things at one moment. Matrices are (4, 4) and act on column vectors."""

    camera: tuple[Camera, Floats] | None  # None: frame everything
    lights: list[tuple[Light, Floats]]  # empty: light it as a studio would
    # The (n, 4, 4) world matrices of each model file's instances. Views share long arrays, which
    # are read-only: see `editions.moved_between`.
    models: dict[str, Floats]
    time: float = 0.0
    looks: Sequence[Look] = (Look(),)
    # The index in `looks` of each instance of a model. Those of a model not here have the first.
    model_looks: dict[str, NDArray[np.int32]] = field(default_factory=dict)
    # The (n, 4) linear RGBA that multiplies the base colour of each instance, if any has one.
    tints: dict[str, Floats] = field(default_factory=dict)
    scenery: Scenery | None = None  # of a game that has several levels
    # The (n, 4) values of each model's instances for a material's input. NaN is its default.
    material_inputs: Mapping[str, Mapping[Any, Floats]] = field(default_factory=dict)
    # The material graphs that each model's import settings give it. A look's lie over them.
    model_overrides: Mapping[str, Overrides] = field(default_factory=dict)
    # A number for each instance that stays its own from one view to the next.
    serials: dict[str, NDArray[np.int64]] = field(default_factory=dict)
    fixtures: Sequence[Fixture[Any]] = ()
    # Each camera of the scene by its path, hidden ones too.
    cameras: Mapping[str, tuple[Camera, Floats]] = field(default_factory=dict)
    poses: Mapping[str, Posed] = field(default_factory=dict)  # by the model's path
    # The (n,) share of each instance's pixels that is drawn, in a dither. 1 is all. One below 0
    # is the complement: -0.3 draws just the pixels that 0.3 leaves out, for a cross-fade.
    dissolves: Mapping[str, Floats] = field(default_factory=dict)
    # The (n,) place of each instance among its reel's frames, by the model's path and then by the
    # `material` of the override that gave the reel. 2.25 is frame 2, with a quarter of frame 3.
    frames: Mapping[str, Mapping[str, Floats]] = field(default_factory=dict)
    upcoming: Upcoming | None = None
    made: Mapping[str, Made] = field(default_factory=dict)  # by keys of `models` that are no file
    screens: Sequence["Painting"] = ()  # the interface, from back to front
    videos: Mapping[str, "Cue"] = field(default_factory=dict)  # by each `scene.video`'s path
    # It is another in another world, and after a snapshot has been restored.
    era: object = field(default=None, compare=False, repr=False)


def view_of(world: World, time: float = 0.0, share: float = 1.0) -> View:
    """The world through its first visible camera, a share of the way through the last tick."""
    matrices, shown = world.matrices(share), world.shown()
    cameras = [(lens, matrices[row].copy()) for row, lens in world.cameras.items() if shown[row]]
    lamps = np.fromiter(world.lights, np.intp)
    lights = list(compress(zip(world.lights.values(), matrices[lamps], strict=True), shown[lamps]))
    batches = batches_of(world)
    runs, looks, model_looks, tints, serials, dissolves, _ = batches
    models = world._matrices_by_model(runs, matrices)
    camera = cameras[0] if cameras else None
    lenses = world.cameras.items()
    view = View(
        *(camera, lights, models, time, looks, dict(model_looks), dict(tints)),
        material_inputs=world._inputs_shown(batches),
        model_overrides=world._model_overrides,
        serials=serials,
        fixtures=fixtures_of(world, matrices, shown),
        cameras={world.objects[row].path: (lens, matrices[row].copy()) for row, lens in lenses},
        dissolves=dissolves,
        era=world._era,
    )
    drawn = [each for each in view.fixtures if hasattr(each.data, "_add_to")]  # as made models
    for each in sorted(drawn, key=lambda each: each.path.count("/")):  # grass dresses its parent
        view = each.data._add_to(view, each, world)
    return view
