"""The models of one frame on the GPU, with their poses and materials."""

import functools
import itertools
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from ..assets import Model
from ..assets.model import Floats
from ..materials import MaterialGraph, Sampler
from ..node_packs import asset_path
from ..visibility.index_boxes import InstanceBoxes
from ..world import View
from ..world.looks import Overrides, Worn, worn_by
from ..world.made import Made, with_borrowed_poses
from ..world.view import Posed
from .device import LINGER, Device
from .frame_stacks import stack_for
from .gl_device import GlDevice
from .groups import Group
from .linking import usable
from .made_parts import while_alive, with_shader
from .models import GpuModel, GpuPart, Shading
from .posed_proxies import by_names
from .posing import Posing, fits
from .stillness import Watch
from .textures import texture_for

MANY = 1024  # instances, from which what is known of an array is kept while that lives
_UNMADE = Made(Model(()))


class Shelf:
    """It is the same whichever cameras see them.

    Attributes:
        models: Each entry of the view that has instances, with their matrices.
        outlines: Under a budget, what `models` has for still files: bounds, with no parts.
        poses: Those of the view that fit their models.
        posings: The same, on the GPU.
        groups: All the instances.
        notes: What steps keep until the frame ends.
        watch: What the frame has depended on.
    """

    def __init__(
        self,
        device: Device,
        folder: Path,
        view: View,
        entries: Mapping[str, Floats] | None = None,
        watch: Watch | None = None,
    ) -> None:
        self.device, self.folder = device, folder
        self.watch = watch or Watch()
        self.view = with_borrowed_poses(view if watch else self.watch.over(view))
        self.notes: dict[Hashable, Any] = {}
        self._loaded: dict[Hashable, GpuModel] = {}
        self.keeper = device.keeper if entries is None else None
        given = {k: e for k, e in (view.models if entries is None else entries).items() if len(e)}
        files = (each for each in given if each not in view.made)
        self._outlined = self.keeper.outlines(self, files) if self.keeper else {}
        self.outlines = {k: e for k, e in self._outlined.items() if not self._poses(k)}
        self.models = {
            path: (model, np.ascontiguousarray(matrices, np.float32))
            for path, matrices in given.items()
            if (model := self._entry(path))
        }
        self.poses = {
            path: posed
            for path, (model, _) in self.models.items()
            if (posed := self._poses(path)) and len(posed.instances)
            if not self._is_stand_in(path) and fits(path, model, posed)
        }
        self.posings = {
            path: Posing(cast(GlDevice, device), path, model, len(matrices), self.poses[path])
            for path, (model, matrices) in self.models.items()
            if path in self.poses
        }
        self.groups = tuple(each for path in self.models for each in self._groups_of(path))
        self._other_posings: dict[tuple[str, GpuModel], Posing] = {}
        self._shadings: dict[Hashable, tuple[list[Shading], Made | None]] = {}
        self._looks: dict[str, Sequence[int]] = {}
        self._boxes: dict[str, InstanceBoxes] = {}
        self._reaches: dict[str, float] = {}
        self.has_baked_light = any(hasattr(e.data, "is_baked_light") for e in view.fixtures)
        if self.has_baked_light and entries is None:
            from .baked.lightmaps import with_lightmaps
            from .baked.transfer import with_transfer

            self.groups = tuple(with_lightmaps(self, tuple(with_transfer(self, self.groups))))

    def close(self) -> None:
        """Lets go of what refers back to it, so that the world can use the view's arrays again."""
        self.groups = ()
        self.notes.clear()

    def keep_upcoming(self) -> None:
        """Loads what sequences and clips will show, so that none loads in mid play or is let go."""
        device, upcoming = self.device, self.view.upcoming
        if upcoming and isinstance(device, GlDevice):
            for path in upcoming.models:
                self.model_of(path)
            for path in upcoming.textures:
                texture_for(device, self.folder, Sampler(path))
            for reel in upcoming.reels:
                stack_for(device, self.folder, reel.sampler)

    def made_of(self, form: str | Made) -> Made | None:
        """Unless it is a plain file."""
        return self.view.made.get(form) if isinstance(form, str) else form

    def model_of(self, form: str | Made) -> GpuModel:
        """It is loaded if need be."""
        made = self.made_of(form)
        source = made.model if made else cast(str, form)
        if source not in self._loaded:
            self._loaded[source] = (
                self._file(source, is_made=made is not None)
                if isinstance(source, str)
                else self._made(source() if callable(source) else source, form)
            )
        return self._loaded[source]

    def is_lazy(self, path: str) -> bool:
        """Whether an entry is made only when it is drawn. `models` then has an empty one for it."""
        made = self.made_of(path)
        return made is not None and made.box is not None and callable(made.model)

    def has_parts(self, path: str) -> bool:
        """Whether there is anything to an entry."""
        if outline := self.outlines.get(path):
            return not outline.is_empty
        model, posing = self.models[path][0], self.posings.get(path)
        return bool(model.parts or (posing and posing.rig.parts)) or self.is_lazy(path)

    def boxes_of(self, path: str) -> InstanceBoxes:
        """Those of all an entry's instances in the world, brought up to date."""
        if path not in self._boxes:
            boxes = self._boxes[path] = self.device.keep(("boxes", path), InstanceBoxes, LINGER)
            box = posing.boxes if (posing := self.posings.get(path)) else self.box(path)
            boxes.update(self.models[path][1], box, self.reach(path))
        return self._boxes[path]

    def box(self, path: str) -> Floats:
        """Round an entry's model as it stands, in its own space."""
        made = self.made_of(path)
        given = None if made is None else made.box
        return self.models[path][0].box if given is None else np.asarray(given, np.float32)

    def reach(self, path: str) -> float:
        """How far shaders may move the vertices of an entry's instances."""
        if path not in self._reaches:
            made, most = self.made_of(path), 0.0
            if self.has_graphs:
                most = max((each.reach for each in self.graphs_of(path)), default=0.0)
            self._reaches[path] = most + (made.reach if made else 0.0)
        return self._reaches[path]

    @functools.cached_property
    def has_graphs(self) -> bool:
        """Whether anything wears a material graph."""
        overrides = (each for look in self.view.looks for each in look.overrides)
        return bool(self.view.model_overrides) or any(each.graph for each in overrides)

    def looks_of(self, path: str) -> Sequence[int]:
        """The numbers of those that an entry's instances have."""
        if path not in self._looks:
            numbers = self.view.model_looks.get(path)
            if numbers is None or len(self.view.looks) == 1:
                self._looks[path] = [0]
            elif len(numbers) < MANY:
                self._looks[path] = sorted(set(numbers.tolist()))
            elif not numbers.strides[0]:  # one number, broadcast
                self._looks[path] = [int(numbers[0])]
            elif numbers.flags.writeable:
                self._looks[path] = _distinct(numbers)
            else:
                find = functools.partial(_distinct, numbers)
                self._looks[path] = while_alive(self.device, numbers, "looks", find)
        return self._looks[path]

    def all_shadings(self, path: str, chosen: Sequence[bool] | None = None) -> Any:
        """Those of an entry's still parts, in each of its looks or of some."""
        group, looks = Group(path, path, self), self.view.looks
        for number in () if self.is_lazy(path) or path in self.outlines else self.looks_of(path):
            if chosen is None or chosen[number]:
                yield from self.shadings(group, looks[number].overrides)

    def graphs_of(self, path: str) -> list[type[MaterialGraph]]:
        """Those that an entry's instances may wear, found without loading it."""
        looks = (self.view.looks[each].overrides for each in self.looks_of(path))
        laid = itertools.chain(self.view.model_overrides.get(path, ()), *looks)
        return [each.graph for each in laid if each.graph]

    def posing_of(self, group: Group) -> Posing | None:
        """Another model than the entry's takes its poses by the names of its joints."""
        posing = self.posings.get(group.path) if group.is_posed else None
        own, matrices = self.models[group.path]
        if posing is None or (model := self.model_of(group.form)) is own:
            return posing
        if not (model.rig and own.rig):
            return None
        if (key := (group.path, model)) not in self._other_posings:
            posed, device = self.poses[group.path], cast(GlDevice, self.device)
            if model.rig.skeleton is not own.rig.skeleton:
                posed = by_names(posed, own.rig, model.rig)
            self._other_posings[key] = Posing(device, group.path, model, len(matrices), posed)
        return self._other_posings[key]

    def shadings(self, group: Group, overrides: Overrides) -> list[Shading]:
        """One for each of its parts."""
        form, posing, made = group.form, self.posing_of(group), self.made_of(group.form)
        key = group.path, form if isinstance(form, str) else id(form), overrides, posing is None
        if key not in self._shadings:
            model, imported = self.model_of(form), self.view.model_overrides
            own = imported.get(form) if isinstance(form, str) else None
            laid = (own or imported.get(group.path, ())) + overrides
            shadings = [
                model.shading(part, laid, self._worn(part, laid), self.folder)
                for part in (posing.rig if posing else model).parts
            ]
            if made and made.shader:
                shadings = [with_shader(e, made.shader_of(n)) for n, e in enumerate(shadings)]
            self._shadings[key] = posing.rig.deformed(shadings) if posing else shadings, made
        return self._shadings[key][0]

    def _poses(self, path: str) -> Posed | None:
        return self.view.poses.get(path)

    def _entry(self, path: str) -> GpuModel | None:
        """None while a budget's keeper is yet to learn its bounds."""
        if self.keeper and path not in self._outlined and path not in self.view.made:
            return None
        return self.outlines.get(path) or self.model_of(_UNMADE if self.is_lazy(path) else path)

    def _is_stand_in(self, path: str) -> bool:
        return bool(self.keeper and path in self._outlined and not self.keeper.holds(path))

    def _file(self, path: str, *, is_made: bool) -> GpuModel:
        if self.keeper:  # GLSL of its own, and what steps bake, wouldn't fit a placeholder
            return self.keeper.model(self, path, at_once=is_made)
        device = cast(GlDevice, self.device)  # or a budget's, which drops the uploads
        ready = self.view.scenery.models.get(path) if self.view.scenery else None
        return device.keep(
            path, lambda: GpuModel(device, asset_path(self.folder, path), ready), LINGER
        )

    def _made(self, model: Model, form: str | Made) -> GpuModel:
        device, made = cast(GlDevice, self.device), cast(Made, self.made_of(form))
        name = Path(form if isinstance(form, str) else "a made model")
        return while_alive(
            device, model, "model", lambda: GpuModel(device, name, model, made.attributes)
        )

    def _groups_of(self, path: str) -> list[Group]:
        if (posing := self.posings.get(path)) is None:
            return [Group(path, path, self)]
        is_posed = posing.rows >= 0
        groups = (Group(path, path, self, is_posed=e).only(is_posed == e) for e in (False, True))
        return [each for each in groups if len(each)]

    def _worn(self, part: GpuPart, overrides: Overrides) -> Worn | None:
        worn = worn_by(part.source.material.name, overrides) if overrides else None
        if worn and isinstance(self.device, GlDevice):
            return worn._replace(graph=usable(self.device, worn.graph))
        return worn


def _distinct(numbers: Any) -> list[int]:
    return np.bincount(numbers).nonzero()[0].tolist()
