"""The child's pictures of material graphs, on the preview's ball."""

import functools
from pathlib import Path

from PIL import Image

from ...compiler.kinds.material.previews import material_class
from ...compiler.workspace import Workspace
from ...graphs import GraphError
from ...runtime.assets import AssetError
from ..editors.material.booth import Booth
from ..editors.material.numbers import Loosened
from ..editors.material.staging import Staging
from ..play.faults import failure_line
from .portraits import SIDE

_booth = functools.cache(Booth)


class MaterialSitter:
    """A graph as it is saved. Raises `AssetError`."""

    def __init__(self, root: Path, path: Path) -> None:
        self._root, workspace = root, Workspace(root)
        unit = workspace.compile(path)
        if not unit.code:
            try:
                workspace.require([unit])
            except GraphError as error:
                raise AssetError(failure_line(error)) from None
        self.code, self._material = unit.code, Loosened(material_class(unit), {})
        self.files = self._material.files(root)

    def picture(self) -> Image.Image:
        """Raises `WireworkError`."""
        booth = _booth(self._root)
        try:
            pixels = booth.portrait(self._material, Staging(size=(SIDE, SIDE), zoom=1.08), 0.0)
        finally:
            if self.files:  # they may be large, or be saved again
                booth.close()
        return Image.fromarray(pixels).convert("RGB")
