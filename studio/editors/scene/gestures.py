"""What the mouse does in the 3D view, from a press to its release."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt

from . import picking
from .eye import Pixel
from .gizmo import ALL, Axes, Gizmo, Motion, Pull
from .marks import Grip, Lines
from .transforming import children_held

if TYPE_CHECKING:
    from .view import SceneView

Keys = Qt.KeyboardModifier


class Gesture:
    """A press that is released near where it began is a click."""

    text = ""  # shown beside the pointer
    lines: Sequence[Lines] = ()  # shown in the world

    def __init__(self, view: "SceneView", start: Pixel) -> None:
        self.view, self.start, self.at = view, start, start
        self.has_moved = False

    def follow(self, at: Pixel, keys: Keys) -> None:
        """The pointer has moved. `self.at` is where it was. Raises `EditError` to give up."""

    def drop(self, keys: Keys) -> None:
        """The drag has ended."""

    def end(self) -> None:
        """It is over, whether it was dropped or given up."""

    def click(self, keys: Keys) -> None:
        """Selects what is under the pointer, or on a second click the next thing behind that."""
        view, scene = self.view, self.view.scene
        if view.layer.click(self.start, keys):
            return
        found = view.under(self.start)
        if keys & (Keys.ShiftModifier | Keys.ControlModifier):
            toggled = [*scene.selection, *found[:1]]
            scene.select([name for name in toggled if toggled.count(name) == 1])
        elif view.is_second_click(self.start) and scene.selection in ([name] for name in found):
            scene.select([found[(found.index(scene.selection[0]) + 1) % len(found)]])
        else:
            scene.select(found[:1])


class Looking(Gesture):
    """Orbits or pans."""

    def __init__(
        self, view: "SceneView", start: Pixel, clicked: Callable[[], object], *, pans: bool
    ) -> None:
        super().__init__(view, start)
        self._clicked, self._pans = clicked, pans

    def follow(self, at: Pixel, keys: Keys) -> None:
        move = self.view.eye.panned if self._pans else self.view.orbited
        self.view.look(move(at[0] - self.at[0], at[1] - self.at[1]))

    def click(self, keys: Keys) -> None:
        self._clicked()


class Banding(Gesture):
    """Selects by a rectangle. With Shift it adds, and with Ctrl it takes away."""

    def drop(self, keys: Keys) -> None:
        view, scene = self.view, self.view.scene
        if not scene.is_edited:
            return
        held = picking.within(view.arrangement, view.overlay.icons, view.eye, self.start, self.at)
        rest = [name for name in scene.selection if name not in held]
        if keys & Keys.ControlModifier:
            scene.select(rest)
        else:
            scene.select([*(rest if keys & Keys.ShiftModifier else ()), *sorted(held)])


class Transforming(Gesture):
    """Drags a part of the gizmo. With Shift, the middle of the move gizmo goes over surfaces."""

    def __init__(self, view: "SceneView", start: Pixel, gizmo: Gizmo, axes: Axes) -> None:
        super().__init__(view, start)
        self.pull, self._move = Pull(gizmo, axes, start), view.layer.mover(gizmo.pivot)

    def follow(self, at: Pixel, keys: Keys) -> None:
        view, gizmo = self.view, self.pull.gizmo
        if keys & Keys.ShiftModifier and (gizmo.tool, self.pull.axes) == ("move", ALL):
            point = view.landing(at, keys, set(view.scene.arrangement.walk(view.scene.objects)))
            motion = Motion(
                point - gizmo.pivot, text="   ".join(f"{n:.2f}" for n in point), lands=True
            )
        else:
            motion = self.pull.to(at, view.steps_with(keys))
        self.text = motion.text
        self._move(motion)

    def drop(self, keys: Keys) -> None:
        self.view.layer.drop(self.pull.gizmo.tool.capitalize())


class Gripping(Gesture):
    """Drags a handle."""

    def __init__(self, view: "SceneView", start: Pixel, grip: Grip) -> None:
        super().__init__(view, start)
        self._grip = grip

    def follow(self, at: Pixel, keys: Keys) -> None:
        view, grip, is_level = self.view, self._grip, bool(keys & Keys.ShiftModifier)
        step = view.steps_with(keys).metres
        if (values := grip.pulled(view.eye, self.start, at, step, is_level=is_level)) is not None:
            shown = values.get(grip.port, old := grip.subject.ports.value(grip.port))
            if np.ndim(shown) > 1:  # of a list of points, only the one in hand
                shown = next((a for a, b in zip(shown, old, strict=True) if a != b), "")
            self.text = f"{grip.port} {shown}"
            pending = {grip.subject.ports.name: values} if values else {}
            holds = grip.position_for is not None
            view.preview(children_held(view.scene.arrangement, pending) if holds else pending)

    def drop(self, keys: Keys) -> None:
        self.view.commit(f"Change {self._grip.port}")

    def click(self, keys: Keys) -> None:
        pass
