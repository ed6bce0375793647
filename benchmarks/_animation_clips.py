"""How far clips shrink at a millimetre, and how far they really stray."""

import json
import time
from pathlib import Path

import numpy as np
from _animation_figures import captured_take, sample_at_human_size
from _measure import Scorecard

from support.gltf_formulas import Gltf
from wirework.runtime.animation.binding import bind
from wirework.runtime.animation.poses import Body
from wirework.runtime.assets.loading import load_rig
from wirework.runtime.assets.rigs import Rig

TABLES = 12  # bytes for each track: where it starts, and its row in a bound clip's plan
MOMENTS = 1000  # of each file, at random, so nearly all are between keys


def gltf_bytes(gltf: Gltf) -> tuple[int, int]:
    """Of its keys, with shared arrays counted once, and of their JSON with no spaces."""
    animations = gltf.json["animations"]
    samplers = [each for animation in animations for each in animation["samplers"]]
    used = {each[side] for each in samplers for side in ("input", "output")}
    text = json.dumps(
        [animations, [gltf.json["accessors"][n] for n in used]], separators=(",", ":")
    )
    return sum(gltf.accessor(number).nbytes for number in used), len(text)


def worst_error(gltf: Gltf, rig: Rig) -> float:
    """The furthest that a vertex lies from where the specification puts it, in the file's units."""
    body, random, worst = Body(rig), np.random.default_rng(0), 0.0
    nodes = {node.get("name"): number for number, node in enumerate(gltf.nodes)}
    for number, clip in enumerate(rig.clips.values()):
        times = random.uniform(0, clip.seconds, MOMENTS // len(rig.clips))
        for when, joints in zip(times, bind(clip, body).sample(times).joints, strict=True):
            ours = {
                (nodes[name], path): part
                for name, joint in zip(rig.skeleton.names, joints, strict=True)
                for path, part in zip(_PATHS, np.split(joint, [3, 7]), strict=True)
            }
            for true, near in zip(gltf.vertices(number, when), gltf.drawn(ours), strict=True):
                worst = max(worst, np.linalg.norm(true.positions - near.positions, axis=1).max())
    return float(worst)


def shrinking(card: Scorecard, folder: Path) -> None:
    """Ours is a clip's times, heads, keys and names, and the tables that sampling it adds."""
    figures = {
        "Fox": sample_at_human_size("Fox", folder),
        "RiggedFigure": sample_at_human_size("RiggedFigure", folder),
        "dense take": captured_take(folder, {"take": 30}),
    }
    for name, found in figures.items():
        if found is None:
            continue
        (path, scale), began = found, time.process_time()
        rig, gltf = load_rig(path), Gltf(path)
        seconds, (keys, text) = time.process_time() - began, gltf_bytes(gltf)
        assert rig
        ours = sum(clip.size + TABLES * len(clip.starts) for clip in rig.clips.values())
        detail = f"{ours:,} bytes against {keys:,}; imported in {seconds:.2f} s"
        card.add(f"{name}: times smaller than its keys", keys / ours, ">=", 4, detail)
        card.note(f"{name}: and than those with their JSON", (keys + text) / ours, "")
        error = 1000 * scale * worst_error(gltf, rig)
        card.add(f"{name}: worst vertex, mm", error, "<=", 1, "by the specification's formulas")


_PATHS = "translation", "rotation", "scale"
PARTS = (shrinking,)
