"""What a 3D view has besides the scene as it is written: a clip, a skeleton, and a pose."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter

from ....graphs import EditError
from ... import theme
from ...diagram.model import Box
from ..clip.addresses import Address
from ..scene import painting
from ..scene.arrangement import Arrangement, Pending
from ..scene.eye import Eye, Pixel
from ..scene.gestures import Keys
from ..scene.gizmo import Gizmo, Motion
from ..scene.layer import Layer
from ..scene.poses import Pose
from ..scene.space import AXES, Array, is_flat, placed, turn_of
from ..scene.transforming import movable, moved_pose
from ..scene.view import SceneView
from . import anchors, ports, riding, skeleton
from .bone_tool import BoneTool
from .keying import Keying
from .models import Armature, Armatures
from .showing import orders_for
from .tableau import Tableau
from .values import Values, changed_parts, pose_addresses, pose_ports


class Posing(Layer):
    """`figure` is the path of the selected model, and `joints` are selected in it."""

    changed = Signal()  # `tableau`, `figure` or `joints`

    def __init__(self, view: SceneView) -> None:
        super().__init__(view)
        self.scene = scene = view.scene
        self.armatures = Armatures(scene.editor.project.root)
        self.keying, self.bones = Keying(scene, self.armatures), BoneTool(self)
        self.tableau = Tableau(scene.arrangement, {}, self.armatures)
        self.figure: str | None = None
        self.joints: list[str] = []  # in the order of their choosing
        self.shows_bones = True
        self._dragged: Values = {}
        self._hot: str | None = None
        self._survey = scene.arrangement.survey
        self._selection: list[str] = []  # of objects
        self._skeleton: skeleton.Skeleton | None = None
        self.keying.changed.connect(self.show)
        scene.editor.project.history.travelled.connect(self.reread)

    @property
    def armature(self) -> Armature | None:
        """The figure's."""
        return self.tableau.armature(self.figure) if self.figure else None

    @property
    def is_keying(self) -> bool:
        """Whether edits are for a clip."""
        return self.keying.clip is not None and not self.bones.is_on

    def show(self) -> None:
        """Has the view take account of a change here."""
        self.view.show_again()

    def reread(self) -> None:
        """A model's import settings have been written."""
        self.armatures.forget()
        self.scene.painter.assets.hurry()
        self.show()

    def select(self, joints: Collection[str]) -> None:
        """Selects these joints alone."""
        self.joints = list(joints)
        self.show()

    def edit_bones(self, is_on: bool, *, is_adding: bool = False) -> None:
        """Goes between posing the figure and changing its skeleton."""
        self.bones.is_on, self.bones.is_adding, self.bones.head = is_on, is_adding, None
        self.show()

    def try_out(self, values: Values) -> None:
        """Shows the values that a drag has reached."""
        self._dragged = values
        self.show()

    def inspected(self, box: Box) -> Box:
        """See `Page`."""
        return ports.as_shown(self.tableau, box) if self.is_keying else box

    def divert(self, pending: Pending) -> bool:
        """See `Page`."""
        if not self.is_keying:
            return False
        named = ", ".join(dict.fromkeys(port for given in pending.values() for port in given))
        if not ports.keyable(self.tableau, pending):
            self.scene.editor.say(f"A clip can't key that, so `{named}` is changed in the scene.")
            return False
        try:
            values = ports.keys_for(self._settled(), pending, self.scene.model_path)
        except EditError as error:
            self.scene.editor.say(str(error))
            self.scene.editor.shown.emit()
        else:
            self.keying.change(f"Key {named}", values)
        return True

    def key_selection(self) -> None:
        """Keys what is held, or else the selected joints, or else the selected objects."""
        tableau, figure = self.tableau, self.figure
        if figure and self.joints:
            addresses = self._keyed_parts(figure, self.joints)
        else:
            names = [n for n in self.scene.objects if pose_ports(tableau.written, n)]
            addresses = [a for name in names for a in pose_addresses(tableau.written.path(name))]
        values = self._held() or {each: tableau.value(each) for each in addresses}
        self.keying.key("Key", values) if values else self.view.say("Select something to key.")

    def key_figure(self) -> None:
        """Keys every joint and morph, and what is held."""
        if (figure := self.figure) and (armature := self.armature):
            addresses = [*self._keyed_parts(figure, armature.names), *self.morphs()]
            values = {each: self.tableau.value(each) for each in addresses}
            self.keying.key("Key Pose", values | self._held())

    def morphs(self) -> list[Address]:
        """The figure's."""
        names = armature.morphs if (armature := self.armature) else ()
        return [Address("track.morph", self.figure or "", morph=name) for name in names]

    def reset(self) -> None:
        """Puts the selected joints at rest, or with none all, and the morphs."""
        tableau, keying = self.tableau, self.keying
        posed = [a for a in tableau.values if a.object == self.figure and (a.joint or a.morph)]
        posed = [a for a in posed if tableau.has(a) and (a.joint in self.joints or not self.joints)]
        keyed = keying.sample(tableau.written).values
        others = {a: value for a, value in tableau.values.items() if a not in posed}
        rest = Tableau(tableau.written, others, self.armatures)
        held = {a: value for a, value in keying.held.items() if a not in posed}
        values = {each: rest.value(each) for each in posed if each in keyed}
        if values and keying.clip and keying.clip.auto_key:
            keying.hold(held)
            keying.key("Reset to Rest", values)
        else:
            keying.hold(held | values)

    def posed(self, written: Arrangement) -> Arrangement:
        if written.survey is not self._survey:
            self._survey = written.survey
            self.armatures.forget()
        values = {**self.keying.sample(self.scene.arrangement).values, **self.keying.held}
        values = {} if self.bones.is_on else {**values, **self._dragged}
        self.tableau, self._skeleton = Tableau(written, values, self.armatures), None
        names, former = self.scene.objects, self.figure
        self.figure = self.tableau.figure_of(names[-1]) if len(names) == 1 else None
        armature, is_same = self.armature, (names, self.figure) == (self._selection, former)
        self._selection = names
        self.joints = [n for n in self.joints if armature and is_same and n in armature.numbers]
        if self.bones.is_on and not (armature and is_same):
            self.bones.is_on = self.bones.is_adding = False
            return self.posed(written)
        self.changed.emit()
        return self.tableau.scene

    def order(self) -> dict[str, Any]:
        order, keying = self.tableau.order(), self.keying
        held = orders_for(self.scene.arrangement, keying.held)
        orders = [*keying.sample(self.scene.arrangement).orders, *held]
        if orders and not self.bones.is_on:
            order |= {"tracks": orders, "time": keying.clip.time if keying.clip else 0}
        return order

    def camera_eye(self, eye: Eye) -> Eye | None:
        if not (clip := self.keying.clip):
            return None
        cut = riding.cut_to(self.tableau, clip.reading, clip.time, self.keying.home)
        camera = cut or self.scene.camera
        return riding.eye_of(self.tableau, camera, eye) if camera else None

    def gizmo(self, eye: Eye, usual: Callable[[], Gizmo | None]) -> Gizmo | None:
        if not (self.joints and (armature := self.armature)):
            return None if self.bones.is_on else usual()
        view, matrix = self.view, self._matrices()[armature.numbers[self.joints[-1]]]
        if self.bones.is_on and (self.bones.is_adding or self.joints[-1] not in armature.added):
            return None
        axes = turn_of(matrix) if view.is_local or view.tool == "scale" else AXES
        return Gizmo(view.tool, matrix[:3, 3], axes, eye)

    def mover(self, pivot: Array) -> Callable[[Motion], object]:
        tableau, names = self.tableau, movable(self.tableau.scene, self.scene.objects)
        if self.joints:
            return self._joint_mover()
        if not self.is_keying:
            return lambda m: self.view.preview(anchors.after_pull(tableau, names, pivot, m))

        def move(motion: Motion) -> None:
            values = {}
            for name in names:
                if anchors.is_anchored(tableau, name):
                    raise EditError(f"{name!r} goes with its joint. Close the clip to move it.")
                scene, path = tableau.scene, tableau.scene.path(name)
                new = moved_pose(scene.space(name), old := scene.object_pose(name), pivot, motion)
                values |= self._changes(pose_addresses(path), old, new)
            self.try_out(values)

        return move

    def drop(self, label: str) -> None:
        values, self._dragged = self._dragged, {}
        if self.bones.is_on:
            self.bones.drop(label)
        elif values:
            self.keying.change(label, values)
        else:
            super().drop(label)

    def cancel(self) -> None:
        self._dragged, self.bones.dragged = {}, None

    def click(self, pixel: Pixel, keys: Keys) -> bool:
        if self.bones.is_adding:
            self.bones.click(pixel)
            return True
        found = self._joints_at(pixel)
        if found and keys & (Keys.ShiftModifier | Keys.ControlModifier):
            toggled = [*self.joints, found[0]]
            self.select([name for name in toggled if toggled.count(name) == 1])
        elif self.view.is_second_click(pixel) and self.joints in ([name] for name in found):
            self.select([found[(found.index(self.joints[0]) + 1) % len(found)]])
        else:
            self.select(found[:1])
        return bool(found) or self.bones.is_on

    def has_part_at(self, pixel: Pixel) -> bool:
        return self.bones.is_on or bool(self._joints_at(pixel))

    def hover(self, pixel: Pixel | None) -> None:
        hot = next(iter(self._joints_at(pixel)), None) if pixel else None
        if hot != self._hot or self.bones.is_adding:
            self._hot = None if self.bones.is_adding else hot
            self.view.update()

    def escape(self) -> bool:
        if self.bones.is_adding:
            self.edit_bones(True)
        elif self.joints:
            self.select([])
        elif self.bones.is_on:
            self.edit_bones(False)
        else:
            return False
        return True

    def draw(self, painter: QPainter, eye: Eye) -> None:
        if not ((armature := self.armature) and (bones := self._bones()) and self.figure):
            return
        keyed = (a for a in self.keying.sample(self.scene.arrangement).values if a.joint)
        colors = dict.fromkeys(armature.added, skeleton.ADDED)
        if not self.bones.is_on:
            colors |= {a.joint: skeleton.KEYED for a in keyed if a.object == self.figure}
            colors |= {a.joint: theme.ERROR for a in self.keying.held if a.object == self.figure}
        bones.draw(painter, eye, colors, self.joints, self._hot)
        pointer = self.view.pointer
        if self.bones.is_adding and (start := self.bones.start(armature)) is not None:
            if eye.sees(point := placed(self.tableau.matrix(self.figure), start)):
                painting.draw_tether(painter, eye.project(point), pointer)
        elif self._hot and pointer:
            beside = pointer[0] + 20, pointer[1] - 26
            painting.draw_note(painter, self.view.rect(), self._hot, beside, theme.TEXT)

    def _held(self) -> dict[Address, Any]:
        return {a: value for a, value in self.keying.held.items() if self.tableau.has(a)}

    def _settled(self) -> Tableau:
        """Without a handle's drag."""
        return Tableau(self.scene.arrangement, self.tableau.values, self.armatures)

    def _keyed_parts(self, figure: str, joints: Collection[str]) -> list[Address]:
        """Their rotations, and whatever else of them has a track."""
        every = (each for joint in joints for each in pose_addresses(figure, joint))
        return [a for a in every if a.type == "track.rotation" or a in self.tableau.values]

    def _changes(self, addresses: list[Address], old: Pose, new: Pose) -> dict[Address, Any]:
        """Angles go on from those that show, so a drag can make several turns."""
        return changed_parts(addresses, old, new, self.tableau.value(addresses[1]))

    def _matrices(self) -> Array:
        """The figure's joints, in the world."""
        figure, armature, tableau = self.figure, self.armature, self.tableau
        assert figure
        assert armature
        own = self.bones.shown(armature)[0] if self.bones.is_on else tableau.joints(figure)
        return tableau.matrix(figure) @ own

    def _bones(self) -> skeleton.Skeleton | None:
        armature = self.armature if self.shows_bones or self.bones.is_on else None
        if armature and not self._skeleton:
            lengths = {n: bone.length for n, bone in (self.bones.dragged or armature.added).items()}
            self._skeleton = skeleton.skeleton_of(armature, self._matrices(), lengths)
        return self._skeleton

    def _joints_at(self, pixel: Pixel) -> list[str]:
        return bones.at(self.view.eye, pixel) if (bones := self._bones()) else []

    def _joint_mover(self) -> Callable[[Motion], None]:
        """Each turns and grows about itself, so a chain curls. Only the outermost are moved."""
        figure, armature, matrices = self.figure, self.armature, self._matrices()
        assert figure
        assert armature
        top, starts = self.tableau.matrix(figure) @ armature.base, {}
        for name in self.joints:
            parent, above = armature.parents[armature.numbers[name]], armature.parent(name)
            while above and above not in self.joints:
                above = armature.parent(above)
            if not (above and self.view.tool == "move"):
                space = top if parent < 0 else matrices[parent]
                starts[name] = space, self.tableau.joint_pose(figure, name)

        def move(motion: Motion) -> None:
            poses, values = {}, {}
            for name, (space, old) in starts.items():
                if is_flat(space / (np.abs(space[:3, :3]).max() or 1)):
                    raise EditError(f"The parent of {name!r} is scaled to nothing.")
                poses[name] = moved_pose(space, old, placed(space, old.position), motion)
                ends = (self.tableau.from_rest(figure, name, each) for each in (old, poses[name]))
                values |= self._changes(pose_addresses(figure, name), *ends)
            if self.bones.is_on:
                self.bones.drag(armature, poses)
            self.try_out({} if self.bones.is_on else values)

        return move
