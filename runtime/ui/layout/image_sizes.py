"""The sizes of the images that widgets are measured by, which follow the files."""

from pathlib import Path

from ...assets import AssetError, load_image
from ...assets.following import Following
from ..tree import Tree
from ..widget import Widget

_AT_A_TIME = 8  # files that are looked at for each picture, since a screen may have hundreds

Pixels = tuple[int, int] | None

_followed = Following(lambda path: load_image(path).shape[1::-1], 4096)


def _size_of(path: Path) -> Pixels:
    try:
        across, down = _followed(path)
    except AssetError:  # which is reported when it is drawn
        return None
    return across, down


def measure_image(widget: Widget, name: str) -> Pixels:
    """Notes what the layout has gone by."""
    size = _size_of(path := widget.context.path(name) if widget.screen else Path(name))
    if widget.tree:
        widget.tree.cache.setdefault("images", {}).setdefault(path, size)
    return size


def follow_images(tree: Tree) -> None:
    """Has the tree measured again, if the next few of its files have another size."""
    known: dict[Path, Pixels] = tree.cache["images"]
    for path in list(known)[:_AT_A_TIME]:
        before, known[path] = known.pop(path), _size_of(path)
        if known[path] != before:
            tree.resized.update(tree.root.walk())
