"""`pack.json`: what a pack holds, what it needs, and the commands that load each level."""

import sys
from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ..assets.converted import Form
from .archive import MAX_BYTES, MAX_OBJECT_BYTES, Archive
from .names import path_faults

FORMAT = 1
BUILD = "build"  # the folder of the compiled modules
MAX_FILES = 100_000

Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Version = Annotated[str, Meta(pattern=r"\A[0-9][0-9A-Za-z.!+_-]{0,63}\Z")]
Side = Annotated[int, Meta(ge=1, le=16_384)]


class Command(Struct, array_like=True, frozen=True):
    """One step of loading a level: a module to import, or an asset to read in some form."""

    do: Literal["import"] | Form
    path: str


class File(Struct, omit_defaults=True):
    """A file of the project. It is there as it was, or converted, or both."""

    path: str
    content: Hash | None = None
    forms: dict[Form, Hash] = {}


class Level(Struct):
    """A scene that can be played, with its commands in order."""

    name: str
    commands: list[Command]
    streams: bool = False  # its pipeline has a budget, so its models and images aren't read ahead


class Manifest(Struct):
    """The first level is the one that the game starts in."""

    format: Annotated[int, Meta(ge=1)]
    wirework: Version  # that made it
    node_packs: dict[Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][\w.-]*\Z")], Version]
    name: str
    size: tuple[Side, Side]  # of the window, which opens before any code is imported
    vsync: bool
    package: str | None  # that the project's Python is imported as
    settings: str  # the module that the game starts from
    levels: Annotated[list[Level], Meta(min_length=1)]
    files: list[File]
    objects: dict[Hash, Annotated[int, Meta(ge=0)]]  # the size of each, unpacked

    def encoded(self) -> bytes:
        """A value on each line, which is what a patch compares."""
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"

    def faults(self) -> Iterator[str]:
        """What makes it unfit to be unpacked."""
        if len(self.files) > MAX_FILES:
            yield f"it has more files than the limit of {MAX_FILES:,}"
        for path, fault in path_faults(file.path for file in self.files):
            yield f"{path[:300]!r} {fault}"
        sizes = self.objects
        for file in self.files:
            if any(
                name not in sizes for name in filter(None, (file.content, *file.forms.values()))
            ):
                yield f"{file.path!r} has no content"
        # Many files can share one object.
        on_disk = sum(sizes.get(file.content or "", 0) for file in self.files)
        if max(sizes.values(), default=0) > MAX_OBJECT_BYTES:
            yield f"a file unpacks to more than the limit of {MAX_OBJECT_BYTES >> 30} GiB"
        if max(on_disk, sum(sizes.values())) > MAX_BYTES:
            yield f"it unpacks to more than the limit of {MAX_BYTES >> 30} GiB"
        taken = self.package == "wirework" or self.package in sys.stdlib_module_names
        if self.package is not None and (taken or not self.package.isidentifier()):
            yield f"its Python can't be imported as {self.package[:80]!r}"
        files = {file.path: file for file in self.files}
        commands = [command for level in self.levels for command in level.commands]
        for command in (*commands, Command("import", self.settings)):
            if not _can_run(command, files.get(command.path)):
                yield f"it has nothing for the command `{command.do} {command.path[:300]!a}`"


def _can_run(command: Command, file: File | None) -> bool:
    if file is None:
        return False
    if command.do == "import":
        module = file.path.removeprefix(f"{BUILD}/").removesuffix(".py")
        return bool(file.content and module.isidentifier() and file.path == f"{BUILD}/{module}.py")
    return command.do in file.forms


def manifest_in(text: bytes, source: Archive) -> Manifest:
    """The manifest that a pack holds or a patch leads to, if it is sound. Raises `PackError`."""
    manifest = source.parsed(text, Manifest, FORMAT)
    for fault in manifest.faults():
        raise source.fault(fault)
    return manifest


def manifest_of(archive: Archive) -> Manifest:
    """A pack's own. Raises `PackError`."""
    manifest = manifest_in(archive.head, archive)
    if manifest.objects.keys() != archive.objects.keys():
        raise archive.fault("its objects are not those that it lists")
    return manifest
