"""Sounds and videos that are dropped on a canvas."""

import contextlib
import re
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint

from ...nodes.port_types import ListOf
from ...runtime.assets import AssetError
from ...runtime.assets.media_suffixes import MIDI_SUFFIXES, SOUND_SUFFIXES, VIDEO_SUFFIXES
from ...runtime.audio.lengths import facts_of
from ..canvas.node_item import BoxItem
from ..canvas.picking import item_at
from ..diagram.changes import Changes
from ..diagram.offers import offers_for
from .states import clear_of_all
from .values import set_value

if TYPE_CHECKING:
    from ..graph_editor import GraphEditor


def drop_sound(editor: "GraphEditor", source: str, at: QPoint) -> bool:
    """Gives it to the port or the node that is there, or adds a node that plays it, if it can."""
    if not source.lower().endswith((*SOUND_SUFFIXES, *VIDEO_SUFFIXES)):
        return False
    item, point = item_at(editor.canvas, at), editor.canvas.mapToScene(at)
    sockets = (item.socket_at(point), *item.box.sockets) if isinstance(item, BoxItem) else ()
    for socket in filter(None, sockets):
        port = socket.port
        if port and port.asset and source.lower().endswith(port.asset) and not socket.is_wired:
            others = socket.held if isinstance(socket.held, list) else []
            is_list = isinstance(port.type, ListOf)
            set_value(editor, socket.end, [*others, source] if is_list else source)
            return True
    offers = {e.type: e for e in offers_for(editor.project.workspace, editor.document.path)}
    players = (offers[each] for each in _players(editor, source) if each in offers)
    if not (offer := next(players, None)):
        return False
    offer = offer._replace(name=re.sub(r"\W+", "_", PurePosixPath(source).stem))
    size = BoxItem(offer.box(offer.name, editor.diagram.kind)).size
    corner = clear_of_all(editor, (point.x(), point.y()), size)

    def add(changes: Changes) -> None:
        changes.edit.set(("nodes", changes.add(offer, corner), "file"), source)

    editor.apply_and_select("Add Sound", add)
    return True


def _players(editor: "GraphEditor", source: str) -> tuple[str, ...]:
    """The types that suit it, best first."""
    from ...runtime.audio.sources.files import MAX_CLIP_SECONDS

    if source.lower().endswith(VIDEO_SUFFIXES):
        return ()
    is_long = source.lower().endswith(MIDI_SUFFIXES)
    with contextlib.suppress(AssetError):  # which the node will show
        is_long = is_long or facts_of(editor.project.root / source).length > MAX_CLIP_SECONDS
    return ("audio.stream", "sound.music") if is_long else ("audio.clip", "sound.play")
