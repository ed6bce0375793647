"""The timeline. It also has its own way of many of the canvas's commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .command import Command

if TYPE_CHECKING:
    from ..editors.clip.desk import Desk
    from ..window import StudioWindow

Action = Callable[["Desk"], object]


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menu."""
    clips, scenes = window.clips, window.scenes

    def on(
        name: str,
        run: Action,
        key: str = "",
        can: Action = bool,
        *,
        first: bool = False,
        in_view: bool = False,
    ) -> Command:
        return Command(
            "Animation",
            name,
            lambda: clips.act(run),
            [key] if key else [],
            lambda: clips.desk and can(clips.desk),
            on_canvas=in_view,
            on_timeline=not in_view,
            starts_group=first,
        )

    def has_keys(desk: "Desk") -> object:
        return desk.clip.selection

    def shows_curves(desk: "Desk") -> object:
        return desk.board.shows_curves

    def way(name: str, key: str) -> Command:
        title, first = f"{name.capitalize()} Keys", name == "step"
        return on(title, lambda d: d.key_bar.set_way(name), key, has_keys, first=first)

    def toggle() -> None:
        if clips.editor:
            clips.show_editor(not clips.page)
        elif scenes.page:
            scenes.page.toggle_timeline()

    return [
        Command("Animation", "Timeline", toggle, ["Ctrl+T"], lambda: clips.editor or scenes.page),
        Command(
            "Animation",
            "New Clip…",
            lambda: clips.timeline and clips.timeline.chooser.ask_for_new(),
            enabled=lambda: clips.timeline,
        ),
        on("Duplicate Clip…", lambda _: clips.timeline and clips.timeline.chooser.ask_for_copy()),
        on("Rename Clip…", lambda _: clips.timeline and clips.timeline.chooser.ask_for_name()),
        on("Play Clip", lambda d: d.toggle_playing(), "Space", first=True, in_view=True),
        on("Loop", lambda d: d.clip.set_setting("loop", not d.clip.written.loop or None)),
        on("Go to Start", lambda d: d.go_to(0), "Ctrl+Home"),
        on("Go to End", lambda d: d.go_to(d.clip.written.length), "Ctrl+End"),
        on("Previous Frame", lambda d: d.step(-1), "Left"),
        on("Next Frame", lambda d: d.step(1), "Right"),
        on("Previous Key", lambda d: d.jump(-1), "Down"),
        on("Next Key", lambda d: d.jump(1), "Up"),
        on("Add Track…", lambda d: d.adding.ask(), "T", first=True),
        on("Remove Tracks", lambda d: d.remove_tracks(), "", lambda d: d.clip.tracks),
        on("Insert Key", lambda d: d.insert_keys(), "K"),
        on("Auto Key", lambda d: d.clip.set_auto_key(not d.clip.auto_key), "Shift+K", in_view=True),
        on("Select Earlier Keys", lambda d: d.select_side(-1), "[", first=True),
        on("Select Later Keys", lambda d: d.select_side(1), "]"),
        on("Move Keys Earlier", lambda d: d.nudge(-1), "Ctrl+Left", has_keys),
        on("Move Keys Later", lambda d: d.nudge(1), "Ctrl+Right", has_keys),
        on("Snap Keys to Frames", lambda d: d.snap_keys(), "", has_keys),
        way("step", "Alt+1"),
        way("linear", "Alt+2"),
        way("cubic", "Alt+3"),
        on("Automatic Tangents", lambda d: d.set_tangents(is_flat=False), "", has_keys),
        on("Flat Tangents", lambda d: d.set_tangents(is_flat=True), "", has_keys),
        on("Curves", lambda d: d.toggle_curves(), "C", first=True),
        on("Normalise Curves", lambda d: d.toggle_normalising(), "Shift+C", shows_curves),
        on("Snap to Frames", lambda d: d.toggle_snapping(), "N"),
    ]
