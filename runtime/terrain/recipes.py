"""Heights as a recipe in metres, which a terrain works out on a grid of its own choosing."""

import functools
import inspect
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from ..node_packs import asset_path
from .grids import Floats, Grid

_MOST_KEPT_BYTES = 192 << 20

_kept: dict[str, Floats] = {}  # the least lately used first, so an edit redoes only what follows it
_lock = threading.Lock()  # a level loads on a thread


class Picture(str):
    """Among a recipe's arguments, the path of a height image. `make` gets its `Relief`."""

    __slots__ = ()


class Heights:
    """A height, or a mask from 0 to 1, for every place on the ground.

    `Heights(make, *arguments)` stands for `make(grid, *arguments)`, which gives an array that
    broadcasts to the grid. Arguments that are `Heights` reach it as read-only arrays. The others
    must say all there is to them in their `repr`. What is `slow` is cached on disk.
    """

    __slots__ = ("_arguments", "_is_slow", "_make")

    def __init__(self, make: Callable[..., Any], *arguments: Any, slow: bool = False) -> None:
        self._make, self._arguments, self._is_slow = make, arguments, slow

    def __repr__(self) -> str:
        return f"<Heights {self._make.__name__.strip('_')}>"

    def on(self, grid: Grid, folder: Path = Path()) -> Floats:
        """Read-only, `[row, column]`. Images are found from `folder`. Raises `AssetError`."""
        return _Baking(grid, folder).array(self)

    def _steps(self) -> Iterator["Heights"]:
        """It and all that it is made from, each once, the first inputs first."""
        pending, seen = [self], set[Heights]()
        while pending:
            if (step := pending.pop()) not in seen:
                seen.add(step)
                pending += [each for each in step._arguments[::-1] if isinstance(each, Heights)]
                yield step


class _Baking:
    def __init__(self, grid: Grid, folder: Path) -> None:
        self._grid, self._folder = grid, folder
        self._digests: dict[Heights, str] = {}
        self._relief = functools.cache(self._read)

    def _read(self, picture: Picture) -> Any:
        from .images import relief_of

        return relief_of(asset_path(self._folder, picture))

    def digest(self, step: Heights) -> str:
        if step not in self._digests:
            parts = [_code_of(step._make), self._grid, *map(self._described, step._arguments)]
            self._digests[step] = xxhash.xxh3_128_hexdigest(repr(parts).encode())
        return self._digests[step]

    def _described(self, argument: Any) -> Any:
        if isinstance(argument, Picture):
            return self._relief(argument).checksum
        return self.digest(argument) if isinstance(argument, Heights) else argument

    def array(self, step: Heights) -> Floats:
        from ..assets.cache import remembered

        if (array := _kept.get(digest := self.digest(step))) is None:
            is_slow = step._is_slow and self._grid.rows * self._grid.columns > 10_000
            array = remembered(digest, lambda: self._made(step)) if is_slow else self._made(step)
            array.flags.writeable = False
        with _lock:
            _kept.pop(digest, None)
            _kept[digest] = array
            while len(_kept) > 256 or sum(e.nbytes for e in _kept.values()) > _MOST_KEPT_BYTES:
                del _kept[next(iter(_kept))]
        return array

    def _made(self, step: Heights) -> Floats:
        arguments = [self._given(each) for each in step._arguments]
        with np.errstate(all="ignore"):
            made = np.asarray(step._make(self._grid, *arguments), np.float32)
        return np.ascontiguousarray(np.broadcast_to(made, self._grid.shape))

    def _given(self, argument: Any) -> Any:
        if isinstance(argument, Picture):
            return self._relief(argument)
        return self.array(argument) if isinstance(argument, Heights) else argument


@functools.lru_cache(maxsize=256)
def _code_of(make: Callable[..., Any]) -> str:
    """Stands for a function's code, and for this package's, so that an edit misses the cache."""
    total = xxhash.xxh3_128(f"{make.__module__}.{make.__qualname__}".encode())
    for file in inspect.getfile(make), *sorted(Path(__file__).parent.glob("*.py")):
        total.update(Path(file).read_bytes() if Path(file).is_file() else repr(make).encode())
    return total.hexdigest()
