"""Asks what a new track is for: an object or a joint, and then something about it."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ....runtime.assets import MODEL_SUFFIXES
from ....runtime.assets.images import IMAGE_SUFFIXES
from ...project_files import files_of
from ...quick_pick import Pick, QuickPick
from .addresses import Address
from .open_clip import OpenClip
from .revisions import keyed, tidy_time
from .targets import Starts, Target, blank_value, joint_starts, morph_starts, targets_of


class Adding:
    """`host` is the scene whose tab has the timeline, if one has."""

    def __init__(self, clip: OpenClip, picker: QuickPick, host: Path | None) -> None:
        self._clip, self._picker, self._host = clip, picker, host

    def targets(self) -> list[Target]:
        """As the project stands."""
        clip = self._clip
        return targets_of(clip.project.workspace, clip.document.path, clip.written, self._host)

    def choices(self, sort: str) -> Sequence[str]:
        """The values that a key of a model, an image, a camera or an event could have."""
        project = self._clip.project
        if sort == "camera":
            return [each.path for each in self.targets() if each.type == "scene.camera"]
        if sort == "event":
            table = project.workspace.project and project.workspace.project.file.data.get("events")
            return list(table) if isinstance(table, dict) else []
        suffixes = IMAGE_SUFFIXES if sort == "image" else MODEL_SUFFIXES
        files = (p for p in files_of(project.workspace) if p.suffix.lower() in suffixes)
        return [path.relative_to(project.root).as_posix() for path in files]

    def ask(self) -> None:
        """The new track has a key at the playhead, with the value that the scene gives."""
        targets = self.targets()
        picks = [
            Pick(each.path, each.type or "its own object", functools.partial(self._ask_of, each))
            for each in targets
        ]
        for address, sort in (Address("track.marks"), "event"), (Address("track.cuts"), "camera"):
            add = functools.partial(self._add_first_choice, address, sort)
            picks.append(Pick(address.title().capitalize(), "the whole clip", add))
        self._picker.open("Add a track: choose an object", picks)

    def _ask_of(self, target: Target) -> None:
        rig = target.rig()
        picks = self._picks(target.starts | (morph_starts(target, rig) if rig else {}))
        for joint in rig.skeleton.names if rig else ():
            picks.append(Pick(joint, "joint", functools.partial(self._ask_of_joint, target, joint)))
        self._picker.open(f"What to key of {target.path}", picks)

    def _ask_of_joint(self, target: Target, joint: str) -> None:
        if rig := target.rig():
            starts = joint_starts(target, rig, joint)
            self._picker.open(f"What to key of {joint}", self._picks(starts))

    def _picks(self, starts: Starts) -> list[Pick]:
        return [
            Pick(
                address.title(),
                "has a track" if self._clip.track_at(address) else "",
                functools.partial(self._add, address, value),
            )
            for address, value in starts.items()
        ]

    def _add_first_choice(self, address: Address, sort: str) -> None:
        self._add(address, next(iter(self.choices(sort)), blank_value(address)))

    def _add(self, address: Address, value: Any) -> None:
        clip, track = self._clip, self._clip.track_at(address)
        if not track and address.joint and address.type == "track.rotation" and any(value):
            at = tidy_time(clip.time, clip.written.fps)
            settings = {address: {"rest": list(value), "interpolation": "cubic"}}
            clip.change_at("Add Track", {address: lambda t: keyed(t, at, (0, 0, 0))}, settings)
        elif not (track and track.keys):
            is_from_rest = track and any(track.settings.get("rest", ()))
            clip.set_keys({address: (0, 0, 0) if is_from_rest else value}, label="Add Track")
        if track := clip.track_at(address):
            clip.select(clip.selection, [track.node.name])
