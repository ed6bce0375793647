"""A trace that the studio opens: where it belongs, and the build that it needs."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ...compiler.places import PROJECT_FILE, path_of
from ...compiler.replaying import folder_for
from ...compiler.testing.builds import EXTRA, FAILURE, Failure, Recipe, unit_of, workspace_of
from ...compiler.workspace import Workspace
from ...runtime.replay import Trace, TraceError
from ..assets.material_names import PatientWorkspace
from .building import Build, build_of


@dataclass(frozen=True)
class Recorded:
    """`notes` tell of what the file lacks."""

    path: Path
    root: Path
    recipe: Recipe
    failure: Failure | None
    notes: tuple[str, ...]

    @classmethod
    def read(cls, path: Path) -> "Recorded":
        """Raises `TraceError`."""
        try:
            trace = Trace(path)
            header = trace.header
            recipe = msgspec.convert(header.extras.get(EXTRA, {}), Recipe)
            failure = msgspec.convert(header.extras.get(FAILURE), Failure | None)
        except OSError as error:
            raise TraceError(f"{path}: can't read it: {error.strerror}") from None
        except msgspec.ValidationError as error:
            raise TraceError(f"{path}: what it says of its test is damaged: {error}") from None
        if header.alone:
            recipe = dataclasses.replace(recipe, target=str(header.alone.get("graph")))
        if failure and failure.tick != trace.last:  # somebody went on from there, and saved that
            failure = None
        try:
            root = folder_for(trace).resolve()
        except TraceError:
            raise TraceError(
                f"{path}: {header.name!r} is no longer at {header.folder}. "
                "Put the trace in the project's folder, and open it there"
            ) from None
        notes = (f"The rest of it can't be read: {trace.damage}",) if trace.damage else ()
        return cls(path.resolve(), root, recipe, failure, notes)

    @property
    def graph(self) -> Path | None:
        """The one that ran alone."""
        target = self.recipe.target
        return None if target == PROJECT_FILE else path_of(target, self.root)

    @property
    def home(self) -> Path:
        """What the studio opens for it: the project, or with none the graph or the scene."""
        is_project = (self.root / PROJECT_FILE).is_file()
        return self.root if is_project else self.graph or self.root / (self.recipe.scene or "")

    def build(
        self, texts: Mapping[Path, str], pipeline: str, workspace: Workspace | None
    ) -> tuple[Build, Workspace]:
        """With its test's stubs and scene, in that workspace if it fits. Raises `GraphError`."""
        recipe = dataclasses.replace(self.recipe, pipeline=pipeline or self.recipe.pipeline)
        if workspace is None or workspace.root != self.root or recipe.stubs:
            workspace = workspace_of(self.root, recipe, texts, PatientWorkspace)
        return build_of(workspace, unit_of(workspace, self.root, recipe)), workspace
