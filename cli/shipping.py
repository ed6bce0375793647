"""`pack`, `contents`, `patch` and `apply`."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

if TYPE_CHECKING:
    from ..runtime.packs.archive import Progress
    from ..runtime.packs.manifest import Manifest

Output = Parameter(name=["-o", "--output"])
_MOST_LISTED = 20  # of a patch's files


def pack(project: Path, *, output: Annotated[Path, Output]) -> None:
    """Write a whole game as one file, for `wirework play`.

    Args:
        project: The project's folder.
        output: The file to write, as in `game.wwpack`.
    """
    from ..compiler.packing import pack_project

    with ending_tidily(), terminal_progress() as progress:
        manifest, warnings = pack_project(project, output, progress)
    for warning in warnings:
        print(warning, file=sys.stderr)
    print(f"Packed {_summary(manifest)} into {output} ({_sized(output.stat().st_size)}).")


def contents(file: Path) -> None:
    """Check a pack, and list its files and each level's load commands. None of its code runs.

    Args:
        file: The pack.
    """
    from ..runtime.packs.archive import Archive
    from ..runtime.packs.encoding import images_in
    from ..runtime.packs.manifest import manifest_of

    with Archive(file, "pack") as archive:
        manifest = manifest_of(archive)
        lines = [f"{_summary(manifest)}, in {_sized(archive.size)}", f"Id: {archive.digest}"]
        needs = {"wirework": manifest.wirework} | manifest.node_packs
        lines.append(f"Needs: {', '.join(f'{name} {version}' for name, version in needs.items())}")
        lines += ["", "Files, with each form's packed size, textures and all, and its hash:"]
        for each in manifest.files:
            for form, name in (("file", each.content), *each.forms.items()):
                if name:
                    model = archive.read(name, manifest.objects[name]) if form == "model" else b""
                    size = _sized(sum(archive.objects.get(n, 0) for n in {name, *images_in(model)}))
                    lines.append(f"  {size:>9}  {name[:12]}  {form:<8}  {each.path}")
        for level in manifest.levels:
            lines += ["", f"Level {level.name}:"]
            lines += [f"  {command.do:<7}  {command.path}" for command in level.commands]
    for line in lines:  # a stranger's names must not steer the terminal
        print("".join(each if each.isprintable() else "?" for each in line))


def patch(old: Path, new: Path, *, output: Annotated[Path, Output]) -> None:
    """Write what has changed from one pack to another, for `wirework apply`.

    Args:
        old: The pack that players have.
        new: The pack that they should get.
        output: The file to write, as in `update.wwpatch`.
    """
    from ..runtime.packs.patches import make_patch

    with ending_tidily():
        changed = make_patch(old, new, output)
    sizes = f"{_sized(output.stat().st_size)}, for a pack of {_sized(new.stat().st_size)}"
    print(f"Wrote {output} ({sizes}): {_counted(len(changed), 'file')} changed.")
    for path in changed[:_MOST_LISTED]:
        print(f"  {path}")
    if len(changed) > _MOST_LISTED:
        print(f"  and {len(changed) - _MOST_LISTED} more")


def apply(pack: Path, patch: Path, *, output: Annotated[Path | None, Output] = None) -> None:
    """Update a pack with a patch. If that fails, the pack stays as it was.

    Args:
        pack: The pack to update.
        patch: What `wirework patch` wrote.
        output: Where the new pack goes, in place of the old one.
    """
    from ..runtime.packs.patches import apply_patch

    with ending_tidily():
        apply_patch(pack, patch, target := output or pack)
    print(f"Wrote {target} ({_sized(target.stat().st_size)}).")


@contextlib.contextmanager
def terminal_progress() -> Iterator["Progress"]:
    """What moves a bar, if there is a terminal to show it on."""
    if not sys.stderr.isatty():
        yield lambda doing, share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda doing, share: bar.update(task, description=doing, completed=share)


@contextlib.contextmanager
def ending_tidily() -> Iterator[None]:
    """Has `kill` and a closed terminal unwind the stack, so that temporary files are removed."""
    asked = (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP"))
    with contextlib.ExitStack() as stack:
        for each in asked if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(each) is signal.SIG_DFL:  # under `nohup` it isn't
                stack.callback(signal.signal, each, signal.SIG_DFL)
                signal.signal(each, lambda number, _: sys.exit(128 + number))
        yield


def _summary(manifest: "Manifest") -> str:
    modules = sum(file.path.endswith(".py") for file in manifest.files)
    assets = sum(bool(file.forms) for file in manifest.files)
    others = sum(
        not (file.forms or file.path.endswith(".py") or file.path.startswith("build/"))
        for file in manifest.files
    )
    counts = {"level": len(manifest.levels), "module": modules, "converted asset": assets}
    counts |= {"other file": others} if others else {}
    return f"{manifest.name}: {', '.join(_counted(n, noun) for noun, n in counts.items())}"


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _sized(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size)
