"""Adding, moving, renaming and deleting a model's bones. Each is saved, as one step of undo."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ....compiler.kinds.clip.reading import read_clip
from ....compiler.refactoring.plans import Draft
from ....compiler.report import Problem
from ....graphs import EditError, GraphError
from ....graphs.diagnostics import Location
from ....runtime.assets.rig_settings import Bone
from ....runtime.assets.settings import settings_path
from ....runtime.object_paths import is_within, whole_path
from ...assets.history import content_of
from ...refactoring.prompt import NamePrompt
from ..clip.targets import targets_of
from ..scene.arrangement import Arrangement
from ..scene.eye import Pixel
from ..scene.poses import Pose
from ..scene.space import Array, is_flat, placed, vector
from . import bones
from .bones import Bones
from .models import Armature, pose_of_bone

if TYPE_CHECKING:
    from .posing import Posing


class BoneTool:
    """While it `is_on` the model shows at rest, and the gizmos move bones under the skin."""

    def __init__(self, posing: "Posing") -> None:
        self._posing = posing
        self.is_on = False
        self.is_adding = False  # each click in the model adds one
        self.head: Array | None = None  # of a chain's first bone, in the model's space
        self.dragged: Bones | None = None

    def shown(self, armature: Armature) -> tuple[Array, dict[str, float]]:
        """The joints' matrices in the model's space, and the added ones' lengths."""
        added = self.dragged or armature.added
        poses = {name: pose_of_bone(bone) for name, bone in added.items()}
        return armature.matrices(poses), {name: bone.length for name, bone in added.items()}

    def drag(self, armature: Armature, poses: dict[str, Pose]) -> None:
        """Shows some bones elsewhere."""
        _require_added(armature, list(poses))
        self.dragged = bones.reshaped(armature.added, poses)

    def drop(self, label: str) -> None:
        """Writes them there."""
        if dragged := self.dragged:
            self._apply(f"{label} Bone", lambda _: dragged)

    def start(self, armature: Armature) -> Array | None:
        """Where the next clicked bone would begin, in the model's space."""
        joints = self._posing.joints
        return bones.tip_of(armature, joints[-1]) if joints else self.head

    def click(self, pixel: Pixel) -> None:
        """Ends a bone halfway through the model there, or with nothing to go on from begins one."""
        posing, armature = self._posing, self._posing.armature
        if not (armature and posing.figure):
            return
        if is_flat(matrix := posing.tableau.matrix(posing.figure)):
            posing.view.say("It is scaled to nothing.")
            return
        start = self.start(armature)
        point = self._inside(pixel, matrix[:3, 3] if start is None else placed(matrix, start))
        point = placed(np.linalg.inv(matrix), point)
        if start is None:
            self.head = point
            posing.show()
        else:
            self._add(lambda parent: bones.between(armature, parent, start, point))

    def extrude(self) -> None:
        """Adds a bone at the end of the selected one."""
        if armature := self._posing.armature:
            self._add(lambda parent: bones.extruded(armature, parent or ""))

    def delete(self) -> None:
        """Removes the selected ones."""
        names = self._posing.joints
        self._apply("Delete Bone", lambda a: bones.removed(_require_added(a, names), names))

    def toggle_socket(self) -> None:
        """Makes the selected ones only places to anchor things, or has them deform again."""
        names = self._posing.joints

        def change(armature: Armature) -> Bones:
            added = _require_added(armature, names)
            is_on = not armature.sockets.issuperset(names)
            return {**added, **{n: dataclasses.replace(added[n], socket=is_on) for n in names}}

        self._apply("Set Socket", change)

    def ask_for_name(self) -> None:
        """For the one that was selected last."""
        posing, armature = self._posing, self._posing.armature
        if not (armature and posing.joints):
            return
        try:
            _require_added(armature, [old := posing.joints[-1]])
        except EditError as error:
            posing.view.say(str(error))
            return
        help = "The tracks and anchors that name it follow."
        NamePrompt(
            posing.view, "Rename the Bone", help, {"": old}, lambda _, n: self.rename(old, n)
        )

    def rename(self, old: str, new: str) -> None:
        """Raises `EditError` or `GraphError`."""
        if (armature := self._posing.armature) and new != old:
            draft = Draft(self._posing.scene.editor.project.workspace)
            after = bones.renamed(armature, old, new)
            for path, location in self._mentions(armature.file, old):
                draft.edit(path).set(location, new)
            self._write("Rename Bone", armature, after, draft)
            self._posing.select([new])

    def _add(self, make: Callable[[str | None], Bone]) -> None:
        posing, armature = self._posing, self._posing.armature
        assert armature
        parent = posing.joints[-1] if posing.joints else None
        name = bones.free_name(armature, parent if parent and parent in armature.added else "bone")
        if self._apply("Add Bone", lambda _: {**armature.added, name: make(parent)}):
            self.head = None
            posing.select([name])

    def _apply(self, label: str, change: Callable[[Armature], Bones]) -> bool:
        posing = self._posing
        try:
            if armature := posing.armature:
                self._write(label, armature, change(armature))
        except (EditError, GraphError) as error:
            posing.view.say(str(error))
            return False
        return True

    def _write(
        self, label: str, armature: Armature, new: Bones, draft: Draft | None = None
    ) -> None:
        editor, file = self._posing.scene.editor, settings_path(armature.file)
        project, document = editor.project, editor.document
        if not file.is_relative_to(project.root):
            raise EditError(f"{armature.file.name} isn't in the project. Copy it in to add bones.")
        if new == armature.added:
            return
        draft = draft or Draft(project.workspace)
        draft.files[file] = bones.with_bones(content_of(file), armature.added, new)
        plan = draft.plan(label)
        plan.texts.setdefault(document.path, document.text)  # whose history has the step
        project.history.perform(plan)
        self.dragged = None
        self._posing.reread()
        editor.say(f"{label}: saved {', '.join(p.name for p in (*plan.files, *plan.texts))}.")

    def _inside(self, pixel: Pixel, near: Array) -> Array:
        """Beside the model it is as far from the eye as `near`."""
        posing = self._posing
        eye, scene, figure = posing.view.eye, posing.tableau.scene, posing.figure or ""
        ray, spans = eye.ray(pixel), []
        for _, solid, matrix in scene.pieces(posing.scene.objects[-1:]):
            if not is_flat(matrix) and np.allclose(
                matrix, posing.tableau.matrix(figure), atol=1e-4
            ):
                inverse = np.linalg.inv(matrix)
                origin, way = placed(inverse, ray.origin), inverse[:3, :3] @ ray.direction
                if (middle := solid.middle(origin, way)) < np.inf:
                    spans.append(middle)
        beside = ray.on_plane(near, eye.axes[:, 2])
        return ray.at(min(spans)) if spans else vector(near if beside is None else beside)

    def _mentions(self, model: Path, joint: str) -> Iterator[tuple[Path, Location]]:
        """The tracks and the modifiers that are known to mean a joint of a model."""
        workspace = self._posing.scene.editor.project.workspace
        for path in workspace.graphs:
            with contextlib.suppress(GraphError, Problem):
                graph = workspace.graph(path)
                nodes = [each for each in graph.nodes.values() if each.keys.get("joint") == joint]
                if not nodes:
                    continue
                is_scene, clip = graph.kind == "scene", read_clip(graph)
                targets = targets_of(workspace, path, clip, path if is_scene else None)
                owners = [each.path for each in targets if each.model == model]
                for node in nodes:
                    meant = str(node.keys.get("object", "."))
                    if is_scene:
                        home = Arrangement(graph, {}).path(node.name).rpartition("/")[0]
                        meant = whole_path(home, str(node.keys.get("target", "")))
                    if any(is_within(owner, meant) for owner in owners):
                        yield path, (*node.location, "joint")


def _require_added(armature: Armature, names: list[str]) -> Bones:
    for name in names:
        if name not in armature.added:
            raise EditError(
                f"{name!r} is in {armature.file.name} itself, so only a modelling tool can "
                "change it. Bones can be added to it."
            )
    return armature.added
