"""Images that are dropped on a material's canvas."""

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF

from ...nodes.library.material.textures import texture
from ...nodes.node_types import node_type_of
from ...nodes.shaders import TEXTURE
from ...runtime.assets.images import IMAGE_SUFFIXES
from ..canvas.node_item import BoxItem
from ..canvas.picking import item_at
from ..diagram.changes import Changes
from ..diagram.model import MATERIAL, Socket
from ..diagram.offers import offer_of
from .states import clear_of_all
from .values import set_value

if TYPE_CHECKING:
    from ..graph_editor import GraphEditor


def is_texture(editor: "GraphEditor", source: str) -> bool:
    """Whether it is the path of an image, and the graph can read one."""
    is_image = PurePosixPath(source).suffix.lower() in IMAGE_SUFFIXES
    return is_image and editor.document.graph.kind == MATERIAL


def drop_image(editor: "GraphEditor", source: str, at: QPoint) -> None:
    """Gives it to the node or the input that is there, or else adds a node that reads it."""
    item, point = item_at(editor.canvas, at), editor.canvas.mapToScene(at)
    if isinstance(item, BoxItem) and (socket := _taker(item, point)):
        is_table = isinstance(socket.held, dict) and not socket.is_default
        set_value(editor, socket.end, {**socket.held, "path": source} if is_table else source)
        return
    offer = offer_of(node_type_of(texture))
    size = BoxItem(offer.box(offer.name, MATERIAL)).size
    corner = clear_of_all(editor, (point.x(), point.y()), size)

    def add(changes: Changes) -> None:
        changes.edit.set(("nodes", changes.add(offer, corner), "image"), source)

    editor.apply_and_select("Add Texture", add)


def _taker(item: BoxItem, point: QPointF) -> Socket | None:
    """The texture in the row under a point, or else the box's first. A wired one takes none."""
    sockets = (item.socket_at(point), *item.box.sockets)
    takers = (each for each in sockets if each and each.type == TEXTURE and each.editor)
    return next(takers, None)
