"""The path of a file, which can be dropped on it."""

from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent

from ....runtime.frame_runs import runs_among
from ...assets.drops import accept_copy, files_in, sources_in, take_drop
from .picking import PickField


class AssetField(PickField):
    """It takes an asset of a type that its port does, from the browser or the desktop."""

    def build(self) -> None:
        super().build()
        self.line.setAcceptDrops(False)
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        data = event.mimeData()
        accept_copy(event, self._fitting(sources_in(data) or list(map(str, files_in(data)))))

    def dropEvent(self, event: QDropEvent) -> None:
        take_drop(self, event, self._use)

    def _fitting(self, names: list[str]) -> list[str]:
        return [name for name in names if name.lower().endswith(self.port.asset or "")]

    def _use(self, sources: list[str]) -> None:
        if fitting := self._fitting(sources):
            runs = runs_among(fitting) if self.port.asset_form == "frames" else []
            self.edited.emit((runs or fitting)[0])
