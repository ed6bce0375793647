"""The window's docks, and where they go."""

from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from .dock_title import DockTitle

_AREA = Qt.DockWidgetArea
# Each area's groups in order. The docks of a group are tabs, and the first is in front.
_ARRANGEMENT = {
    _AREA.LeftDockWidgetArea: (("Project",), ("Palette", "Find", "Review")),
    _AREA.TopDockWidgetArea: (
        ("Viewport", "Try"),
        ("Generated Code", "Plot", "Image", "Passes", "Renderers", "Shader"),
    ),
    _AREA.RightDockWidgetArea: (("Inspector",), ("Problems", "Log")),
}


class Visibility(QObject):
    """Whether a dock is on the screen. Qt calls one visible that is behind another's tab."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_seen = False

    def follow(self, dock: QDockWidget) -> None:
        """Call it before the dock is first shown."""
        dock.visibilityChanged.connect(self._note)

    def _note(self, is_seen: bool) -> None:
        self.is_seen = is_seen
        self.changed.emit()


class SetAside:
    """Hides the `idle` ones of an area's docks for a while. Other areas may change meanwhile."""

    def __init__(
        self, window: QMainWindow, near: Collection[QDockWidget], idle: Collection[QDockWidget]
    ) -> None:
        self._window = window
        seen = [each for each in near if not each.visibleRegion().isEmpty()]
        self._sizes = {each: room_of(window, each) for each in seen}
        self._hidden = [each for each in idle if each in near and not each.isHidden()]
        for dock in self._hidden:
            dock.hide()

    def bring_back(self) -> None:
        """Those that were in front are so again, at their sizes."""
        for dock in self._hidden:
            dock.show()
        sizes = {dock: size for dock, size in self._sizes.items() if not dock.isHidden()}
        for dock in sizes:
            dock.raise_()
        for axis, way in enumerate((Qt.Orientation.Horizontal, Qt.Orientation.Vertical)):
            if sizes:
                self._window.resizeDocks(list(sizes), [size[axis] for size in sizes.values()], way)
        if layout := self._window.layout():
            layout.activate()  # for whoever measures them next


def room_of(window: QMainWindow, dock: QDockWidget) -> tuple[int, int]:
    """Its size as `resizeDocks` counts it, which is with the tabs under it."""
    bars = window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    foot = dock.geometry().bottomLeft() + QPoint(1, 2)
    under = [bar.height() for bar in bars if bar.isVisible() and bar.geometry().contains(foot)]
    return dock.width(), dock.height() + max(under, default=0)


def make_docks(
    window: QMainWindow, panels: Mapping[str, QWidget], tools: Mapping[str, Sequence[QWidget]]
) -> dict[str, QDockWidget]:
    """A dock for each panel, by its title. Some have tools in their title bar."""
    window.setCorner(Qt.Corner.TopLeftCorner, _AREA.LeftDockWidgetArea)
    window.setCorner(Qt.Corner.TopRightCorner, _AREA.RightDockWidgetArea)
    window.setCorner(Qt.Corner.BottomLeftCorner, _AREA.LeftDockWidgetArea)
    window.setCorner(Qt.Corner.BottomRightCorner, _AREA.RightDockWidgetArea)
    window.setTabPosition(_AREA.AllDockWidgetAreas, QTabWidget.TabPosition.South)
    docks: dict[str, QDockWidget] = {}
    for title, panel in panels.items():
        dock = docks[title] = QDockWidget(title, window)
        dock.setObjectName(title)
        # A floating dock would be a window of its own, where the shortcuts don't reach.
        dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetFloatable)
        dock.setTitleBarWidget(bar := DockTitle(dock))
        for tool in tools.get(title, ()):
            bar.add(tool)
        dock.setWidget(panel)
        dock.setAutoFillBackground(True)
    return docks


def widen(window: QMainWindow, docks: Mapping[str, QDockWidget], title: str, width: int) -> None:
    """Lets a dock take room from those beside it, if it is narrower than it needs."""
    dock = docks[title]
    area, lack = window.dockWidgetArea(dock), width - dock.width()
    beside = [
        each
        for each in docks.values()
        if each is not dock and window.dockWidgetArea(each) == area
        if each.y() == dock.y() and not each.visibleRegion().isEmpty()
    ]
    if lack > 0 and beside:
        sizes = [max(1, each.width() - lack // len(beside)) for each in beside]
        window.resizeDocks([dock, *beside], [width, *sizes], Qt.Orientation.Horizontal)


def arrange(window: QMainWindow, docks: Mapping[str, QDockWidget]) -> None:
    """Shows every dock in its first place, at a size that suits the window."""
    for dock in docks.values():
        window.removeDockWidget(dock)
    for area, groups in _ARRANGEMENT.items():
        for first, *others in groups:
            window.addDockWidget(area, docks[first])
            docks[first].show()
            for title in others:
                window.tabifyDockWidget(docks[first], docks[title])
                docks[title].show()
            docks[first].raise_()

    def resize(orientation: Qt.Orientation, sizes: dict[str, float]) -> None:
        chosen = [docks[title] for title in sizes]
        window.resizeDocks(chosen, [round(size) for size in sizes.values()], orientation)

    across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
    width, height = window.width(), window.height()
    left, right = max(200, width * 0.14), max(290, width * 0.2)
    middle = width - left - right
    resize(across, {"Project": left, "Inspector": right})
    beside = max(middle * 0.45, min(400, middle / 2))  # for its many tabs
    resize(across, {"Viewport": middle - beside, "Generated Code": beside})
    resize(down, {"Viewport": height * 0.35})
    resize(down, {"Project": height * 0.35, "Palette": height * 0.65})
    resize(down, {"Inspector": height * 0.75, "Problems": height * 0.25})
