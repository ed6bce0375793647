"""Edits an unwired value on its node."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QMenu

from ...compiler.expressions.conversions import choices_of
from ...nodes.port_types import core
from .. import theme
from ..diagram.animation_marks import CROSS_FADE
from ..diagram.fitting import declared_type
from ..diagram.model import End, Socket
from ..diagram.typed_values import as_typed, from_typed
from ..diagram.values import hex_color
from ..editors.animation.names import SORTS, names_in
from ..plain_text import caption

if TYPE_CHECKING:
    from ..graph_editor import GraphEditor

MAX_MENU_ITEMS = 200  # the rest can be typed


def set_value(editor: "GraphEditor", end: End, value: Any) -> None:
    """Writes a value as one step."""
    _write(editor, end, lambda: value)


def edit_value(editor: "GraphEditor", end: End) -> None:
    """Toggles it, offers its choices or colours, or lets it be typed."""
    socket = editor.diagram.socket(end)
    port = socket.port
    assert port
    if socket.editor == "bool":
        set_value(editor, end, socket.held is not True)
    elif socket.editor == "code":
        editor.canvas.select([end.node])
        editor.code_requested.emit(end.node, port.name)
    elif socket.editor == "color":
        _pick_color(editor, socket)
    elif socket.editor == "choice":
        choices = {each: each for each in choices_of(core(port.type))}
        _pop_up(editor, socket, _offer(editor, socket, choices))
    elif names := _names_for(editor, socket):
        _pick_name(editor, socket, names)
    else:
        _type(editor, socket)


def _names_for(editor: "GraphEditor", socket: Socket) -> list[str]:
    port, box = socket.port, editor.diagram.boxes[socket.end.node]
    is_naming = (box.subtitle, socket.label) == (CROSS_FADE, "motions")  # which makes them up
    if not port or port.refers not in SORTS or is_naming or isinstance(socket.held, dict):
        return []
    return names_in(editor, port.refers, box.name)


def _type(editor: "GraphEditor", socket: Socket) -> None:
    end, port = socket.end, socket.port
    assert port
    declared = declared_type(editor.diagram.boxes[end.node], socket)
    editor.typing.open(
        editor.canvas.mirror.boxes[end.node].field_of(end),
        as_typed(socket),
        lambda text: _write(editor, end, lambda: from_typed(text, port, declared)),
    )


def _pick_name(editor: "GraphEditor", socket: Socket, names: list[str]) -> None:
    """Of a list, a click puts one in or takes it out."""
    held, choices = socket.held, dict[str, Any]()
    for name in names[:MAX_MENU_ITEMS]:
        if isinstance(held, list):
            others = [each for each in held if each != name]
            choices[name] = (others if name in held else [*held, name]) or None
        else:
            choices[name] = name
    menu = _offer(editor, socket, choices)
    menu.addSeparator()
    menu.addAction("Type\N{HORIZONTAL ELLIPSIS}", lambda: _type(editor, socket))
    _pop_up(editor, socket, menu)


def _offer(editor: "GraphEditor", socket: Socket, choices: Mapping[str, Any]) -> QMenu:
    menu = QMenu(editor)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for text, value in choices.items():
        action = menu.addAction(caption(text))
        action.triggered.connect(lambda _=False, value=value: set_value(editor, socket.end, value))
        if isinstance(socket.held, list):
            action.setCheckable(True)
            action.setChecked(text in socket.held)
        elif text == socket.held:
            menu.setActiveAction(action)
    return menu


def _pop_up(editor: "GraphEditor", socket: Socket, menu: QMenu) -> None:
    field = editor.canvas.mirror.boxes[socket.end.node].field_of(socket.end)
    menu.popup(editor.canvas.mapToGlobal(editor.canvas.mapFromScene(field.bottomLeft())))


def _write(editor: "GraphEditor", end: End, value: Callable[[], Any]) -> None:
    if end.node in editor.diagram.boxes:  # a reload may have taken it while a dialog was open
        editor.apply(f"Set {end.path[0]}", lambda changes: changes.set_value(end, value()))


def _pick_color(editor: "GraphEditor", socket: Socket) -> None:
    first = theme.hex_to_color(hex_color(socket.held) or "#ffffff")

    def take(color: QColor) -> None:
        if color.rgba() != first.rgba() or socket.held is None:
            alpha = f"{color.alpha():02x}" if color.alpha() < 255 else ""
            set_value(editor, socket.end, color.name() + alpha)

    dialog = QColorDialog(editor)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel)
    dialog.setCurrentColor(first)
    dialog.colorSelected.connect(take)
    dialog.open()
