"""The scene editor. It also has its own way of many of the canvas's commands."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..quick_pick import Pick
from . import posing
from .command import Command

if TYPE_CHECKING:
    from ..editors.rig.booth import Booth
    from ..editors.scene.fitting import Shape
    from ..editors.scene.page import ScenePage
    from ..window import StudioWindow

Action = Callable[["ScenePage"], object]
_SIDES = {"Front": "1", "Back": "Ctrl+1", "Right": "3", "Left": "Ctrl+3"}
_SIDES |= {"Top": "7", "Bottom": "Ctrl+7"}


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menu."""
    scenes = window.scenes

    def on(
        name: str, run: Action, key: str = "", can: Action = bool, *, first: bool = False
    ) -> Command:
        return Command(
            "Scene",
            name,
            lambda: scenes.page and run(scenes.page),
            [key] if key else [],
            lambda: scenes.page and can(scenes.page),
            on_canvas=True,
            starts_group=first,
        )

    def in_view(
        name: str, run: Callable[["Booth"], object], key: str, *, first: bool = False
    ) -> Command:
        return posing.on_view(window, "Scene", name, run, key, first=first)

    def has_objects(page: "ScenePage") -> object:
        return page.scene.editor.selected_nodes()  # menus hear of a selection before the page does

    def is_prefab(page: "ScenePage") -> object:
        return page.prefab

    def override(page: "ScenePage") -> None:
        def start(key: str) -> None:
            page.override(key)
            window.show_dock("Inspector")
            window.inspector.type_in((key,))

        picks = [Pick(key, "", functools.partial(start, key)) for key in page.overridable()]
        window.quick_pick.open("Override a port of the prefab", picks)

    def switch() -> None:
        """Each acts only on a tab of its own kind."""
        scenes.show_editor(not scenes.page)
        window.screens.show_page(not window.screens.page)

    def fit(shape: "Shape") -> Action:
        return lambda page: page.fit(shape)

    def look_from(side: str) -> Callable[["Booth"], object]:
        return lambda booth: booth.view.look_from(side)

    return [
        Command(
            "View",
            "Switch Editor and Nodes",
            switch,
            ["Ctrl+E"],
            lambda: scenes.editor or window.screens.editor,
        ),
        Command(
            "Scene",
            "Enlarge the Editor",
            window.headroom.toggle,
            ["Shift+Space"],
            lambda: scenes.page or window.clips.editor or window.screens.editor,
            on_canvas=True,
        ),
        on("Add Child…", lambda p: p.ask_for_child(), "Ctrl+Shift+A", has_objects, first=True),
        on("Attach Graph…", lambda p: p.ask_for_child(only_graphs=True), "", has_objects),
        on("Group", lambda p: p.group(), "Ctrl+G", has_objects),
        on("Ungroup", lambda p: p.ungroup(), "Ctrl+Shift+G", has_objects),
        on("Hide or Show", lambda p: p.toggle_visible(p.scene.objects), "H", has_objects),
        on("Override…", override, "", is_prefab),
        *(
            on(f"Fit {shape.capitalize()}", fit(shape), "", has_objects, first=shape == "box")
            for shape in ("box", "sphere", "capsule", "hull")
        ),
        in_view("Move Tool", lambda p: p.bar.set("tool", "move"), "W", first=True),
        in_view("Rotate Tool", lambda p: p.bar.set("tool", "rotate"), "E"),
        in_view("Scale Tool", lambda p: p.bar.set("tool", "scale"), "R"),
        on("Draw Regions", lambda p: p.bar.toggle_pen("region"), "Shift+G"),
        on("Draw Portals", lambda p: p.bar.toggle_pen("portal"), "Shift+O"),
        on("Sculpt and Paint Terrain", lambda p: p.bar.toggle_pen("terrain"), "Shift+T"),
        in_view("Local Axes", lambda p: p.bar.toggle("is_local"), "X"),
        in_view("Snap", lambda p: p.bar.toggle("snaps"), "S"),
        in_view("Grid", lambda p: p.bar.toggle("has_grid"), "G"),
        in_view("Lamp", lambda p: p.bar.toggle("has_lamp"), "Shift+L"),
        in_view("Orthographic", lambda p: p.bar.flatten(not p.view.eye.is_flat), "5", first=True),
        *(in_view(f"{side} View", look_from(side), key) for side, key in _SIDES.items()),
        in_view("Camera's View", lambda p: p.view.look_through_camera(), "0"),
        on("Bring the Camera Here", lambda p: p.bring_camera(), "Ctrl+0"),
        *posing.commands(window),
    ]
