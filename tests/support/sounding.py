"""Projects that play silent files of known lengths, on orders from a test."""

import struct

from support.games import thing
from support.graphs import toml
from support.packs import put
from wirework.compiler import load_game

RATE = 1000


def chunk(name, content):
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def wav(seconds, *more, rate=RATE):
    form = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, rate, 2 * rate, 2, 16))
    data = chunk(b"data", bytes(2 * round(seconds * rate)))
    return chunk(b"RIFF", b"WAVE" + form + data + b"".join(more))


def cues(*points):
    """Each is a frame and a label, which may be None."""
    rows = (struct.pack("<II4s8xI", n, at, b"data", at) for n, (at, _) in enumerate(points, 1))
    named = [(n, label) for n, (_, label) in enumerate(points, 1) if label]
    labels = (chunk(b"labl", struct.pack("<I", n) + label.encode() + b"\0") for n, label in named)
    table = chunk(b"cue ", struct.pack("<I", len(points)) + b"".join(rows))
    return table + chunk(b"LIST", b"adtl" + b"".join(labels))


FILES = {f"sfx/{name}.wav": wav(0.1) for name in "abc"}
FILES |= {"sfx/one.wav": wav(1), "sfx/two.wav": wav(2)}


def orders(**actions):
    """An activity that does each thing when it hears the event of that name."""
    nodes = {f"on_{n}": {"type": "on.event", "event": n, "then": {"to": n}} for n in actions}
    events = {name: {"outside": True} for name in actions}
    return toml("activity", events=events, nodes=nodes | actions)


def act(kind, **ports):
    return {"type": kind if "." in kind else f"sound.{kind}", **ports}


def emitter(file="sfx/one.wav", **ports):
    return {"type": "scene.sound", "file": file, **ports}


def project(root, brain=None, nodes=None, files=None, children=()):
    """The object `hero` has the brain, and any of the nodes that are named as its children."""
    scene = {"hero": thing(*["brain"] * bool(brain), *children)} | (nodes or {})
    own = {"wirework.toml": 'name = "sounding"\nscene = "main.scene.toml"'}
    if brain:
        scene["brain"], own["brain.graph.toml"] = {"type": "brain.graph.toml"}, brain
    return put(root, FILES | own | {"main.scene.toml": toml("scene", nodes=scene)} | (files or {}))


def game_in(*arguments, **keywords):
    return load_game(project(*arguments, **keywords))


def tell(game, *events):
    for event in events:
        game.send(event)
    game.step()


def heard(game):
    """The playbacks that a soundscape lists, less those that are over."""
    scape = game.soundscape()
    return [each for each in (*scape.flat, *scape.spatial) if each.ends > scape.time_of(each)]


def names(game):
    return [each.sound.file.removeprefix("sfx/").removesuffix(".wav") for each in heard(game)]
