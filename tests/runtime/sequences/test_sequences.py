"""Texture and mesh sequences in a game: what shows, their state, and their files."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from support.clips import clip, track
from support.games import doing, game_of, near, thing
from support.graphs import faults, through_json, toml
from support.packs import TRIANGLE, packed, put
from support.pictures import at, linear, plain_pipeline
from support.rigs import arm
from wirework.compiler import load, load_game
from wirework.compiler.assets.uses import Uses
from wirework.compiler.refactoring import carry_out, move_files
from wirework.compiler.workspace import Workspace
from wirework.graphs import EditError
from wirework.nodes.library.render.outlines import mask
from wirework.runtime import SnapshotError
from wirework.runtime.assets import frames
from wirework.runtime.blueprints import Blueprint
from wirework.runtime.packs import open_pack
from wirework.runtime.reloading import carry_over
from wirework.runtime.render import Renderer, device
from wirework.runtime.replay import Recorder, Replay, Trace
from wirework.runtime.replay.timeline import Timeline
from wirework.runtime.sequences.parts import Sequence
from wirework.runtime.sequences.showing import as_they_start
from wirework.runtime.world import view_of

CARD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
RED, BLUE, CLEAR_GREEN = (255, 0, 0, 255), (0, 0, 255, 255), (0, 255, 0, 0)
FIRE = {"type": "scene.texture_sequence", "frames": "art/fire_##.png", "rate": 1, "unlit": True}
WAVE = {"type": "scene.mesh_sequence", "frames": "art/wave9.obj", "rate": 1}
WHITE = {"type": "scene.material", "color": "#ffffff"}


def with_art(root):
    put(root, {"card.obj": CARD} | {f"art/wave{n}.obj": TRIANGLE for n in (9, 10, 11)})
    for number, color in enumerate((RED, BLUE, CLEAR_GREEN), 1):
        Image.new("RGBA", (4, 4), color).save(root / f"art/fire_{number:02}.png")
    cells = np.array([[BLUE, BLUE, BLUE], [BLUE, RED, BLUE]], np.uint8)
    Image.fromarray(cells.repeat(37, 0).repeat(37, 1)).save(root / "art/sheet.png")
    return root


@pytest.fixture
def art(tmp_path):
    return with_art(tmp_path)


@pytest.fixture(scope="module")
def wall(tmp_path_factory):
    """A renderer for a row of cards, an eighth of the picture apart, that fade at 1 Hz."""
    root, fire = with_art(tmp_path_factory.mktemp("wall")), FIRE | {"cross_fade": 1}
    node = {"type": "material.sequence", "frames": "art/fire_01.png", "rate": 1, "cross_fade": 1}
    own = toml(
        "material",
        shading="unlit",
        blend="blend",
        inputs={"skip": 0.0},
        nodes={"fire": node | {"frame": {"from": "inputs.skip"}, "mode": "ping_pong"}},
        outputs={"color": {"from": "fire.color"}},
    )
    swap = track("texture", (0, "art/fire_01.png"), (1, "art/fire_02.png"), (2, ""), fade=1)
    sheet = {"sheet": "art/sheet.png", "columns": 3, "rows": 2, "start": 4, "playing": False}
    cards = {
        "fire": fire,
        "later": fire | {"start": 1},
        "last": fire | {"start": 2},
        "own": {"type": "scene.material", "graph": "own.graph.toml"},
        "own_last": {"type": "scene.material", "graph": "own.graph.toml", "skip": 2.0},
        "cell": {"type": FIRE["type"], "unlit": True, **sheet},
        "keyed": {"type": "swap.graph.toml"},
    }
    lens = {"projection": "orthographic", "height": 16, "position": [0, 0, 5]}
    nodes = {"eye": {"type": "scene.camera", **lens, "look_at": [0, 0, 0]}, "wave": WAVE}
    nodes |= {"sea": thing("wave", position=[0, 4, 0]), "white": WHITE}
    nodes |= {"sky": {"type": "scene.ambient", "color": "#ffffff", "intensity": 1}}
    for place, (name, each) in enumerate(cards.items()):
        card = thing(name, model="card.obj", position=[2 * place - 7, 0, 0])
        nodes |= {name: each, f"{name}_card": card}
    nodes["wall"] = thing("white", *(f"{name}_card" for name in cards))
    files = {"own.graph.toml": own, "swap.graph.toml": clip(swap=swap)}
    files |= {"wirework.toml": 'name = "wall"\nscene = "main.scene.toml"\n'}
    put(root, files | {"main.scene.toml": toml("scene", nodes=nodes)})
    with Renderer(plain_pipeline, root, (64, 64)) as renderer:

        def picture(game):
            renderer.draw(game.view())
            seen = linear(renderer.read())
            return {name: tuple(at(seen, (2 * n - 7) / 8, 0)) for n, name in enumerate(cards)}, seen

        yield root, renderer, picture


def test_cross_fades_are_in_linear_light_and_what_is_clear_has_no_colour(wall):
    root, _, picture = wall
    game = load_game(root)
    game.advance(0.25)
    colors, seen = picture(game)
    assert colors["fire"] == colors["own"] == near(0.75, 0, 0.25, within=0.01)
    assert colors["later"] == near(0, 0, 0.75, within=0.01)
    assert colors["last"] == near(0.25, 0, 0, within=0.01)  # round to the first
    assert colors["own_last"] == near(0, 0, 0.25, within=0.01)  # and back to the second
    assert (seen[28:36, 40:48] == (1, 0, 0)).all()  # a small cell, with blue ones round it


def test_a_clip_fades_between_textures_and_back_to_the_models_own(wall):
    root, _, picture = wall
    game, seen = load_game(root), []
    for seconds in (0.5, 0.75, 0.75, 0.25, 1):
        game.advance(seconds)
        seen.append((through_json(game.snapshot()), picture(game)[0]["keyed"]))
    red, quarter, blue, whiter, white = (np.array(color) for _, color in seen)
    assert (np.array([red, blue, white]) > 0.3).tolist() == [[1, 0, 0], [0, 0, 1], [1, 1, 1]]
    assert quarter == pytest.approx(0.75 * red + 0.25 * blue, abs=0.02)
    assert whiter == pytest.approx(0.25 * white + 0.75 * blue, abs=0.02)
    game.restore(seen[1][0])
    assert picture(game)[0]["keyed"] == seen[1][1]


def test_every_frame_is_loaded_at_once_and_kept(wall):
    root, renderer, picture = wall
    picture(game := load_game(root))
    kept = renderer._device._kept
    wanted = [f"art/wave{n}.obj" for n in (9, 10, 11)]
    wanted += [key for key in kept if "path='art/fire_02.png'" in repr(key)]
    before = [kept[key][0] for key in wanted]
    renderer._device._frame += 2 * device.LINGER
    picture(game)
    assert [kept[key][0] for key in wanted] == before and len(before) == 4
    looks = game.view().model_looks["card.obj"]
    assert looks[0] == looks[1] == looks[2]  # so frames part no batch


def test_a_pack_has_every_frame(wall):
    root, _, picture = wall
    game = load_game(root)
    shipped = open_pack(packed(root)).game()
    for each in game, shipped:
        each.advance(1.5)
    with Renderer(plain_pipeline, shipped.folder, (64, 64)) as renderer:
        renderer.draw(shipped.view())
        assert (linear(renderer.read()) == picture(game)[1]).all()


@pytest.mark.parametrize(
    ("mode", "fade", "places"),
    [
        ("loop", 0, [0, 1, 2, 0, 1, 2]),
        ("once", 0.5, [0.5, 1.5, 2, 2, 2, 2]),
        ("ping_pong", 1, [0.75, 1.75, 1.25, 0.25, 0.75, 1.75]),
    ],
)
def test_each_mode_goes_its_way(mode, fade, places):
    assert Sequence(3, 1, mode, fade, 0, True).shown(np.arange(6) + 0.75).tolist() == places
    assert int(Sequence(1, 1, mode, fade, 0, True).shown(7.75)) == 0


def sea(write, logic=None, **ports):
    nodes = {"sea": thing("wave"), "wave": WAVE | ports}
    for name, text in (logic or {}).items():
        nodes[name] = {"type": write(f"{name}.graph.toml", text).name}
        nodes["sea"]["children"].append(name)
    return game_of(write, nodes)


def showing(game):
    view = game.view()
    return {path[8:-4]: float(view.dissolves.get(path, [1])[0]) for path in view.models}


def test_meshes_dissolve_in_turn_and_survive_a_snapshot_and_a_reload(art, write):
    game = sea(write, cross_fade=0.5)
    assert showing(game) == {"9": 1}
    game.advance(2.75)
    saved = through_json(game.snapshot())
    assert showing(game) == {"11": -0.5, "9": 0.5}
    game.advance(1.5)
    assert showing(game) == {"10": 1}
    game.restore(saved)
    assert through_json(game.snapshot()) == saved
    new, notes = carry_over(game, sea(write, mode="ping_pong", cross_fade=1).settings)
    assert notes == [] and showing(new) == {"10": -0.25, "11": 0.25}
    assert not showing(carry_over(new, game_of(write, {"sea": thing()}).settings)[0])
    saved["systems"]["sequences"]["sea/wave"]["speed"] = -1
    with pytest.raises(SnapshotError, match="sea/wave"):
        game.restore(saved)


def test_logic_starts_stops_and_awaits_one(art, write):
    def on(event, kind, **ports):
        rest = {"type": "chart.state", "transitions": [{"on": event, "do": {"to": "it"}}]}
        return toml("statechart", initial="a", nodes={"a": rest, "it": {"type": kind, **ports}})

    logic = {"a": on("run", "sequence.play", speed=2), "b": on("halt", "sequence.stop")}
    game = sea(write, logic | {"c": doing("sequence.wait")}, playing=False, mode="once")

    def after(event, seconds):
        game.send(event)
        game.advance(seconds)
        return *showing(game), *game.graphs["sea/c"].states

    assert after("nothing", 4) == ("9", "busy")
    assert after("run", 0.75) == ("10", "busy")
    assert after("halt", 4) == ("10", "interrupted")
    after("run", 0.1)
    assert after("go", 1.4) == ("11", "busy")
    assert after("nothing", 1 / 60) == ("11", "done")  # three frames at 2 Hz, from the next tick


def test_shadows_fade_with_the_frames_that_cast_them(art, write):
    """The sun throws each caster's shadow 4 m to its right, on a wall."""
    write("art/leaf1.obj", CARD), write("art/leaf2.obj", CARD.replace(" 1 0\nv", " 0 0\nv", 2))
    lens = {"projection": "orthographic", "height": 8, "position": [0, 0, 9], "look_at": [0, 0, 0]}
    nodes = {
        "eye": {"type": "scene.camera", **lens},
        "sun": {"type": "scene.sun", "direction": [1, 0, -1]},
        "wall": thing(model="card.obj", scale=[4, 4, 1]),
        "card": thing("fire", model="card.obj", position=[-2, 2, 4]),
        "fire": FIRE | {"blend": "mask", "start": 1, "cross_fade": 1},  # from blue to clear
        "tree": thing("leaf", position=[-2, -2, 4]),
        "leaf": WAVE | {"frames": "art/leaf1.obj", "cross_fade": 1},  # which loses its upper half
    }
    game, shares = game_of(write, nodes), []
    with Renderer(plain_pipeline, art, (64, 64)) as renderer:
        for _ in range(5):
            renderer.draw(game.view())
            seen = linear(renderer.read())[..., 0]
            places = seen[12:20, 44:52], seen[42:46, 44:52], seen[50:54, 44:52]
            shares.append([each.mean() / seen[32, 48] for each in places])
            game.advance(0.25)
    fading = np.linspace(0, 1, 5)
    assert np.transpose(shares) == pytest.approx(np.array([fading, fading, 0 * fading]), abs=0.1)


def test_an_outline_goes_round_the_masked_frame_that_shows_more(art, write):
    fire = FIRE | {"blend": "mask", "start": 1.25, "cross_fade": 1}
    game = game_of(write, {"card": thing("fire", model="card.obj"), "fire": fire})
    with Renderer(lambda frame: SimpleNamespace(screen=mask(frame)), art, (32, 32)) as renderer:
        for level in 255, 0:
            renderer.draw(game.view())
            assert (renderer.read()[12:20, 12:20, 0] == level).all()
            game.advance(0.5)


def test_a_scene_with_no_camera_or_lights_is_framed_and_lit_alike_at_every_frame(art, write):
    write("art/wave10.obj", "v 0 0 0\nv 9 0 0\nv 0 3 9\nv 0 9 0\nf 1 2 3\nf 1 3 4\nf 1 4 2\n")
    game, seen = sea(write, cross_fade=0.5), set()

    def pipeline(frame):
        seen.add((*frame.stage.eye, frame.stage.all_lights.tobytes()))
        return SimpleNamespace(screen=frame.color(frame.target()))

    with Renderer(pipeline, art, (8, 8)) as renderer:
        for _ in range(4):
            renderer.draw(game.view())
            game.advance(0.75)
    assert len(seen) == 1


def test_an_editor_shows_each_at_its_start(art, write):
    nodes = {"a": thing("b", "c"), "b": FIRE | {"start": 2}, "c": WAVE | {"start": 4}}
    world = Blueprint(load(write("a.scene.toml", toml("scene", nodes=nodes)))).world
    assert as_they_start(view_of(world), world).frames == {"art/wave10.obj": {"": [2]}}


def test_rewinding_shows_what_showed_and_pictures_keep_step_with_models(art, write):
    rest = {"type": "chart.state", "transitions": [{"after": 0.1, "do": {"to": "it"}}]}
    again = {"a": rest, "it": {"type": "sequence.play", "speed": 2}}
    write("again.graph.toml", toml("statechart", initial="a", nodes=again))
    fast = {"rate": 20, "cross_fade": 0.5}
    nodes = {"b": FIRE | fast, "c": WAVE | fast, "d": {"type": "again.graph.toml"}}
    game = game_of(write, nodes | {"a": thing(*nodes)})
    line, seen = Timeline(game), {}

    def shown(share=1.0):
        frames = game.view(share).frames
        return showing(game), {float(each[""][0]) for each in frames.values()}

    for _ in range(12):
        game.step()
        seen[game.clock.tick] = shown()
        assert shown(0.1) == shown()
    assert len(set(map(repr, seen.values()))) > 3
    for tick in 8, 2, 11, 5, 6:
        line.seek(tick)
        assert shown() == seen[tick]


def test_a_spawned_one_starts_then_and_a_recording_of_it_replays(art, write):
    inner = {"card": thing("fire", model="card.obj"), "fire": FIRE}
    write("torch.scene.toml", toml("scene", nodes=inner))
    rest = {"type": "chart.state", "transitions": [{"after": 1, "do": {"to": "it"}}]}
    light = {"a": rest, "it": {"type": "object.spawn", "prefab": "torch.scene.toml"}}
    game = sea(write, {"c": toml("statechart", initial="a", nodes=light)}, cross_fade=1)
    assert len(game.view().upcoming.reels) == 1
    with Recorder(lambda: load_game(art), art / "a.trace", every=40) as recorder:
        recorder.game.advance(2.5)
    replay = Replay(Trace(art / "a.trace"), lambda: load_game(art))
    replay.run()
    assert (replay.finding, replay.hidden) == (None, None)
    assert replay.game.view().frames["card.obj"][""][0] == 1


@pytest.mark.parametrize(
    "animator", [{"type": "scene.animation", "clip": "bend"}, {"type": "bend.graph.toml"}]
)
def test_the_outgoing_model_of_a_cross_fade_keeps_its_pose(art, write, animator):
    bend, outputs = {"type": "animation.clip", "clip": "bend"}, {"pose": {"from": "bend"}}
    write(
        "bend.graph.toml", toml("animation", model="a.glb", nodes={"bend": bend}, outputs=outputs)
    )
    arm().save(art / "a.glb"), arm().save(art / "b.glb")
    game = game_of(write, {"man": thing("bend", model="a.glb"), "bend": animator})
    game.world.set_model(game.world.find("man"), "b.glb", "a.glb", 0.5)
    game.advance(0.5)
    saved, poses = game.snapshot(), game.view().poses
    assert poses["a.glb"].joints[0, -1, :2, 3] == pytest.approx([-(0.5**0.5), 1.7071], abs=0.01)
    assert (poses["a.glb"].joints == poses["b.glb"].joints).all() and game.snapshot() == saved


def test_faults_are_found_by_the_compiler(art, write, monkeypatch):
    Image.new("RGB", (4, 2)).save(art / "art/fire_04.png")
    write("art/bad1.png", "no picture")
    sheet = {"type": FIRE["type"], "sheet": "art/sheet.png"}
    cases = {
        "'fire_04.png' is 4x2, but 'fire_01.png' is 4x4": FIRE,
        "bad1.png: the image is damaged": FIRE | {"frames": "art/bad#.png"},
        "111x74, which can't be cut into 2 columns": sheet | {"columns": 2},
        "has no room for 4": sheet | {"columns": 3, "cells": 4},
        "how many `columns`": sheet,
        "needs `frames`": {"type": FIRE["type"]},
        "Write 'art/*.obj'": WAVE | {"frames": "art/"},
        "matches no file": WAVE | {"frames": "wave#.obj"},
    }

    def said(node):
        scene = toml("scene", nodes={"a": thing("b"), "b": node})
        return str(faults(write("a.scene.toml", scene)))

    for message, node in cases.items():
        assert message in said(node).replace("\\'", "'")
    assert "'a' has no model to show it on" in said(sheet | {"columns": 3})
    nodes = {"a": thing("b", model="card.obj"), "b": sheet | {"rows": 2, "material": "Nope"}}
    assert "has a material 'Nope'" in faults(write("a.scene.toml", toml("scene", nodes=nodes)))[0]
    monkeypatch.setattr(frames, "MAX_PIXELS", 63)
    assert "over the limit of 63 pixels" in said(FIRE)


def test_uses_and_moves_know_every_frame_and_a_new_one_joins(art, write):
    game_of(write, {"a": thing("b", "c"), "b": FIRE, "c": WAVE})
    write("art/wave12.obj", TRIANGLE)
    assert len(load_game(art).view().upcoming.models) == 4
    uses = Uses(Workspace(art))
    assert [each.name for each in uses.unused()] == ["card.obj", "sheet.png"]
    assert [each.node for each in uses.of(art / "art/wave11.obj")] == ["c"]
    with pytest.raises(EditError, match="Move them all"):
        move_files(Workspace(art), {art / "art/fire_03.png": art / "fire_03.png"})
    flames = {art / f"art/fire_0{n}.png": art / f"flame{n + 3}.png" for n in (1, 2, 3)}
    for moves in flames, {art / "art": art / "sim"}:
        carry_out(move_files(Workspace(art), moves))
    text = (art / "main.scene.toml").read_text(encoding="utf-8")
    assert '"flame##.png"' in text and '"sim/wave9.obj"' in text
