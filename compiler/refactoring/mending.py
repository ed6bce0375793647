"""Rewrites each path that some moves would lead astray."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...graphs import Diagnostic, EditError
from ...nodes.library.scene_tables import TABLE_SUFFIXES
from ...runtime.file_names import folded
from ...runtime.frame_runs import like
from ..assets.in_files import with_container
from ..assets.includes import is_included, parts_of
from ..assets.references import Reference, project_files, references_in, to_come
from ..assets.slots import Slot, Splice
from ..assets.views import Moves, View, files_below, moved, relative, reversed_moves
from ..workspace import Workspace
from .plans import Draft

_INCLUDE = "pack", "include"


class Mending:
    """`moves` are still to be made, and `made` have been. Raises `EditError`.

    `unsaved` stands in for open files that are no graphs.
    """

    def __init__(
        self,
        workspace: Workspace,
        moves: Moves,
        made: Moves | None = None,
        unsaved: Mapping[Path, bytes] | None = None,
    ) -> None:
        self._workspace, self._root = workspace, workspace.root
        self._moves = {**(made or {}), **moves}
        # A result that has been moved already is no longer to come where its graph says.
        unlisted = {each for each in to_come(workspace) if moved(each, made or {}) == each}
        unlisted |= workspace.texts.keys()
        self._before = View(reversed_moves(made or {}), unlisted)
        self._now, self._after = View({}, unlisted), View(moves, unlisted)
        places = [*moves, *(made or {}).values()]
        self.travellers = [f for p in places for f in (files_below(p) if p.is_dir() else [p])]
        try:
            self._found = list(references_in(workspace, self._meant, self.travellers, unsaved))
        except OSError as error:
            name = relative(Path(error.filename or self._root), self._root)
            raise EditError(f"{name} can't be read, and may name it: {error.strerror}.") from None

    @property
    def tables(self) -> set[Path]:
        """The scenes' tables that name files."""
        return {each.file for each, _ in self._found if each.file.suffix.lower() in TABLE_SUFFIXES}

    def broken(self) -> list[Reference]:
        """Those that would no longer lead to their files."""
        return [r for r, target in self._found if r.is_path and r.target(self._after) != target]

    def write(self, draft: Draft) -> None:
        """Makes the edits. What only looks like a path goes among the leftovers."""
        readings: dict[tuple[Path, object, int], list[tuple[Reference, Path]]] = {}
        for reference, target in self._found:
            at = reference.at.start if isinstance(reference.at, Slot) else reference.at
            readings.setdefault((reference.file, at, reference.index), []).append(
                (reference, target)
            )
        slots: dict[tuple[Path, int], tuple[Slot, list[str]]] = {}
        # A table's cell has a reading for each scene that names the table.
        for alike in readings.values():
            first, paths = alike[0][0], [each for each in alike if each[0].is_path]
            if not any(self._is_stale(*each) for each in paths or alike):
                continue
            if not paths:
                message = f"{first.port} = {first.written!r}"
                draft.leftovers.append(Diagnostic(first.file, first.line, message, None, "warning"))
            elif isinstance(slot := first.at, Slot):
                _, names = slots.setdefault((first.file, slot.start), (slot, list(slot.names)))
                names[first.index] = self._respelled(paths)
            else:
                draft.edit(first.file).set(slot, self._respelled(paths))
        for (file, _), (slot, names) in slots.items():
            try:
                splice = Splice(slot.start, slot.old, slot.spell(names))
            except ValueError as why:
                raise EditError(f"{file.name} couldn't name {names[0]!r}: {why}.") from None
            if splice.new != splice.old:
                draft.splices.setdefault(file, []).append(splice)
        draft.splices |= {file: with_container(file, each) for file, each in draft.splices.items()}
        self._mend_includes(draft)

    def _meant(self, reference: Reference) -> Path | None:
        """In a file that has been moved, what leads to a file now may have been mended since."""
        has_moved = self._before.place_of(reference.reader) != reference.reader
        first, second = (self._now, self._before) if has_moved else (self._before, self._now)
        return reference.target(first) or reference.target(second)

    def _is_stale(self, reference: Reference, target: Path) -> bool:
        if reference.target(self._after) != target:
            return True
        # A path in the wrong case would still work, but a rename of the case is meant to show.
        old, new = self._before.place_of(target), self._after.place_of(target)
        is_recased = str(old) != str(new) and folded(str(old)) == folded(str(new))
        return is_recased and reference.written not in self._spellings(reference, target)

    def _spellings(self, reference: Reference, target: Path) -> list[str]:
        """From the project, unless it was written from its own file and need not climb."""
        place, folders = self._after.place_of(target), reference.folders(self._after)
        near, *far = (relative(place, folder) for folder in folders)
        find = self._before.target
        if reference.frame is not None:
            near, *far = (like(reference.written, each) for each in (near, *far))
            find = self._before.run
        was_near = find(reference.written, reference.folders(self._before)[:1])
        is_own = reference.file == reference.reader and not near.startswith("../")
        return (
            [near, *far] if (was_near and is_own) or not self._workspace.project else [*far, near]
        )

    def _respelled(self, readings: Sequence[tuple[Reference, Path]]) -> str:
        after, first = self._after, readings[0][0]
        texts = (
            each for r, target in readings if not r.frame for each in self._spellings(r, target)
        )
        for text in texts:
            if all(replace(r, written=text).target(after) == target for r, target in readings):
                return text
        where = f"{relative(first.file, self._root)}:{first.line}"
        why = "Its scenes take it for different files." if readings[1:] else "Choose another name."
        if first.frame is not None:
            why = "Its frames must stay together, under one name and in order. Move them all."
        raise EditError(f"{first.written!r} at {where} couldn't be mended. {why}")

    def _mend_includes(self, draft: Draft) -> None:
        """Whatever went into a pack still does."""
        if not ((project := self._workspace.project) and project.include):
            return
        root, files = self._root, project_files(self._workspace)
        former = {file: self._before.place_of(file) for file in files}
        coming = {file: self._after.place_of(file) for file in files}

        def held(written: str, places: Mapping[Path, Path]) -> Iterator[Path]:
            return (file for file, place in places.items() if is_included(place, written, root))

        entries, wanted, emptied = [], set[Path](), []
        for index, written in enumerate(project.include):
            path = root.joinpath(*parts_of(written))
            new = moved(path, self._moves)
            entries.append(written if str(new) == str(path) else relative(new, root))
            wanted |= (had := {*held(written, former)})
            if entries[-1] != written:
                draft.edit(project.file.path).set((*_INCLUDE, index), entries[-1])
            elif had and not any(held(written, coming)):
                emptied.append(index)
        for file in sorted(wanted.difference(*(held(each, coming) for each in entries))):
            draft.edit(project.file.path).append(_INCLUDE, relative(coming[file], root))
        for index in reversed(emptied):  # it would be a fault
            draft.edit(project.file.path).unset((*_INCLUDE, index))
