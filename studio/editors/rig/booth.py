"""A 3D view with its tools, in which models are posed. Scenes' tabs and clips' both have one."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from ....runtime.object_paths import whole_path
from ..clip.addresses import Address
from ..scene.bar import Bar
from ..scene.open_scene import OpenScene
from ..scene.view import SceneView
from .banner import Banner
from .panel import RigPanel
from .posing import Posing
from .recorder import Recorder
from .tableau import node_round

if TYPE_CHECKING:
    from ...window import StudioWindow
    from ..clip.open_clip import OpenClip

_INSPECTOR_MS = 120  # between its updates, while the playhead moves


class Booth(QWidget):
    """It has a `recorder` if its scene can be edited. Its owner finds room for `panel`."""

    def __init__(self, window: "StudioWindow", scene: OpenScene, *, records: bool) -> None:
        super().__init__(autoFillBackground=True)
        self._window, self.scene = window, scene
        self.view = view = SceneView(scene)
        self.posing = view.layer = Posing(view)
        self.recorder = Recorder(self.posing) if records else None
        self.bar, self.banner = Bar(view), Banner(self.posing, self.recorder)
        self.panel = RigPanel(self.posing, lambda name: window.menus.actions[name].trigger())
        view.overhang(self.banner)
        self._row, self._column = QHBoxLayout(self), QVBoxLayout()
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(0)
        self._row.addLayout(self._column, 1)
        self._column.addWidget(self.bar)
        self._column.addWidget(view, 1)
        self.setFocusProxy(view)
        self._state: object = None
        self._selected: object = None
        self._is_picking = False
        self._soon = QTimer(self, singleShot=True, interval=_INSPECTOR_MS)
        self._soon.timeout.connect(scene.editor.shown)
        self.posing.changed.connect(self._refresh_menus)
        self.posing.changed.connect(self._choose_rows)
        if records:
            self.posing.keying.changed.connect(self._refresh_inspector)

    def add_bar(self, bar: QWidget) -> None:
        """Puts more tools just over the view."""
        self._column.insertWidget(self._column.indexOf(self.view), bar)

    def use(self, clip: "OpenClip | None") -> None:
        """Shows a clip at its playhead, and keys into it."""
        if former := self.posing.keying.clip:
            former.picked.disconnect(self._pick)
        if clip:
            clip.picked.connect(self._pick)
        self.posing.keying.use(clip)

    def _pick(self, address: Address) -> None:
        """A row of the timeline selects its object and its joint."""
        posing, path = self.posing, whole_path(self.posing.keying.home, address.object)
        if address.joint or address.morph:
            path = posing.tableau.figure(path) or path
        if name := node_round(self.scene.arrangement, path):
            self._is_picking = True
            self.scene.select([name])
            joint = posing.armature and address.joint and posing.armature.known_as(address.joint)
            posing.select([joint] if joint else [])
            self._is_picking = False

    def _choose_rows(self) -> None:
        """And the other way round."""
        posing, scene = self.posing, self.scene.arrangement
        former, self._selected = self._selected, (list(self.scene.objects), list(posing.joints))
        if (clip := posing.keying.clip) and former != self._selected and not self._is_picking:
            owners = {(posing.figure, joint) for joint in posing.joints}
            owners = owners or {(scene.path(name), "") for name in self.scene.objects}
            tracks = posing.keying.sample(scene).tracks.items()
            clip.select({}, [t.node.name for a, t in tracks if (a.object, a.joint) in owners])

    def _refresh_inspector(self) -> None:
        clip = self.posing.keying.clip
        if not (self._soon.isActive() or (clip and clip.is_playing)):
            self._soon.start()

    def _refresh_menus(self) -> None:
        posing, keying = self.posing, self.posing.keying
        history = keying.can_undo, keying.can_redo
        state = posing.figure, bool(posing.joints), posing.bones.is_on, keying.clip, history
        if (state := (state, posing.armature)) != self._state:
            self._state = state
            self._window.menus.refresh()
