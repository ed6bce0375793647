"""The child's work, done in this process."""

import mmap

import numpy as np
import pytest
from PIL import Image

from support.filming import film
from support.graphs import toml, wire
from wirework.runtime.render.shaders import Program
from wirework.studio.editors.material import session
from wirework.studio.editors.material.staging import BALL, Staging

SIDE = 8


def srgb(linear):
    return 255 * (1.055 * np.power(linear, 1 / 2.4) - 0.055)


def text_of(half=0.5, level=0.25, **more):
    nodes = {
        "uv": {"type": "material.uv"},
        "scaled": {"type": "math.multiply", "a": wire("uv"), "b": half},
        "loose": {"type": "math.expression", "expression": "level * 0.8"},
    }
    inputs = {"level": {"type": "float", "default": level}}
    return toml("material", shading="unlit", inputs=inputs, nodes=nodes | more)


class Asker:
    def __init__(self, folder):
        self.folder, self.memory, self.known = folder, mmap.mmap(-1, 1 << 16), {}
        self.session, self.path = session.Session(self.memory), folder / "m.graph.toml"
        self.path.write_text(text_of())

    def once(self, text, seen, unseen=(), staging=None, time=0.0, assets=0):
        path = str(self.path)
        order = {"opened": path, "path": path, "texts": {path: text}, "revision": 0, "side": SIDE}
        order |= {"seen": list(seen), "unseen": list(unseen), "staging": staging, "time": time}
        self.answer = self.session.draw(order | {"assets": assets, "known": self.known})
        pictures, start = {}, 0
        for name, tag, (width, height) in self.answer["pictures"]:
            data = self.memory[start : (start := start + 4 * width * height)]
            pictures[name] = np.frombuffer(data, np.uint8).reshape(height, width, 4)[..., :3]
            self.known[name] = tag
        return pictures

    def all(self, text, seen=("uv", "scaled", "loose"), **more):
        pictures = self.once(text, seen, **more)
        while not self.answer["is_done"]:
            pictures |= self.once(text, seen, **more)
        return pictures


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    asker = Asker(tmp_path_factory.mktemp("material").resolve())
    yield asker
    asker.session._booth.close()


@pytest.fixture
def asker(shared):
    shared.known.clear()
    return shared


def test_each_node_shows_its_value_even_with_no_wire_from_it(asker):
    pictures = asker.all(text_of())
    middles = (np.arange(SIDE) + 0.5) / SIDE
    assert pictures["uv"][0, :, 0] == pytest.approx(srgb(middles), abs=2)
    assert pictures["scaled"][:, 0, 1] == pytest.approx(srgb(middles / 2), abs=2)
    assert pictures["loose"] == pytest.approx(np.full((SIDE, SIDE, 3), srgb(0.2)), abs=1)


def test_a_new_value_redraws_only_what_it_feeds_and_compiles_no_shader(asker, monkeypatch):
    asker.all(text_of())
    monkeypatch.setattr(Program, "__init__", lambda *_, **__: pytest.fail("it compiled"))
    pictures = asker.all(text_of(half=0.75))
    assert list(pictures) == ["scaled"]
    assert pictures["scaled"][0, -1, 0] == pytest.approx(srgb(0.75 * 15 / 16), abs=2)
    pictures = asker.all(text_of(half=0.75, level=0.5))
    assert list(pictures) == ["loose"]
    assert pictures["loose"][0, 0, 0] == pytest.approx(srgb(0.4), abs=1)
    assert asker.all(text_of(half=0.75, level=0.5)) == {}


def test_what_is_in_sight_comes_first_and_a_drag_reaches_each_in_turn(asker, monkeypatch):
    monkeypatch.setattr(session, "SPELL_S", -1)
    texts = [text_of(half=each, level=each) for each in (0.3, 0.4, 0.6, 0.6, 0.6)]
    drawn = [name for text in texts for name in asker.once(text, ["scaled", "loose"], ["uv"])]
    assert set(drawn[:2]) == set(drawn[2:4]) == {"scaled", "loose"}
    assert drawn[4:] == ["uv"]


def test_only_what_is_in_sight_and_reads_the_time_moves(asker):
    text = text_of(clock={"type": "material.time"})
    asker.all(text, ["uv", "clock"])
    pictures = asker.all(text, ["uv", "clock"], time=0.5)
    assert asker.answer["moves"]
    assert list(pictures) == ["clock"]
    assert pictures["clock"][0, 0, 0] == pytest.approx(srgb(0.5), abs=1)
    assert asker.all(text, ["uv"], unseen=["clock"], time=0.7) == {}
    assert not asker.answer["moves"]


def test_a_video_plays(asker):
    (asker.folder / "film.mp4").write_bytes(film())
    text = text_of(read={"type": "material.texture", "image": "film.mp4"})
    first = asker.all(text, ["read"])["read"].copy()
    assert not np.array_equal(asker.all(text, ["read"], time=1.55)["read"], first)


def test_a_direction_is_shown_on_a_ball(asker):
    normal = asker.all(text_of(normal={"type": "material.normal"}), ["normal"])["normal"]
    assert normal[4, 7, 0] > 200 > normal[4, 0, 0]
    assert normal[0, 4, 1] > 200 > normal[7, 4, 1]


def test_a_broken_node_or_shader_leaves_the_last_good_picture(asker):
    def with_code(body):
        own = {"type": "material.glsl", "code": f"float own() {{ return {body}; }}"}
        return text_of(own=own, after={"type": "math.multiply", "a": wire("own"), "b": 0.5})

    good = asker.all(with_code("0.5"), ["own", "after"])["after"]
    assert np.array_equal(asker.all(with_code("nothing"), ["own", "after"])["after"], good)
    node, message = asker.answer["faults"]["after"]
    assert node == "own"
    assert "nothing" in message
    cycle = text_of(after={"type": "math.multiply", "a": wire("after")})
    assert np.array_equal(asker.all(cycle, ["after"])["after"], good)
    assert asker.answer["faults"] == {}


def test_the_ball_is_lit_from_the_side_of_the_lights_and_lets_the_backdrop_through(asker):
    def ball(alpha, **staging):
        text = toml("material", blend="blend", outputs={"color": "#ff0000", "alpha": alpha})
        staging = Staging(lights="Sun", yaw=0, pitch=0, size=(16, 16), **staging)
        return asker.all(text, [], staging=staging)[BALL].astype(int)

    left, right = ball(0.99, turn=-50), ball(0.99, turn=110)
    assert left[7, 3, 0] > left[7, 12, 0] + 40
    assert right[7, 12, 0] > right[7, 3, 0] + 40
    clear = ball(0.001)[6:10, 6:10]
    assert np.ptp(clear[..., 2]) > 10
    assert (clear[..., 0] <= clear[..., 2]).all()


def test_an_image_that_cannot_be_read_is_a_fault_until_it_is_saved_again(asker):
    file = asker.folder / "bark.png"
    file.write_text("not yet")
    text = text_of(bark={"type": "material.texture", "image": "bark.png"})
    assert asker.all(text, ["bark"]) == {}
    assert "bark.png" in asker.answer["faults"]["bark"][1]
    assert asker.answer["files"] == [str(file)]
    Image.new("RGB", (2, 2), (10, 200, 30)).save(file)
    assert asker.all(text, ["bark"], assets=1)["bark"][0, 0] == pytest.approx((10, 200, 30), abs=1)
    assert asker.answer["faults"] == {}
