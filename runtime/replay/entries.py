"""What a recording is made of, in a file and in memory, and how each piece becomes bytes.

Ticks here are the recording's: they start at the game's, and count up by one a step. So they are
the game's own, unless a restore has set its clock.
"""

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct, msgpack

from ..errors import WireworkError
from ..maths import Color, Quat, Vec2, Vec3
from ..source_maps import origins

MAX_UNPACKED = 1 << 29  # bytes of one snapshot, or of the moves between two writes

Decoded = TypeVar("Decoded")
Answer = tuple[str, Any]  # a question, and what it got
Value = tuple[str, str, Any]  # whose, which, and plain data

_VECTORS: tuple[Any, ...] = Vec2, Vec3, Color, Quat  # their places are their extension codes
_LONG, _BROKEN_TEXT = 16, 17


class TraceError(WireworkError):
    """A trace can't be read or written."""


class Header(Struct, kw_only=True):
    """Which game was recorded, and on what."""

    name: str
    folder: str  # the project's
    seed: int
    level: str
    tick_rate: int
    alone: dict[str, Any] | None = None  # what `solo_game` was given
    # If it begins with a game that was just made, the answers that the making got.
    opening: list[Answer] | None = None
    files: dict[str, str] = {}  # digests, by path from the folder
    versions: dict[str, str] = {}  # of the platform and the libraries
    extras: dict[str, Any] = {}  # whatever else it takes to make the game again, by who needs it


class Failure(Struct, array_like=True):
    """An error that came out of a move."""

    type: str
    message: str
    where: str  # the graph and the node, if it came from one

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        """What can be kept of an exception."""
        nodes = origins(error)
        return cls(type(error).__name__, str(error), str(nodes[-1]) if nodes else "")

    def __str__(self) -> str:
        return f"{self.type}: {self.message}" + (f" ({self.where})" if self.where else "")


class Seen(Struct, array_like=True):
    """What a move has changed. See `witness`."""

    cells: bytes = b""
    numbers: bytes = b""
    values: list[Value] = []
    events: list[tuple[str, str, str, dict[str, Any]]] = []
    came: list[str] = []
    gone: list[str] = []
    checksum: int | None = None  # of the cells, where they are too many to keep


class Step(Struct, array_like=True, tag=0):
    """One tick, with all that entered it."""

    tick: int
    signals: list[list[Any]] = []
    jobs: list[int] = []
    loads: list[tuple[str, float, str]] = []
    answers: list[Answer] = []
    failure: Failure | None = None
    seen: Seen | None = None


class Deed(Struct, array_like=True, tag=1):
    """A call of the game's, after one tick and before the next. `tell` is a graph's `send`."""

    tick: int
    name: str
    args: list[Any]
    kwargs: dict[str, Any]
    answers: list[Answer] = []
    failure: Failure | None = None
    seen: Seen | None = None


Move = Step | Deed


class Still(NamedTuple):
    """A snapshot, with the values that later moves' evidence starts from."""

    snapshot: dict[str, Any]
    values: list[Value]


class Reel(Struct, array_like=True):
    """Some moves, maybe with the state before them. Both are packed."""

    first: int  # the tick that it starts after
    last: int
    still: bytes = b""
    replaces: bool = False  # the moves before it don't lead to its state
    moves: bytes = b""

    def unpack_still(self) -> Still:
        """Raises `TraceError`."""
        return unpacked(self.still, Still)

    def unpack_moves(self) -> list[Move]:
        """Raises `TraceError`."""
        return unpacked(self.moves, list[Move]) if self.moves else []  # pyright: ignore[reportArgumentType]


def encoded(value: Any) -> bytes:
    """MessagePack, which keeps every float as it is. Vectors stay vectors."""
    try:
        return _ENCODER.encode(value)
    except (OverflowError, UnicodeEncodeError):
        return _ENCODER.encode(_escaped(value))


def decoded(data: bytes, kind: type[Decoded]) -> Decoded:
    """What `encoded` was given. Raises `TraceError`."""
    try:
        # In two steps, since only a value of no stated type may come from an extension.
        return msgspec.convert(_DECODER.decode(data), kind)
    except (msgspec.MsgspecError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise TraceError(f"the trace holds what no recording writes: {error}") from None


def packed(value: Any) -> bytes:
    """Compressed for speed, since it is done as the game plays."""
    return zlib.compress(encoded(value), 1)


def unpacked(data: bytes, kind: type[Decoded]) -> Decoded:
    """What `packed` was given. Raises `TraceError`."""
    inflater = zlib.decompressobj()
    try:
        whole = inflater.decompress(data, MAX_UNPACKED)
    except zlib.error as error:
        raise TraceError(f"the trace holds what no recording writes: {error}") from None
    if not inflater.eof:
        raise TraceError(f"a piece of the trace is cut, or over {MAX_UNPACKED >> 20} MiB unpacked")
    return decoded(whole, kind)


def _escaped(value: Any) -> Any:
    """MessagePack lacks whole numbers past 64 bits, and text that is no Unicode."""
    if isinstance(value, Struct):
        fields = msgspec.structs.asdict(value)
        return type(value)(**{name: _escaped(each) for name, each in fields.items()})
    if isinstance(value, Mapping):
        return {_escaped(key): _escaped(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_escaped(each) for each in value]
    if isinstance(value, int) and not -(1 << 63) <= value < 1 << 64:
        return msgpack.Ext(_LONG, value.to_bytes(value.bit_length() // 8 + 1, signed=True))
    if isinstance(value, str) and any("\ud800" <= each <= "\udfff" for each in value):
        return msgpack.Ext(_BROKEN_TEXT, value.encode(errors="surrogatepass"))
    return value


def _extension(value: Any) -> msgpack.Ext:
    if type(value) not in _VECTORS:
        raise TypeError(f"{type(value).__name__} is not plain data")
    numbers = [value.w, value.x, value.y, value.z] if isinstance(value, Quat) else value.to_list()
    return msgpack.Ext(_VECTORS.index(type(value)), msgpack.encode(numbers))


def _extended(code: int, data: memoryview) -> Any:
    if code == _LONG:
        return int.from_bytes(data, signed=True)
    if code == _BROKEN_TEXT:
        return bytes(data).decode(errors="surrogatepass")
    return _VECTORS[code](*msgpack.decode(data, type=list[float]))


_ENCODER = msgpack.Encoder(enc_hook=_extension)
_DECODER = msgpack.Decoder(ext_hook=_extended)
