"""The commands that add, remove, copy and move keys. Each is one step of undo."""

import json
from collections.abc import Collection
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from ....compiler.kinds.clip.reading import TrackReading, read_clip
from ....graphs import Document, GraphError, GraphFile
from ....graphs.edits import Edit
from ....runtime.clips.curves import Key
from ...diagram.values import toml_line
from .addresses import Address, address_of
from .open_clip import Changer, OpenClip
from .revisions import Changed, index_at, keyed, tidy_time
from .targets import blank_value
from .writing import written_key


def insert_keys(clip: OpenClip, names: Collection[str], time: float) -> None:
    """Keys some tracks with the values that they have then."""
    revision = {}
    for track in (clip.written.tracks[name] for name in names):
        if address := address_of(track):
            value = None if track.keys else blank_value(address)
            revision[track.node.name] = keyed(track, tidy_time(time, clip.written.fps), value)
    clip.revise("Insert Key", revision)


def toggle_keys(clip: OpenClip, names: Collection[str]) -> None:
    """Keys some tracks at the playhead, or takes their keys out if all have one there."""
    found = {name: index_at(clip.written.tracks[name], clip.time) for name in names}
    if None in found.values():
        insert_keys(clip, names, clip.time)
    else:
        clip.revise("Delete Keys", {n: {at: None} for n, at in found.items() if at is not None})


def delete_keys(clip: OpenClip, label: str = "Delete Keys") -> None:
    """Removes the selected keys."""
    revision = {name: dict.fromkeys(each) for name, each in clip.selection.items()}
    clip.revise(label, revision)


def remove_tracks(clip: OpenClip) -> None:
    """Removes the chosen rows."""
    names = list(clip.tracks)

    def change(edit: Edit) -> None:
        for name in names:
            edit.unset(("nodes", name))
            edit.unset(("layout", name))

    clip.apply("Remove Tracks", change)


def copied_text(clip: OpenClip) -> str:
    """The selected keys as a clip of their own."""
    lines = [Document.new("copy.graph.toml", "clip").text]
    for name, indices in clip.selection.items():  # as text, since an `Edit` of many keys is slow
        track = clip.written.tracks[name]
        ports = {"type": track.node.type, **track.node.keys}
        lines.append(f"[nodes.{toml_line(name)}]")
        lines += [f"{toml_line(k)} = {toml_line(v)}" for k, v in ports.items() if k != "keys"]
        lines += "keys = [", *(_key_line(track.keys[each]) for each in sorted(indices)), "]\n"
    return "\n".join(lines)


def _key_line(key: Key) -> str:
    """JSON spells numbers, their lists and flags as TOML does, and far more quickly."""
    fields = written_key(key).items()
    texts = (f"{k} = {toml_line(v) if isinstance(v, str) else json.dumps(v)}" for k, v in fields)
    return f"    {{ {', '.join(texts)} }},"


def copy(clip: OpenClip) -> None:
    """Puts the selected keys on the clipboard."""
    if clip.selection:
        QGuiApplication.clipboard().setText(copied_text(clip))


def cut(clip: OpenClip) -> None:
    """Copies the selected keys, and removes them."""
    copy(clip)
    delete_keys(clip, "Cut Keys")


def paste(clip: OpenClip, text: str, label: str = "Paste Keys") -> None:
    """The first key lands on the playhead. Keys go to tracks like their own, which are added if
    need be, but those of one track go to the one chosen track, if its values are of that sort,
    and those of one object or joint go to the chosen one, if it has all such tracks.
    """
    try:
        tracks = read_clip(GraphFile(Path("clipboard"), text)).tracks.values()
    except GraphError:
        tracks = ()
    sources = {address: each for each in tracks if each.keys and (address := address_of(each))}
    if not sources:
        clip.refused.emit("The clipboard has no keys.")
        return
    shift = clip.time - min(each.keys[0].at for each in sources.values())

    def changer(source: TrackReading) -> Changer:
        def change(track: TrackReading) -> Changed:
            keys = (_carried(key, source, track, shift, clip.written.fps) for key in source.keys)
            return dict(enumerate(keys, len(track.keys)))

        return change

    if len(sources) == 1 == len(clip.tracks):
        (source,), track = sources.values(), clip.written.tracks[clip.tracks[0]]
        if track.channel and source.channel and track.channel.sort == source.channel.sort:
            clip.revise(label, {track.node.name: changer(source)(track)})
            return
    sources = _for_the_chosen(clip, sources)
    settings = {
        address: {k: v for k, v in each.node.keys.items() if k not in (*Address._fields, "keys")}
        for address, each in sources.items()
    }
    clip.change_at(label, {address: changer(each) for address, each in sources.items()}, settings)


def _for_the_chosen(
    clip: OpenClip, sources: dict[Address, TrackReading]
) -> dict[Address, TrackReading]:
    chosen = {address for name in clip.tracks if (address := address_of(clip.written.tracks[name]))}
    owners, former = ({(a.object, a.joint) for a in each} for each in (chosen, sources))
    if len(owners) != 1 or len(former) != 1:
        return sources
    path, joint = owners.pop()
    moved = {a._replace(object=path, joint=joint): each for a, each in sources.items()}
    return moved if moved.keys() <= chosen else sources


def _carried(key: Key, source: TrackReading, track: TrackReading, shift: float, fps: float) -> Key:
    """It goes on to the next as it did, whatever its new track's way is."""
    way = key.interpolation or source.settings.get("interpolation")
    way = None if way == track.settings.get("interpolation") else way
    return key._replace(at=tidy_time(key.at + shift, fps), interpolation=way)
