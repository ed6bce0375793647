"""What can lie between a 3D view and its scene. This one adds nothing; see `editors/rig/`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QPainter

from .arrangement import Arrangement, Pending
from .eye import Eye, Pixel
from .gizmo import Gizmo, Motion
from .space import Array

if TYPE_CHECKING:
    from .view import SceneView


class Layer(QObject):
    """It may pose the scene, and have parts of its own to draw, pick and drag."""

    def __init__(self, view: "SceneView") -> None:
        super().__init__(view)
        self.view = view

    def posed(self, written: Arrangement) -> Arrangement:
        """The scene as it should show. The view asks after every change."""
        return written

    def order(self) -> dict[str, Any]:
        """What the view's process needs to draw that. See `child.py`."""
        return {}

    def divert(self, pending: Pending) -> bool:
        """Whether it takes some ports' new values, in the file's place."""
        return False

    def camera_eye(self, eye: Eye) -> Eye | None:
        """What a camera that it moves sees now, if it may move one."""
        return None

    def gizmo(self, eye: Eye, usual: Callable[[], Gizmo | None]) -> Gizmo | None:
        """`usual` gives that of the selected nodes."""
        return usual()

    def mover(self, pivot: Array) -> Callable[[Motion], object]:
        """What shows a drag of the gizmo that starts now. That raises `EditError` to give up."""
        move = self.view.scene.mover(pivot)
        return lambda motion: self.view.preview(move(motion))

    def drop(self, label: str) -> None:
        """The drag has ended."""
        self.view.commit(label)

    def cancel(self) -> None:
        """No drag is under way any more."""

    def click(self, pixel: Pixel, keys: Qt.KeyboardModifier) -> bool:
        """Whether it takes a click, which then selects no node."""
        return False

    def has_part_at(self, pixel: Pixel) -> bool:
        """Whether it would."""
        return False

    def hover(self, pixel: Pixel | None) -> None:
        """The pointer is there, and not over a gizmo."""

    def escape(self) -> bool:
        """Whether it takes that key, which then leaves the selection alone."""
        return False

    def draw(self, painter: QPainter, eye: Eye) -> None:
        """Over the icons, and under the gizmo."""
