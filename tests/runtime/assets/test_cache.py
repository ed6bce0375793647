import dataclasses
import os
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from support.model_files import Gltf, png
from wirework.runtime.assets import cache, cache_entries, formats, load_model
from wirework.runtime.packs.archive import hash_of
from wirework.runtime.packs.encoding import encode


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREWORK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "LEAST_SOURCE_BYTES", 0)
    return tmp_path / "cache" / "assets"


@pytest.fixture
def reads(monkeypatch):
    calls, read = [], formats.read_model
    monkeypatch.setattr(formats, "read_model", lambda *given: calls.append(given) or read(*given))
    return calls


@pytest.fixture
def ship(tmp_path):
    model = Gltf(name="Hull")
    model.pbr["baseColorTexture"] = model["materials"][0]["normalTexture"] = model.texture([[9]])
    model["images"][0]["uri"] = "hull.png"
    model.attributes["COLOR_0"] = model.accessor([(1, 0, 0)] * 4)
    model["meshes"][0]["primitives"].append({"attributes": model.attributes, "mode": 1})
    model.node(mesh=0, translation=[1, 2, 3])
    model.camera("perspective", yfov=1, znear=0.1)  # whose far plane is infinite
    model.light("spot", spot={})
    (tmp_path / "art").mkdir()
    (tmp_path / "art/hull.png").write_bytes(png([[10]]))
    return model.save(tmp_path / "art/ship.gltf")


def plain(value):
    if isinstance(value, np.ndarray):
        return value.dtype, value.tolist()
    if dataclasses.is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    return list(map(plain, value)) if isinstance(value, tuple) else value


@pytest.mark.parametrize("least_mapped", [1, 1 << 30])
def test_a_moved_and_touched_model_comes_whole_from_the_cache(
    ship, reads, tmp_path, monkeypatch, least_mapped
):
    monkeypatch.setattr(cache_entries, "_LEAST_MAPPED", least_mapped)
    first = load_model(ship)
    moved = shutil.move(ship.parent, tmp_path / "moved") / "ship.gltf"
    os.utime(moved := moved.rename(moved.with_stem("boat")), (1, 1))
    again = load_model(moved)
    assert plain(again) == plain(first)
    assert again.corners().tolist() == first.corners().tolist()
    maps = again.parts[0].material.maps
    assert maps["normal"].pixels is maps["base_color"].pixels
    again.parts[0].mesh.positions[:] = 7
    assert plain(load_model(moved)) == plain(first)
    assert len(reads) == 1


def test_a_pack_has_the_same_bytes_whatever_is_cached(ship, write, reads):
    for file in ship, write("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4"):
        assert encode(load_model(file), hash_of) == encode(load_model(file), hash_of)
    assert len(reads) == 2


def test_any_change_of_content_is_converted_again(ship, reads, monkeypatch):
    load_model(ship)
    image = ship.with_name("hull.png")
    dates = image.stat().st_atime_ns, image.stat().st_mtime_ns
    image.write_bytes(png([[20]]))
    os.utime(image, ns=dates)
    assert load_model(ship).parts[0].material.maps["base_color"].pixels[0, 0, 0] == 20
    ship.with_name("ship.gltf.import.toml").write_text("scale = 2")
    assert load_model(ship).corners().max() == 6
    monkeypatch.setattr(cache, "_converters", lambda: "a later Wirework")
    load_model(ship)
    assert len(reads) == 4


def test_a_damaged_entry_is_made_again(ship, reads, folder):
    wanted = plain(load_model(ship))
    [entry] = folder.iterdir()
    sound = entry.read_bytes()
    flipped = (sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in (0, 17, 40, 1500))
    for content in b"", sound[:10], sound[:-1], sound + b"\0", bytes(len(sound)), *flipped:
        entry.write_bytes(content)
        assert plain(load_model(ship)) == wanted
        assert entry.read_bytes() == sound
    assert len(reads) == 10


def test_what_changes_while_it_is_converted_is_not_kept(write, folder):
    file = write("a.bin", "old")

    def convert(path):
        path.write_text("new")
        return np.frombuffer(path.read_bytes(), np.uint8)

    cache.cached(file, "image", convert)
    assert not list(folder.glob("*"))


def test_a_cache_that_is_off_or_cannot_be_written_fails_nothing(ship, reads, write, monkeypatch):
    for place in "off", str(write("a file", "")):
        monkeypatch.setenv("WIREWORK_CACHE", place)
        assert plain(load_model(ship)) == plain(load_model(ship))
    assert len(reads) == 4


def test_the_least_lately_used_go_and_nothing_else_does(write, folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 3500)
    made = []

    def load(name):
        cache.cached(write(name, name), "image", lambda _: made.append(name) or np.zeros(125))
        for entry in folder.iterdir():  # the disk's clock may be coarse
            os.utime(entry, (then := entry.stat().st_mtime - 4000, then))

    write("cache/assets/mine.txt", "x" * 9000)
    write("cache/assets/crashed.asset-draft", "")
    for name in "abcadab":
        load(name)
    assert "".join(made) == "abcdb"
    assert sorted(each.suffix for each in folder.iterdir()) == [".asset"] * 3 + [".txt"]


def test_many_at_once_all_get_the_model(ship, folder):
    with ThreadPoolExecutor(4) as pool:
        first, *others = map(plain, pool.map(load_model, [ship] * 8))
    assert others == [first] * 7
    assert len(list(folder.iterdir())) == 1
