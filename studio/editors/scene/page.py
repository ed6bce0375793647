"""A scene's tab: the tree beside the 3D view, and what their commands do."""

from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from ....compiler.kinds.scene.contents import overridable, override_of, prefab_of
from ....compiler.units import Unit
from ....graphs import EditError
from ....graphs.fragments import copy_nodes
from ....runtime.assets import MODEL_SUFFIXES
from ....runtime.assets.formats import advice_for
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.assets.media_suffixes import SOUND_SUFFIXES, VIDEO_SUFFIXES
from ...diagram.model import Box
from ...diagram.offers import Offer, offer_of, offers_for
from ...diagram.values import default_of
from ...graph_editor import GraphEditor, Page
from ...inspector.slots import zero_of
from ...project_files import is_material
from ...search_box import SearchBox
from ..rig.booth import Booth
from ..terrain.plot import terrains_in
from ..terrain.sculptor import Sculptor
from ..terrain.starting import TERRAIN, add_layer
from .arrangement import Pending, is_attachment, is_object, node_of
from .edits import OBJECT, SceneChanges, is_free_standing, refuse_copies
from .eye import Pixel
from .fitting import Shape, fit_colliders
from .open_scene import OpenScene
from .placing import SOUND, add_models, add_video, set_material, set_texture
from .ports import Ports
from .space import AXES, Array, placed, vector
from .tree import ObjectTree

if TYPE_CHECKING:
    from ...window import StudioWindow
    from ..clip.timeline import Timeline

_TREE_WIDTH = 210
# How far above the ground some things start, since they would be of no use on it.
_HEIGHTS = {"scene.camera": 1.7, "scene.point_light": 2, "scene.spot_light": 3}
_HEIGHTS |= {"scene.region": 1.5, "scene.portal": 1.1, "scene.water": 0.5, "scene.river": 0.3}
_ON_TERRAIN = "scene.terrain_layer", "scene.vegetation", "scene.grass"


class ScenePage(Page):
    """Each command is one step of the document's undo."""

    opened = Signal(str)  # a node was double-clicked
    renamed = Signal(str, str)
    menu_requested = Signal(QPoint)

    def __init__(self, window: "StudioWindow", editor: GraphEditor) -> None:
        super().__init__()
        self._window = window
        self.scene = scene = OpenScene(editor, window.scenes.painter)
        self.booth, self.tree = Booth(window, scene, records=True), ObjectTree(scene)
        self.view, self.bar, self.posing = self.booth.view, self.booth.bar, self.booth.posing
        self.sculptor = Sculptor(self.view)
        self.booth.add_bar(self.sculptor.bar)
        self.tree.installEventFilter(self.sculptor)  # since a layer is chosen there
        self.search = SearchBox(self)
        self.timeline: Timeline | None = None
        self._choose: Callable[[Offer], object] = lambda offer: None
        self._menu_pixel: Pixel | None = None
        splitter = QSplitter(childrenCollapsible=False)
        lists = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        lists.addWidget(_column(self.tree.filter, self.tree))
        lists.addWidget(self.booth.panel)  # here, so that the view keeps its size as that comes
        lists.setSizes([2000, 3000])
        splitter.addWidget(lists)
        splitter.addWidget(self.booth)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([_TREE_WIDTH, 3 * _TREE_WIDTH])
        self._storeys = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._storeys.addWidget(splitter)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._storeys)
        self.setFocusProxy(self.view)
        self.commands = {
            "Cut": self._for_nodes(self.cut),
            "Copy": self._for_nodes(self.copy),
            "Paste": self.paste,
            "Select All": lambda: scene.select(scene.arrangement.names),
            "Add Node…": self.ask_to_add,
            "Rename": self.rename,
            "Duplicate": lambda: scene.apply("Duplicate", lambda c: c.duplicate(scene.objects)),
            "Bypass": self._for_nodes(editor.toggle_bypass),
            "Delete": self.delete,
            "Move Earlier": lambda: self._reorder(-1),
            "Move Later": lambda: self._reorder(2),
            "Frame All": self.view.frame,
            "Frame Selection": lambda: self.view.frame(scene.objects),
        }
        self.add_node = lambda written: self._put(written, self._pixel())
        self.search.chosen.connect(lambda offer: self._choose(offer))
        self.view.dropped.connect(self._drop_in_view)
        self.view.menu_requested.connect(self._offer_menu)
        self.tree.dropped.connect(lambda sources, parent: self._drop(sources, parent, None))
        self.tree.moved.connect(self._reparent)
        self.tree.hide_requested.connect(self.toggle_visible)
        # Queued, since renaming makes new rows while Qt still has the old one in hand.
        self.tree.renamed.connect(self.renamed, Qt.ConnectionType.QueuedConnection)
        self.tree.menu_requested.connect(self._offer_menu)
        self.view.opened.connect(lambda name: self.opened.emit(node_of(name)))
        self.tree.opened.connect(lambda name: self.opened.emit(node_of(name)))
        self.posing.changed.connect(lambda: self.tree.show_visible(self.posing.tableau.visible))
        if recorder := self.booth.recorder:
            recorder.recorded.connect(self.show_clip)
            recorder.changed.connect(self._follow_timeline)

    @property
    def owner(self) -> str | None:
        """The last selected object, or the one that the last selected graph acts on."""
        scene, names = self.scene.arrangement, self.scene.objects
        if not names or scene.is_object(names[-1]):
            return names[-1] if names else None
        return scene.graph.parents.get(names[-1])

    @property
    def prefab(self) -> Unit | None:
        """The scene that the one selected node places, if it does."""
        names, boxes = self.scene.editor.selected_nodes(), self.scene.editor.diagram.boxes
        node_type = boxes[names[0]].node_type if len(names) == 1 else None
        return node_type and prefab_of(node_type)

    def inspected(self, box: Box) -> Box:
        return self.posing.inspected(box)

    def divert(self, values: Pending) -> bool:
        return self.posing.divert(values)

    def checkpoint(self) -> Callable[[], object]:
        return self.posing.keying.checkpoint()

    def toggle_timeline(self) -> None:
        """While it shows a clip, edits that can be keyed are for that clip."""
        if self.timeline:
            self.timeline.setVisible(self.timeline.isHidden())
        else:
            self.timeline = self._window.clips.timeline_for(self.scene.editor)
            self.timeline.clip_changed.connect(self._follow_timeline)
            self._storeys.addWidget(self.timeline)
            self._storeys.setSizes([3 * self.height() // 5, 2 * self.height() // 5])
            self.timeline.show()
        if not self.timeline.isHidden():
            self._window.headroom.take()
        self.view.setFocus()
        self._follow_timeline()

    def show_clip(self, path: Path) -> None:
        """Opens one in the timeline."""
        if not self.timeline or self.timeline.isHidden():
            self.toggle_timeline()
        if self.timeline:
            self.timeline.show_clip(path)

    def toggle_recording(self) -> None:
        """Starts a macro, or ends it."""
        if (recorder := self.booth.recorder) and recorder.is_on:
            recorder.stop()
        elif recorder:
            if self.timeline and not self.timeline.isHidden():
                self.toggle_timeline()
            recorder.start()

    def rename(self) -> None:
        """The selected bone, or else the selected node."""
        if self.posing.joints:
            self.posing.bones.ask_for_name()
        else:
            self._for_nodes(self.tree.start_renaming)()

    def copy(self) -> None:
        """Puts the selection and all under it on the clipboard, as TOML."""
        text = copy_nodes(self.scene.arrangement.graph, self.scene.editor.selected_nodes())
        QGuiApplication.clipboard().setText(text)

    def cut(self) -> None:
        """Copies the selection, and removes it."""
        self.copy()
        self.scene.apply("Cut", lambda changes: changes.remove(self.scene.selection))

    def delete(self) -> None:
        """Removes the selection."""
        scene, posing = self.scene, self.posing
        if posing.bones.is_on or posing.joints:
            say = "Edit the bones (Shift+B) to delete one, or press Escape to delete the object."
            posing.bones.delete() if posing.bones.is_on else self.view.say(say)
            return
        scene.apply("Delete", lambda changes: changes.remove(scene.selection))
        if not scene.objects:  # or the node of a removed row would stay selected
            scene.select([])

    def paste(self) -> None:
        """Adds the clipboard's nodes."""
        text, (*_, last) = QGuiApplication.clipboard().text(), [None, *self.scene.objects]
        self.scene.apply("Paste", lambda changes: changes.paste(text, last))

    def group(self) -> None:
        """Puts the selection under a new object."""
        self.scene.apply("Group", lambda changes: changes.group(self.scene.objects))

    def ungroup(self) -> None:
        """Takes the objects from under the selected ones."""
        self.scene.apply("Ungroup", lambda changes: changes.ungroup(self.scene.objects))

    def fit(self, shape: Shape) -> None:
        """Gives each selected object a collider that holds its model."""
        names = self.scene.objects
        self.scene.apply(f"Fit {shape.capitalize()}", lambda c: fit_colliders(c, names, shape))

    def bring_camera(self) -> None:
        """Puts the scene's camera where the view is seen from."""
        camera, eye = self.scene.camera, self.view.eye
        points = eye.matrix[:3, 3], vector(eye.target)
        if camera and self.posing.is_keying:
            inverse = np.linalg.pinv(self.view.arrangement.space(camera))
            position, target = placed(inverse, vector(points)).round(3).tolist()
            if self.divert({camera: {"position": position, "look_at": target}}):
                return
        self.scene.apply("Move Camera", lambda changes: changes.aim(camera, *points))

    def overridable(self) -> list[str]:
        """The ports inside the selected prefab that it doesn't override yet."""
        if not (prefab := self.prefab):
            return []
        given = self.scene.arrangement.boxes[node_of(self.scene.selection[0])].keys
        return [key for key in overridable(prefab) if key not in given]

    def override(self, key: str) -> None:
        """Gives the selected prefab one of those, at the value that it has."""
        if prefab := self.prefab:
            port = override_of(prefab, key).port
            value = zero_of(port.type) if (value := default_of(port)) is None else value
            name = node_of(self.scene.selection[0])
            self.scene.apply("Override", lambda changes: changes.write({name: {key: value}}))

    def toggle_visible(self, names: Collection[str]) -> None:
        """Hides some objects, or shows them if all are hidden."""
        every = [Ports(self.inspected(self.scene.arrangement.boxes[name])) for name in names]
        every = [ports for ports in every if "visible" in ports]
        is_hiding = not all(ports.value("visible") is False for ports in every)
        if every and self.divert({ports.name: {"visible": not is_hiding} for ports in every}):
            return

        def change(changes: SceneChanges) -> None:
            refuse_copies(changes.scene, names)
            if not every:
                raise EditError("It has no `visible`. Bypass it instead, with M.")
            for ports in every:
                ports.check_unwired("visible")
                changes.write({ports.name: {"visible": False if is_hiding else None}})

        self.scene.apply("Hide" if is_hiding else "Show", change)

    def ask_to_add(self) -> None:
        """Offers all that a scene's tree can have. An object lands at the pointer."""
        pixel = self._pixel()
        self._ask("Add to the scene…", self._offers(), lambda offer: self._put(offer.type, pixel))

    def put_assets(self, sources: list[str]) -> None:
        """Adds models in the middle of the view."""
        self.setFocus()
        self._drop(
            sources, None, self.view.landing((self.view.width() / 2, self.view.height() / 2))
        )

    def ask_for_child(self, *, only_graphs: bool = False) -> None:
        """Offers what can go under the selected object."""
        if owner := self.owner:
            offers = [o for o in self._offers() if not only_graphs or is_attachment(o.node_type)]
            prompt = f"Attach a graph to {owner}…" if only_graphs else f"Add under {owner}…"
            self._ask(prompt, offers, lambda offer: self._add(offer, owner))

    def _follow_timeline(self) -> None:
        timeline, recorder = self.timeline, self.booth.recorder
        is_keying = timeline and not timeline.isHidden() and not (recorder and recorder.is_on)
        if (clip := timeline.clip if timeline and is_keying else None) != self.posing.keying.clip:
            self.booth.use(clip)
        self._window.menus.refresh()

    def _for_nodes(self, command: Callable[[], object]) -> Callable[[], None]:
        """The command, which a row of a table refuses."""

        def run() -> None:
            try:
                refuse_copies(self.scene.arrangement, self.scene.objects)
            except EditError as error:
                self.view.say(str(error))
            else:
                command()

        return run

    def _offers(self) -> list[Offer]:
        workspace = self.scene.editor.project.workspace
        offers = offers_for(workspace, self.scene.path)
        fitting = [o for o in offers if is_object(o.node_type) or is_attachment(o.node_type)]
        return sorted(fitting, key=lambda o: (o.type != OBJECT, o.type.endswith(".toml")))

    def _ask(self, prompt: str, offers: list[Offer], choose: Callable[[Offer], object]) -> None:
        x, y = self._pixel()
        self._choose = choose
        self.search.open(offers, self.view.mapTo(self, QPoint(round(x), round(y))), prompt)

    def _pixel(self) -> Pixel:
        """Where the pointer is, or was when the menu opened, or else the middle."""
        middle = self.view.width() / 2, self.view.height() / 2
        return self.view.pointer or self._menu_pixel or middle

    def _offer_menu(self, at: QPoint) -> None:
        self._menu_pixel = self.view.pointer
        self.menu_requested.emit(at)

    def _add(self, offer: Offer, parent: str | None, at: Array | None = None) -> None:
        def change(changes: SceneChanges) -> str:
            if parent is None and not is_free_standing(offer.type):
                raise EditError(f"{offer.type} acts on an object. Select one, or drop it on one.")
            if offer.type == TERRAIN:  # at the origin, where its places are the world's
                add_layer(changes, name := changes.add(offer, parent))
                return name
            return changes.add(offer, parent, None if at is None else at + lift)

        lift = AXES[1] * _HEIGHTS.get(offer.type, 0)

        self.scene.apply("Attach" if is_attachment(offer.node_type) else "Add", change)

    def _drop(self, sources: list[str], parent: str | None, at: Array | None) -> None:
        """Of the files that come with models, such as their textures, nothing is made."""
        written, workspace = sources[0], self.scene.editor.project.workspace
        models = [each for each in sources if each.lower().endswith(MODEL_SUFFIXES)]
        if parent and parent not in self.scene.arrangement.names:
            self.view.say(f"{parent!r} has gone while {written} was copied.")
        elif models:
            plain = offer_of(workspace.catalog.types[OBJECT])
            self.scene.apply("Add", lambda c: add_models(c, plain, models, parent, at), waits=True)
        elif sounds := [each for each in sources if each.lower().endswith(SOUND_SUFFIXES)]:
            sound = offer_of(workspace.catalog.types[SOUND])
            self.scene.apply("Add", lambda c: add_models(c, sound, sounds, parent, at, "file"))
        elif written.lower().endswith(VIDEO_SUFFIXES):
            self.scene.apply("Add", lambda changes: add_video(changes, parent, written))
        elif written.lower().endswith(IMAGE_SUFFIXES):
            self.scene.apply("Set Texture", lambda changes: set_texture(changes, parent, written))
        elif is_material(workspace, workspace.root / written):
            graph = workspace.compile(workspace.root / written)
            self.scene.apply("Set Material", lambda changes: set_material(changes, parent, graph))
        elif offer := next((each for each in self._offers() if each.type == written), None):
            self._add(offer, parent, at)
        elif advice := advice_for(PurePosixPath(written).suffix):
            self.view.say(f"{advice}.")
        else:
            self.view.say(f"{written} can't be put in this scene's tree.")

    def _drop_in_view(self, sources: list[str], at: Array, under: str | None) -> None:
        """An object lands at the point, and what acts on one goes under the node that is there."""
        has_model = any(each.lower().endswith(MODEL_SUFFIXES) for each in sources)
        is_image = sources[0].lower().endswith((*IMAGE_SUFFIXES, *VIDEO_SUFFIXES))
        scene, terrains = self.scene.arrangement, terrains_in(self.scene.arrangement)
        if sources[0] in _ON_TERRAIN and terrains:
            line = [under, *scene.ancestors(under)] if under else []
            self._drop(sources, next(e for e in (*line, *terrains) if e in terrains), None)
        elif has_model or (is_free_standing(sources[0]) and not is_image):
            self._drop(sources, self._ground_group() if sources[0] != TERRAIN else None, at)
        else:
            self._drop(sources, under, None)

    def _ground_group(self) -> str | None:
        """The `scene.on_ground` that is selected, or that the selected object is a child of."""
        scene, owner = self.scene.arrangement, self.owner
        near = filter(None, (owner, owner and scene.parent(owner)))
        return next(filter(scene.stands_children, near), None)

    def _put(self, written: str, pixel: Pixel) -> None:
        self.setFocus()
        self._drop_in_view([written], self.view.landing(pixel), self.owner)

    def _reparent(self, parent: str | None, before: str) -> None:
        names = self.scene.objects
        self.scene.apply("Reparent", lambda changes: changes.reparent(names, parent, before))

    def _reorder(self, by: int) -> None:
        graph = self.scene.arrangement.graph
        if (names := self.scene.objects) and (parent := graph.parents.get(names[0])):
            siblings = [*graph.children_of(parent), "", ""]
            self._reparent(parent, siblings[max(0, siblings.index(names[0]) + by)])


def _column(top: QWidget, rest: QWidget) -> QWidget:
    holder = QWidget(autoFillBackground=True)
    column = QVBoxLayout(holder)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    column.addWidget(top)
    column.addWidget(rest, 1)
    return holder
