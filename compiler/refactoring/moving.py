"""Moves or renames any files and folders of a project, and mends what names them."""

import dataclasses
import functools
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...graphs import Diagnostic, EditError
from ...graphs.model import SUFFIXES
from ...runtime.file_names import folded
from ..assets.in_texts import loose_texts, mentions_in
from ..assets.references import SETTINGS_SUFFIX, companions_of
from ..assets.views import Moves, moved, relative, reversed_moves
from ..finding import stem_of
from ..places import PROJECT_FILE, root_of, why_read_only
from ..projects import walk
from ..workspace import Workspace
from .file_names import check_name
from .mending import Mending
from .plans import Draft, Plan
from .recording import keeps_record, record
from .writing import is_twin

_SAME_KIND = {".jpeg": ".jpg", ".tiff": ".tif"}


def move_files(
    workspace: Workspace, moves: Moves, unsaved: Mapping[Path, bytes] | None = None
) -> Plan:
    """Gives each file or folder its new path. One that is there already is only mended for.

    `unsaved` stands in for open files that are no graphs. Raises `EditError`.
    """
    asked = _outermost({_absolute(old): _absolute(new) for old, new in moves.items()})
    made = {old: new for old, new in asked.items() if not is_listed(old)}
    for old, new in asked.items():
        _check(workspace, old, new, is_made=old in made)
    wanted = as_they_stand(asked)
    made |= {old: new for old, new in _companions(made) if old not in wanted and is_listed(new)}
    pending = {old: new for old, new in wanted.items() if old not in made}
    _check_places(workspace.root, pending, asked.keys() - made.keys())
    _check_links(workspace, pending)
    draft, mending = Draft(workspace), Mending(workspace, pending, made, unsaved)
    mending.write(draft)
    if pending or draft.splices or draft.plan("").texts:  # or it has been mended before
        for old, new in asked.items() if keeps_record(workspace) else ():
            record(draft, file=old, to=new)
    plan = draft.plan(_label(workspace.root, asked, is_made=asked.keys() <= made.keys()))
    plan.moves = pending
    back = reversed_moves(made)
    tables = mending.tables
    found = _mentions(workspace, asked, [moved(file, back) for file in mending.travellers])
    plan.leftovers += [each for each in found if each.path not in tables]
    plan.leftovers = [
        dataclasses.replace(each, path=moved(each.path, pending)) for each in plan.leftovers
    ]
    return plan


def named(old: Path, typed: str) -> Path:
    """What a typed name means: a path from the file's folder, which may leave the suffix out."""
    new = old.parent / (typed := typed.replace("\\", "/"))
    if typed.endswith("/") or new.name == "..":
        return new / old.name
    suffix = old.name.removeprefix(stem_of(old))
    return new if "." in new.name or old.is_dir() else new.with_name(new.name + suffix)


def as_they_stand(moves: Moves) -> dict[Path, Path]:
    """With just those import settings and weights that are on disk now."""
    companions = dict(_companions(moves))
    own = {old: new for old, new in moves.items() if old not in companions}
    return own | {old: new for old, new in companions.items() if is_listed(old)}


def by_folders(made: Moves) -> dict[Path, Path]:
    """Moves of single files that have been made, with a folder in place of all that it held."""
    result = dict(made)
    while True:
        places: dict[Path, set[Path | None]] = {}
        for old, new in result.items():
            places.setdefault(old.parent, set()).add(new.parent if old.name == new.name else None)
        whole = {
            folder: new
            for folder, (new, *others) in places.items()
            if new and not (others or folder in result or is_listed(folder))
            if not any(folder in each.parents for each in places)
        }
        if not whole:
            return result
        result = {old: new for old, new in result.items() if old.parent not in whole} | whole


def files_astray(workspace: Workspace, moves: Moves) -> set[Path]:
    """The files with a path that some moves would break."""
    return {each.file for each in Mending(workspace, moves).broken()}


def _companions(moves: Moves) -> Iterator[tuple[Path, Path]]:
    for old, new in moves.items():
        if not (old.is_dir() or new.is_dir()):  # a change of kind is refused later
            yield from zip(companions_of(old), companions_of(new), strict=False)


def _absolute(path: Path) -> Path:
    """Its last name stays as it was typed, since it may be a link or differ in case alone."""
    path = Path(os.path.abspath(path))
    return path.parent.resolve() / path.name


def is_listed(path: Path) -> bool:
    """Whether it is on disk in this very spelling."""
    return os.path.lexists(path) and path.name in os.listdir(path.parent)


def _outermost(moves: Moves) -> dict[Path, Path]:
    """Less what goes along anyway: the files of a folder that moves, and companions."""
    companions = dict(_companions(moves))
    return {
        old: new
        for old, new in moves.items()
        if old not in companions and not any(folder in moves for folder in old.parents)
    }


def _kind_of(path: Path) -> str:
    name = path.name.lower()
    suffix = next((each for each in SUFFIXES if name.endswith(each)), path.suffix.lower())
    return _SAME_KIND.get(suffix, suffix)


def _check(workspace: Workspace, old: Path, new: Path, *, is_made: bool) -> None:
    root = workspace.root
    name = relative(old, root)
    for path in (old, new):
        if why := why_read_only(path, root):
            raise EditError(why)
        if path == root or not path.is_relative_to(root):
            raise EditError(f"{path} is not inside the project, {root}.")
    if is_made:
        if not os.path.exists(new):
            raise EditError(f"there is no {name!r}, and no {relative(new, root)!r} either.")
        return
    if str(old) == str(new):
        raise EditError(f"{name!r} is there already.")
    if new.is_relative_to(old) and new != old:
        raise EditError(f"{name!r} can't go inside itself.")
    if PROJECT_FILE in (old.name, new.name):
        raise EditError(f"{PROJECT_FILE} is no graph or asset: it marks the project's folder.")
    if old.name.endswith(SETTINGS_SUFFIX) and os.path.exists(str(old)[: -len(SETTINGS_SUFFIX)]):
        raise EditError(f"{name!r} goes where its asset goes. Move that.")
    if not old.is_dir() and _kind_of(old) != _kind_of(new):
        ending = f"end in {_kind_of(old)}" if _kind_of(old) else "have no suffix"
        raise EditError(f"renaming doesn't convert {old.name}, so its name must still {ending}.")
    if workspace.project and root_of(new.parent / "_") != root:
        raise EditError(f"{relative(new, root)!r} would be in another project.")
    is_code = old.suffix == ".py" or (old.is_dir() and any(old.rglob("*.py")))
    if is_code and old.is_relative_to(root / "nodes") and root / "nodes" not in new.parents:
        raise EditError(f"{name!r} has node types, which are only found in nodes/.")


def _check_links(workspace: Workspace, moves: Moves) -> None:
    """A symbolic link has a path too, which is never changed."""
    root = workspace.root
    listed = walk(root) if workspace.project else ()
    paths = (here / name for here, folders, files in listed for name in (*folders, *files))
    for link in filter(os.path.islink, (*moves, *paths)):
        before, after = (
            Path(os.path.normpath(each.parent / link.readlink()))
            for each in (link, moved(link, moves))
        )
        if link.exists() and after != moved(before, moves):
            both = f"{relative(link, root)!r} is a link to {relative(before, root)!r}"
            raise EditError(f"{both}, and would lead nowhere. Put a copy in its place first.")


def _check_places(root: Path, moves: Moves, asked: set[Path]) -> None:
    """Windows and macOS take names that differ only in case for one."""
    claimed: dict[str, Path] = {}
    listing = functools.cache(_by_folded_name)

    def namesakes(path: Path) -> list[Path]:
        return listing(path.parent).get(folded(path.name), [])

    for old, new in moves.items():
        if (rival := claimed.setdefault(folded(str(new)), old)) != old:
            both = f"{relative(rival, root)!r} and {relative(old, root)!r}"
            raise EditError(f"{both} can't both become {relative(new, root)!r}.")
        for place in (new, *new.parents[: len(new.relative_to(root).parts) - 1]):
            if place != new and place in moves:
                raise EditError(f"nothing can go into {place.name!r} while that moves too.")
            if place != new and place.is_dir() and is_listed(place):
                break
            check_name(place.name, "files")
            if taken := [p for p in namesakes(place) if place != new or str(p) != str(old)]:
                raise EditError(f"there is already {relative(taken[0], root)!r}.")
    for old, new in _companions({old: moves[old] for old in asked}):
        if old not in moves and (strays := namesakes(new)) and not is_twin(old, new):
            stray = relative(strays[0], root)
            raise EditError(f"it would take {stray!r} for its own. Remove that first.")


def _by_folded_name(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in folder.iterdir() if folder.is_dir() else ():
        found.setdefault(folded(path.name), []).append(path)
    return found


def _label(root: Path, moves: Moves, *, is_made: bool) -> str:
    if len(moves) != 1:
        return f"{'Mend the paths to' if is_made else 'Move'} {len(moves)} files"
    [(old, new)] = moves.items()
    if is_made:
        return f"Mend the paths to {new.name}"
    if old.parent == new.parent:
        return f"Rename {old.name} to {new.name}"
    return f"Move {old.name} to {relative(new, root)}"


def _mentions(workspace: Workspace, moves: Moves, files: list[Path]) -> Iterator[Diagnostic]:
    """The lines of Python and of data, and the expressions, that have an old name."""
    # Python often joins a path from parts: a folder's name, or a stem and a suffix.
    parts = [rf"""["'/]{re.escape(stem_of(old))}["'/\\]""" for old in moves]
    for path, line, text in mentions_in(loose_texts(workspace), files, *parts):
        yield Diagnostic(path, line, text, severity="warning")
