"""Posing, keying, bones, anchors and macros, in the 3D view of a scene or a clip."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..quick_pick import Pick
from .command import Command

if TYPE_CHECKING:
    from ..editors.rig.booth import Booth
    from ..window import StudioWindow

Action = Callable[["Booth"], object]


def on_view(
    window: "StudioWindow",
    menu: str,
    name: str,
    run: Action,
    key: str = "",
    can: Action = bool,
    *,
    first: bool = False,
) -> Command:
    """A command on the 3D view in front."""
    scenes = window.scenes
    return Command(
        menu,
        name,
        lambda: scenes.front and run(scenes.front),
        [key] if key else [],
        lambda: scenes.front and can(scenes.front),
        on_canvas=True,
        starts_group=first,
    )


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menu."""
    scenes, on = window.scenes, functools.partial(on_view, window, "Animation")

    def is_keying(booth: "Booth") -> object:
        return booth.posing.is_keying

    def can_pose(booth: "Booth") -> object:
        armature = booth.posing.armature
        return armature and armature.names and not booth.posing.bones.is_on

    def can_rig(booth: "Booth") -> object:
        return booth.posing.armature and not (booth.recorder and booth.recorder.is_on)

    def has_bone(booth: "Booth") -> object:
        return booth.posing.bones.is_on and booth.posing.joints

    def toggle_skeleton(booth: "Booth") -> None:
        booth.posing.shows_bones = not booth.posing.shows_bones
        booth.posing.select([])

    def toggle_adding(booth: "Booth") -> None:
        booth.posing.edit_bones(True, is_adding=not booth.posing.bones.is_adding)

    def ask_for_joint(booth: "Booth") -> None:
        from ..editors.rig.anchors import anchor, joints_for
        from ..editors.scene.transforming import movable

        scene = booth.scene
        names = movable(scene.arrangement, scene.objects)

        def put(figure: str, joint: str) -> None:
            scene.apply("Anchor", lambda changes: anchor(changes, names, figure, joint))

        joints = joints_for(booth.posing.tableau, names) if names else ()
        if picks := [Pick(j, path, functools.partial(put, path, j)) for path, j in joints]:
            window.quick_pick.open(f"Anchor {', '.join(names)} to a joint", picks)
        else:
            booth.view.say("Select what is to be carried. Another object must have joints.")

    return [
        on("Key Selection", lambda b: b.posing.key_selection(), "P", is_keying, first=True),
        on(
            "Key Whole Pose",
            lambda b: b.posing.key_figure(),
            "Shift+P",
            lambda b: is_keying(b) and can_pose(b),
        ),
        on("Reset to Rest", lambda b: b.posing.reset(), "Alt+R", can_pose),
        on(
            "Record Macro",
            lambda _: scenes.page and scenes.page.toggle_recording(),
            "Shift+R",
            lambda b: b.recorder,
        ),
        *(
            on_view(window, "Scene", name, run, key, can, first=name == "Skeleton")
            for name, run, key, can in (
                ("Skeleton", toggle_skeleton, "J", bool),
                (
                    "Edit Bones",
                    lambda b: b.posing.edit_bones(not b.posing.bones.is_on),
                    "Shift+B",
                    can_rig,
                ),
                ("Add Bones by Clicking", toggle_adding, "B", can_rig),
                ("Extrude Bone", lambda b: b.posing.bones.extrude(), "Shift+E", has_bone),
                ("Socket", lambda b: b.posing.bones.toggle_socket(), "", has_bone),
                (
                    "Anchor to Joint…",
                    ask_for_joint,
                    "",
                    lambda b: b.recorder and b.scene.editor.selected_nodes(),
                ),
            )
        ),
    ]
