"""Heights as a recipe in metres, which a terrain works out on a grid of its own choosing."""

import functools
import inspect
import math
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import xxhash

from ..node_packs import asset_path
from .grids import Floats, Grid

if TYPE_CHECKING:
    from .images import Relief

_MOST_KEPT_BYTES = 128 << 20
_FEW_SAMPLES = 10_000  # which are worked out about as fast as they are looked up
_MOST_SIMULATED = 1024  # cells a side

_kept: dict[str, Floats] = {}  # the least lately used first, so an edit redoes only what follows it
_lock = threading.Lock()  # a level loads on a thread


class Picture(NamedTuple):
    """Among a recipe's arguments, a height image. `make` gets its `Relief`."""

    path: str  # in the project


class Heights:
    """A height, or a mask from 0 to 1, for every place on the ground.

    `Heights(make, *arguments)` stands for `make(grid, *arguments)`, which gives an array that
    broadcasts to the grid. Arguments that are `Heights` reach it as read-only arrays. The others
    must say all there is to them in their `repr`. What is `slow` is cached on disk.
    """

    __slots__ = ("_arguments", "_cell", "_is_slow", "_make")

    def __init__(self, make: Callable[..., Any], *arguments: Any, slow: bool = False) -> None:
        self._make, self._arguments, self._is_slow = make, arguments, slow
        self._cell: float | None = None

    def _simulated(self, cell: float) -> "Heights":
        """Has it run on a grid of its own, so that no resolution sends it another way.

        What reads it gets the array just as `make` gave it, and has to resample that.
        """
        self._cell = cell
        return self

    def __repr__(self) -> str:
        return f"<Heights {self._make.__name__.strip('_')}>"

    def on(self, grid: Grid, folder: Path = Path()) -> Floats:
        """Read-only, `[row, column]`. Images are found from `folder`. Raises `AssetError`."""
        return Baking(folder).array(self, grid)

    def _source(self) -> Picture | None:
        """The image that it starts from, by each step's first input."""
        first = next((e for e in self._arguments if isinstance(e, Heights | Picture)), None)
        return first._source() if isinstance(first, Heights) else first


class Baking:
    """Works recipes out, with each image as it was when first asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests: dict[tuple[Heights, Grid], str] = {}
        self.relief = functools.cache(self._read)

    def _read(self, picture: Picture) -> "Relief":
        from .images import relief_of

        return relief_of(asset_path(self._folder, picture.path))

    def digest(self, step: Heights, grid: Grid) -> str:
        """Stands for what `array` would give."""
        if (key := (step, grid := _grid_for(step, grid))) not in self._digests:
            parts = [_code_of(step._make), grid, *(self._told(e, grid) for e in step._arguments)]
            self._digests[key] = xxhash.xxh3_128_hexdigest(repr(parts).encode())
        return self._digests[key]

    def _told(self, argument: Any, grid: Grid) -> Any:
        if isinstance(argument, Picture):
            return self.relief(argument).checksum
        return self.digest(argument, grid) if isinstance(argument, Heights) else argument

    def array(self, step: Heights, grid: Grid) -> Floats:
        """It is read-only."""
        from ..assets.cache import remembered

        digest, grid = self.digest(step, grid), _grid_for(step, grid)
        if (array := _kept.get(digest)) is None:
            make = functools.partial(self._made, step, grid)
            is_slow = step._is_slow and grid.rows * grid.columns > _FEW_SAMPLES
            array = remembered(digest, make) if is_slow else make()
            array.flags.writeable = False
        with _lock:
            _kept.pop(digest, None)
            _kept[digest] = array
            while len(_kept) > 256 or sum(e.nbytes for e in _kept.values()) > _MOST_KEPT_BYTES:
                del _kept[next(iter(_kept))]
        return array

    def _made(self, step: Heights, grid: Grid) -> Floats:
        arguments = [self._given(each, grid) for each in step._arguments]
        with np.errstate(all="ignore"):
            made = np.asarray(step._make(grid, *arguments), np.float32)
        return np.ascontiguousarray(made if step._cell else np.broadcast_to(made, grid.shape))

    def _given(self, argument: Any, grid: Grid) -> Any:
        if isinstance(argument, Picture):
            return self.relief(argument)
        return self.array(argument, grid) if isinstance(argument, Heights) else argument


def _grid_for(step: Heights, grid: Grid) -> Grid:
    if not step._cell:
        return grid
    cells = 2 ** round(math.log2(max(grid.width, grid.depth) / step._cell))
    return Grid.fitting(grid.width, grid.depth, int(min(max(cells, 8), _MOST_SIMULATED)) + 1)


@functools.lru_cache(maxsize=256)
def _code_of(make: Callable[..., Any]) -> str:
    """Stands for a function's code, and for this package's, so that an edit misses the cache."""
    total = xxhash.xxh3_128(f"{make.__module__}.{make.__qualname__}".encode())
    if "<" in make.__qualname__:  # a lambda or a closure, which may hold anything, is like no other
        total.update(secrets.token_bytes(16))
    for file in inspect.getfile(make), *sorted(Path(__file__).parent.glob("*.py")):
        total.update(Path(file).read_bytes() if Path(file).is_file() else repr(make).encode())
    return total.hexdigest()
