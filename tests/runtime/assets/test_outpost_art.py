import subprocess
import sys
from pathlib import Path

import numpy as np
from pytest import approx

from wirework.runtime.animation.binding import bind
from wirework.runtime.animation.poses import Body, matrices
from wirework.runtime.assets import load_model

OUTPOST = Path(__file__).resolve().parents[3] / "examples" / "outpost"


def clips_of(model):
    """The joints' matrices at some moments of each."""
    for clip in model.rig.clips.values() if model.rig else ():
        yield matrices(bind(clip, Body(model.rig)).sample(np.linspace(0, clip.seconds, 9)))


def test_the_outposts_models_are_what_its_script_makes(tmp_path):
    subprocess.run([sys.executable, OUTPOST / "art" / "make.py", tmp_path], check=True)
    made, kept = sorted(tmp_path.iterdir()), sorted(OUTPOST.glob("assets/*.glb"))
    assert [path.name for path in made] == [path.name for path in kept] != []
    for fresh, old in zip(made, kept, strict=True):
        # Not bytes: JPEG encoders and maths libraries differ a little between platforms.
        model, stored = load_model(fresh), load_model(old)
        for a, b in zip(clips_of(model), clips_of(stored), strict=True):
            assert np.allclose(a, b, atol=3e-3), old.name
        for a, b in zip(model.parts, stored.parts, strict=True):
            assert np.allclose(a.mesh.positions, b.mesh.positions, atol=1e-3), old.name
            assert np.allclose(a.mesh.colors, b.mesh.colors, atol=0.01), old.name
            assert a.material.emissive == approx(b.material.emissive)
            for slot, image in a.material.maps.items():
                assert np.abs(image.pixels.astype(int) - b.material.maps[slot].pixels).mean() < 1


def test_the_outposts_sounds_are_what_its_script_makes(tmp_path):
    subprocess.run([sys.executable, OUTPOST / "art" / "sounds.py", tmp_path], check=True)
    made, kept = sorted(tmp_path.iterdir()), sorted(OUTPOST.glob("sounds/*"))
    assert [path.name for path in made] == [path.name for path in kept] != []
    for fresh, old in zip(made, kept, strict=True):
        if old.suffix == ".mid":
            assert fresh.read_bytes() == old.read_bytes(), old.name
        else:  # a sample may round the other way on another platform
            a, b = (np.frombuffer(each.read_bytes(), "<i2").astype(int) for each in (fresh, old))
            assert np.abs(a - b).max() <= 1, old.name
