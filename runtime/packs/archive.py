"""The container of packs and patches: a zip of one JSON head, and of objects named by content.

The zip's comment ends in the SHA-256 of every byte before that, which is checked before anything
is parsed. Objects are zlib streams that the zip merely stores. So a patch copies them as they are,
and gives the same bytes whichever zlib the player has.
"""

import contextlib
import hashlib
import io
import os
import re
import stat
import struct
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, BinaryIO, Literal, Self, TypeVar

import msgspec

from ..drafts import replacing
from ..errors import WireworkError
from .streams import FlatReader, flat_size

Kind = Literal["pack", "patch"]
Head = TypeVar("Head")
Progress = Callable[[str, float], object]  # is told what is being done, and the share that is done

MAX_HEAD_BYTES = 32 << 20
MAX_OBJECT_BYTES = 1 << 30
MAX_BYTES = 8 << 30  # of the file, and of all that it unpacks to

_HEX = 64
_OBJECT = re.compile(r"objects/([0-9a-f]{64})")
_SEAL = re.compile(rb"wirework (pack|patch) sha256:([0-9a-f]{64})\Z")
_NAME_AT = 30  # where a zip has its first member's name
_CHUNK = 4 << 20
_ZIP_FAULTS = zipfile.BadZipFile, EOFError, NotImplementedError, RuntimeError, ValueError, OSError


class PackError(WireworkError):
    """A pack or a patch can't be used. The message names the file and the cause."""


def hash_of(content: bytes) -> str:
    """An object's name."""
    return hashlib.sha256(content).hexdigest()


def no_progress(doing: str, share: float) -> None:
    """For when nobody is watching."""


def kind_of(path: Path) -> Kind | None:
    """What a file is by its first bytes, sound or not."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        name = file.read(2 * _NAME_AT)[_NAME_AT:]
    kinds: tuple[Kind, ...] = "pack", "patch"
    return next((kind for kind in kinds if name.startswith(f"{kind}.json".encode())), None)


class Archive:
    """An open file, no byte of which has changed since it was written. Raises `PackError`.

    Attributes:
        digest: Stands for all its bytes.
        objects: How many bytes each object takes in it, by name.
        close: Lets go of the file, as dropping the archive does.
    """

    def __init__(self, path: Path, kind: Kind, progress: Progress = no_progress) -> None:
        self.path, self._kind = path, kind
        if not path.is_file():
            reason = "it is not a file" if path.exists() else "it doesn't exist"
            raise PackError(f"{path}: this is not a {kind}: {reason}")
        self._file = path.open("rb")
        self.close = weakref.finalize(self, self._file.close)
        try:
            self._place, self._stamp = path.absolute(), _stamp_of(self._file)
            self.size = os.fstat(self._file.fileno()).st_size
            self.digest = self._checked_seal(progress)
            with self._as_zip():
                self._zip = zipfile.ZipFile(self._file)
                self.objects = self._checked_members()
                self.head = self._zip.read(f"{kind}.json")
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def fault(self, reason: str) -> PackError:
        """The error of a file that no Wirework wrote so."""
        return PackError(f"{self.path}: this {self._kind} is refused: {reason}")

    def parsed(self, text: bytes, head: type[Head], newest: int) -> Head:
        """A head that it holds or leads to, unless that is of a later format."""
        try:
            if (found := msgspec.json.decode(text, type=_Versioned).format) > newest:
                raise PackError(
                    f"{self.path}: this {self._kind} has format {found}, and this Wirework reads "
                    f"up to format {newest}. Run `pip install --upgrade wirework`"
                )
            return msgspec.json.decode(text, type=head)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise self.fault(f"its JSON is malformed: {error}") from None

    def stored(self, name: str) -> bytes:
        """An object, still compressed."""
        if name not in self.objects:
            raise self.fault(f"it lacks the object {name}")
        with self._as_zip():
            return self._zip.read(f"objects/{name}")

    def read(self, name: str, size: int) -> bytes:
        """An object of a known size. It is checked again, as the file may have changed in play."""
        with contextlib.suppress(zlib.error):
            content = zlib.decompressobj().decompress(self.stored(name), size + 1)
            if len(content) == size and hash_of(content) == name:
                return content
        raise self.fault(f"the object {name} is not what its name and size say")

    def stream(self, name: str, size: int) -> BinaryIO:
        """An object as a file of its own. One that is compressed has to be read whole."""
        if self.objects.get(name) != flat_size(size):
            return io.BytesIO(self.read(name, size))
        with self._as_zip(), contextlib.ExitStack() as stack:
            file = stack.enter_context(self._place.open("rb", buffering=0))
            if _stamp_of(file) != self._stamp:
                raise self.fault("it has changed in play")
            file.seek(start := self._zip.getinfo(f"objects/{name}").header_offset)
            start += _NAME_AT + sum(struct.unpack("<26xHH", file.read(_NAME_AT)))
            stack.pop_all()
        return io.BufferedReader(FlatReader(file, start, size))

    @contextlib.contextmanager
    def _as_zip(self) -> Iterator[None]:
        try:
            yield
        except _ZIP_FAULTS as error:
            raise self.fault(f"its zip can't be read: {error}") from None

    def _checked_seal(self, progress: Progress) -> str:
        kind, path = self._kind, self.path
        if self.size > MAX_BYTES:
            raise self.fault(f"it is larger than the limit of {MAX_BYTES >> 30} GiB")
        self._file.seek(max(0, self.size - 2 * _HEX))
        seal = _SEAL.search(self._file.read())
        if not seal and not kind_of(path):
            raise PackError(f"{path}: this is not a {kind}. `wirework {kind}` makes one")
        if not seal or seal[2].decode() != _digest_of(self._file, self.size - _HEX, progress):
            raise PackError(f"{path}: this {kind} has been cut short or altered. Get it again")
        if (found := seal[1].decode()) != kind:
            raise PackError(f"{path}: this is a {found}, not a {kind}")
        return seal[2].decode()

    def _checked_members(self) -> dict[str, int]:
        members, objects = self._zip.infolist(), {}
        if not members or members[0].filename != f"{self._kind}.json":
            raise self.fault(f"it doesn't start with {self._kind}.json")
        for member in members:
            name, is_head = member.orig_filename, member is members[0]
            if not is_head:
                if not (found := _OBJECT.fullmatch(name)):
                    raise self.fault(f"it holds {name[:200]!r}, which is no object")
                if found[1] in objects:
                    raise self.fault(f"it holds {name} twice")
                objects[found[1]] = member.file_size
            if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
                raise self.fault(f"{name} is a link or a device")
            if member.compress_type != zipfile.ZIP_STORED:
                raise self.fault(f"{name} is compressed by the zip")
            most = MAX_HEAD_BYTES if is_head else 2 * MAX_OBJECT_BYTES
            if member.file_size != member.compress_size or member.file_size > most:
                raise self.fault(f"{name} is larger than the limit")
        if sum(objects.values()) > self.size:
            raise self.fault("its members overlap")
        return objects


class _Versioned(msgspec.Struct):
    format: int


def _stamp_of(file: IO[bytes]) -> tuple[int, int]:
    return (status := os.fstat(file.fileno())).st_size, status.st_mtime_ns


def _digest_of(file: IO[bytes], length: int, progress: Progress = no_progress) -> str:
    total = hashlib.sha256()
    file.seek(0)
    for start in range(0, length, _CHUNK):
        progress("Checking", start / length)
        total.update(file.read(min(_CHUNK, length - start)))
    return total.hexdigest()


def write_archive(
    file: IO[bytes], kind: Kind, head: bytes, stored: Iterable[tuple[str, bytes]]
) -> str:
    """Writes a head and some compressed objects, with no date in it. Returns its digest."""
    with zipfile.ZipFile(file, "w") as members:
        members.comment = f"wirework {kind} sha256:".encode() + bytes(_HEX)
        members.writestr(_member(f"{kind}.json"), head)
        for name, content in stored:
            members.writestr(_member(f"objects/{name}"), content)
    digest = _digest_of(file, file.seek(0, os.SEEK_END) - _HEX)
    file.seek(-_HEX, os.SEEK_END)
    file.write(digest.encode())
    return digest


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.create_system, member.external_attr = 3, (stat.S_IFREG | 0o644) << 16  # on Windows too
    return member


def check_replaceable(path: Path, kind: Kind) -> None:
    """A slip of the tab key must not replace a model, nor a pack with a patch."""
    if path.is_file() and path.stat().st_size:
        found = kind_of(path) or path.suffix.lower().removeprefix(".ww")
        if found != kind:
            raise PackError(f"{path}: this file is no {kind}, so it won't be replaced by one")


@contextlib.contextmanager
def draft_of(path: Path) -> Iterator[IO[bytes]]:
    """It takes the file's place unless there is an error. Raises `PackError`."""
    try:
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise PackError(f"{path}: can't be written: {error.strerror or error}") from None
