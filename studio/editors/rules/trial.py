"""The studio's end of `child.py`. A new question ends the one before it."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QProcess, Signal

from ....compiler import output
from ....compiler.stamps import Stamp
from ....compiler.units import Unit
from ....compiler.workspace import Workspace
from ...play.building import Build, Shelf

PATIENCE_S = 10


class Trial(QObject):
    """Nothing here waits for an answer."""

    answered = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._shelf = Shelf()
        self._process = process = QProcess(self)
        process.setStandardErrorFile(QProcess.nullDevice())
        process.finished.connect(self._finish)
        self.destroyed.connect(self._shelf.close)

    def ask(self, workspace: Workspace, unit: Unit, inputs: Mapping[str, Any], fact: str) -> None:
        """Runs a debug build. `inputs` is plain data, by keyword."""
        self.stop()
        stamp = Stamp(unit.module, unit.class_name, workspace.package)
        try:
            folder = self._shelf.put(
                Build(workspace.root, stamp, output.files_of([unit], Path()), {}, {})
            )
        except OSError as error:
            self.answered.emit({"fault": f"The build can't be written: {error.strerror}."})
            return
        self._shelf.drop_before(folder)
        request = {"folder": folder, "stamp": list(stamp), "root": str(workspace.root)}
        request |= {"inputs": inputs, "fact": fact, "seconds": PATIENCE_S}
        self._process.start(sys.executable, ["-P", "-X", "utf8", "-m", f"{__package__}.child"])
        self._process.write(json.dumps(request).encode())
        self._process.closeWriteChannel()

    def stop(self) -> None:
        """Forgets the question that is being answered."""
        self._process.blockSignals(True)
        self._process.kill()
        self._process.waitForFinished()
        self._process.blockSignals(False)

    def _finish(self) -> None:
        last = bytes(self._process.readAllStandardOutput().data()).strip().rpartition(b"\n")[2]
        fault = f"A node crashed, or took more than {PATIENCE_S} seconds."
        self.answered.emit(json.loads(last) if last.startswith(b'{"') else {"fault": fault})
