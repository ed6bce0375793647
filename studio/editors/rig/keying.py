"""Where a posed value goes: into the open clip, or aside until it is keyed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from ....compiler.kinds.clip.reading import TrackReading
from ....runtime.object_paths import is_within
from ..clip.addresses import Address, address_of
from ..clip.revisions import Changed, keyed, tidy_time
from ..scene.arrangement import Arrangement
from ..scene.open_scene import OpenScene
from ..scene.space import Array, from_angles, vector
from .materials import models_own
from .models import Armatures
from .showing import Sample, sample
from .tableau import Tableau, node_round, written_pose
from .values import (
    POSE_TYPES,
    Values,
    nearest_angles,
    port_values,
    recounted,
    rest_setting,
    to_relative,
)

if TYPE_CHECKING:
    from ..clip.open_clip import OpenClip


class _Step(NamedTuple):
    held: Values
    depths: tuple[int, int]  # of the tab's document and the clip's, then


class Keying(QObject):
    """`held` are the values that show and aren't keyed. It is also their history of undo."""

    changed = Signal()

    def __init__(self, scene: OpenScene, armatures: Armatures) -> None:
        super().__init__(scene)
        self._scene, self._armatures = scene, armatures
        self.clip: OpenClip | None = None
        self.held: Values = {}
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._dragged: object = None  # what a drag that writes as it goes has left so far
        self._sampled: tuple[tuple[object, ...], Sample] | None = None

    @property
    def home(self) -> str:
        """The path that `.` stands for: the clip's `object`, or else one that it is attached to."""
        scene, clip = self._scene.arrangement, self.clip
        if not clip:
            return ""
        if written := self._scene.home_of(clip.reading):
            return written
        for name, parent in scene.graph.parents.items():
            node_type = scene.boxes[name].node_type if name in scene.boxes else None
            if node_type and getattr(node_type.definition, "path", None) == clip.document.path:
                return scene.path(parent)
        return ""

    @property
    def depth(self) -> int:
        """How many steps `held` has taken."""
        return len(self._done)

    @property
    def can_undo(self) -> bool:
        """Whether the newest edit of all is one of its own."""
        return bool(self._done) and self._done[-1].depths == self._depths()

    @property
    def can_redo(self) -> bool:
        """Whether the last that was undone was."""
        return bool(self._undone) and self._undone[-1].depths == self._depths()

    def use(self, clip: "OpenClip | None") -> None:
        """A pose that was struck with no clip stays, to be keyed into the first."""
        if clip is self.clip:
            return
        if former := self.clip:
            for signal, slot in self._links(former):
                signal.disconnect(slot)
            self.forget()
        self.clip = clip
        for signal, slot in self._links(clip) if clip else ():
            signal.connect(slot)
        self.changed.emit()

    def sample(self, scene: Arrangement) -> Sample:
        """The clip at its playhead."""
        if not (clip := self.clip):
            return Sample({}, {}, [], [])
        basis = clip.reading, scene, clip.time
        last = self._sampled
        if not (last and all(a is b for a, b in zip(last[0], basis, strict=True))):
            workspace, path = clip.project.workspace, clip.document.path
            where = self.home, scene, self._armatures
            found = sample(clip.reading, clip.time, *where, lambda w: workspace.asset(w, path))
            last = self._sampled = basis, found
        return last[1]

    def change(self, label: str, values: Values) -> None:
        """Keys them if auto-key is on, and else holds them. A drag is one step."""
        clip = self.clip
        if self._dragged == self._mark(label, values):
            self._take_back()
        before = self._mark(label, values)
        if clip and clip.auto_key:
            self.key(label, values)
        else:
            self.hold({**self.held, **values})
        is_dragging = QGuiApplication.mouseButtons() and self._mark(label, values) != before
        self._dragged = is_dragging and self._mark(label, values)

    def checkpoint(self) -> Callable[[], None]:
        """What takes back all that is held or keyed from now on, with its steps."""
        clip, (_, depth) = self.clip, self._depths()
        held, done, undone = self.held, list(self._done), list(self._undone)

        def go_back() -> None:
            if clip is self.clip:
                self._dragged = None
                while clip and clip.document.depth > depth:
                    clip.retract()
                if self.held is not held:
                    self.held, self._done, self._undone = held, list(done), list(undone)
                    self.changed.emit()

        return go_back

    def hold(self, held: Values) -> None:
        """Shows these in place of those that were held, as one step."""
        if held != self.held:
            self._done.append(_Step(self.held, self._depths()))
            self._undone, self.held = [], held
            self.changed.emit()

    def forget(self) -> None:
        """Drops what is held, and its history."""
        self.held, self._done, self._undone = {}, [], []
        self.changed.emit()

    def undo(self) -> None:
        """Takes back the last change to what is held."""
        self._travel(self._done, self._undone)

    def redo(self) -> None:
        """Brings it back."""
        self._travel(self._undone, self._done)

    def key(self, label: str, values: Values) -> None:
        """At the playhead. A new track starts from the scene's own value, at 0."""
        clip, scene = self.clip, self._scene.arrangement
        assert clip
        if clip.is_playing:
            clip.play(False)
        self._adopt(values)
        tracks, time = self.sample(scene).tracks, tidy_time(clip.time, clip.written.fps)
        changers, settings, tableau = {}, {}, self._unposed()
        for address, value in values.items():
            known = address_of(tracks[address]) if address in tracks else None
            own = known or address._replace(object=self._written(address.object))
            rest = None
            if address.joint and address.type == "track.rotation":
                rest = tableau.rest(address.object, address.joint).turn
                settings[own] = rest_setting(rest) | {"interpolation": "cubic"}
            changers[own] = self._changer(address, value, time, rest)
        if clip.change_at(label, changers, settings):
            self.held = {a: value for a, value in self.held.items() if a not in values}
            self._done, self._undone = [], []
            self.changed.emit()

    def _changer(
        self, address: Address, value: Any, time: float, rest: Array | None
    ) -> Callable[[TrackReading], Changed]:
        scene = self._scene.arrangement

        def change(track: TrackReading) -> Changed:
            new, first = value, None if track.keys or not time else self._own_value(address)
            if rest is not None:
                own = from_angles(list(track.settings["rest"]))
                first = first and recounted(first, rest, own, (0, 0, 0))
                near = track.curve.at(time) if track.keys else first or (0, 0, 0)
                new = recounted(value, rest, own, near)
            elif track.settings.get("relative") and (base := written_pose(scene, address.object)):
                new = to_relative(address.type, vector(value), base)
                first = first and to_relative(address.type, vector(first), base)
                if address.type == "track.rotation" and track.keys:
                    near = track.curve.at(time)
                    new = tuple(nearest_angles(from_angles(new), near).round(4).tolist())
            keys = keyed(track, time, new)
            if first is None or first == new:
                return keys
            return dict(enumerate([*keyed(track, 0, first).values(), *keys.values()]))

        return change

    def _own_value(self, address: Address) -> Any:
        scene, found = self._scene.arrangement, {}
        if name := node_round(scene, address.object):
            for each in (name, *(() if scene.is_copy(name) else scene.graph.children_of(name))):
                found |= port_values(scene, each, self._scene.model_path)
        if address in found:
            return found[address]
        if address.type in POSE_TYPES or address.morph:
            return self._unposed().value(address)
        return models_own(scene, self._scene.editor.project.root, address)

    def _unposed(self) -> Tableau:
        """The scene as it is written, but with the models that show."""
        scene = self._scene.arrangement
        shown = {**self.sample(scene).values, **self.held}
        swaps = {a: value for a, value in shown.items() if a.type == "track.model"}
        return Tableau(scene, swaps, self._armatures)

    def _adopt(self, values: Values) -> None:
        """A clip that begins with one figure's joints is that figure's, as a graph needs it."""
        clip, paths = self.clip, {each.object for each in values}
        is_of_rig = len(paths) == 1 and all(each.joint or each.morph for each in values)
        if clip and is_of_rig and not (clip.written.tracks or self.home):
            clip.set_setting("object", path := paths.pop())
            self._scene.editor.say(f"The clip's `.` is {path}, so any figure like it can play it.")

    def _written(self, path: str) -> str:
        home = self.home
        return f".{path.removeprefix(home)}" if home and is_within(path, home) else path

    def _links(self, clip: "OpenClip") -> list[tuple[Any, Callable[[], object]]]:
        return [(clip.changed, self._tell), (clip.switched, self._tell), (clip.seeked, self._leave)]

    def _tell(self) -> None:
        self.changed.emit()

    def _leave(self) -> None:
        self.hold({}) if self.held else self.changed.emit()

    def _depths(self) -> tuple[int, int]:
        return self._scene.editor.document.depth, self.clip.document.depth if self.clip else 0

    def _mark(self, label: str, values: Values) -> object:
        moment = self.clip and (self.clip.time, self.clip.auto_key)
        return label, set(values), self.depth, self._depths(), moment

    def _take_back(self) -> None:
        if self.clip and self.clip.auto_key:
            self.clip.retract()
        else:
            self.held = self._done.pop().held

    def _travel(self, source: list[_Step], sink: list[_Step]) -> None:
        if source:
            step = source.pop()
            sink.append(step._replace(held=self.held))
            self.held = step.held
            self.changed.emit()
