"""The process that reads assets for the browser. It talks as `play/child.py` does.

Each command gets one `done`, whose `answer` has a `fault` if something went wrong:
    describe  `path`: the fields of `facts.Facts`
    turn      `path`, `turn` (a `facts.Turn`), `size`: `png`, in Base64
    materials `paths`: `names`, those of each model that can be read
    uses      `opened`, `texts`, `revision` (which changes with the project), `paths`, `unused`
              (whether to list those): `uses`, and maybe `unused`
"""

import base64
import contextlib
import functools
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..play.child import connect
from .facts import Turn

if TYPE_CHECKING:
    from ...compiler.assets import Uses
    from .describing import Describer


class Reader:
    """Each command imports what it needs, since a process gets only one of them."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._uses: tuple[int, Uses] | None = None

    def answer(self, command: dict[str, Any]) -> dict[str, Any]:
        """Never raises."""
        try:
            if command["do"] == "describe":
                return self._describer.describe(Path(command["path"]))
            if command["do"] == "turn":
                asked = Path(command["path"]), Turn(*command["turn"]), tuple(command["size"])
                return {"png": base64.b64encode(self._describer.turned(*asked)).decode()}
            if command["do"] == "materials":
                return {"names": _material_names(command["paths"])}
            return self._find_uses(command)
        except Exception as error:  # noqa: BLE001
            fault = str(error).removeprefix(f"{command.get('path')}: ") or type(error).__name__
            return {"fault": fault[:1].upper() + fault[1:].replace(f"{self._root}{os.sep}", "")}

    @functools.cached_property
    def _describer(self) -> "Describer":
        from .describing import Describer

        return Describer(self._root)

    def _find_uses(self, command: dict[str, Any]) -> dict[str, Any]:
        from ...compiler.assets import Uses
        from ...compiler.workspace import Workspace

        if self._uses is None or self._uses[0] != command["revision"]:
            texts = {Path(path): text for path, text in command["texts"].items()}
            self._uses = command["revision"], Uses(Workspace(command["opened"], texts=texts))
        uses, paths = self._uses[1], list(map(Path, command["paths"]))
        found = dict.fromkeys(use for path in paths for use in uses.of(path))
        outside = (use for use in found if not any(map(use.file.is_relative_to, paths)))
        answer = {"uses": [(str(file), *rest) for file, *rest in outside]}
        return answer | ({"unused": list(map(str, uses.unused()))} if command["unused"] else {})


def _material_names(models: list[str]) -> dict[str, list[str]]:
    from ...runtime.assets import AssetError
    from ...runtime.assets.loading import load_geometry

    names = {}
    for model in models:
        with contextlib.suppress(AssetError):
            names[model] = sorted(load_geometry(Path(model)).materials())
    return names


def main() -> None:
    """Runs until the studio closes the pipe."""
    if sys.platform != "win32":
        os.nice(5)  # the studio and the game come first
    commands, tell = connect()
    reader = Reader(Path(sys.argv[1]))
    while True:
        tell("done", answer=reader.answer(commands.get()))


if __name__ == "__main__":
    main()
