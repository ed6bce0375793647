"""Clips that are attached to a scene's objects, and what they change as the state of a game."""

import pytest

from support.clips import clip, track
from support.games import doing, game_of, near, thing
from support.graphs import through_json, toml
from support.packs import TRIANGLE
from support.rigs import arm
from wirework.compiler import load_game
from wirework.runtime import SnapshotError, Vec3, WireworkError
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Recorder, Replay, Trace
from wirework.runtime.world import Light

GLOW = toml("material", inputs={"heat": 0.0}, outputs={"roughness": {"from": "inputs.heat"}})
SHOW = {
    "zoom": track("camera", (0, 50), (1, 20), object="wide"),
    "cuts": track("cuts", (0.25, "close"), (0.75, "wide")),
    "dim": track("light", (0.2, 4), (1, 0), object="lamp"),
    "warm": track("light", (0, "#ffffff"), (1, [1, 0, 0]), object="lamp", property="color"),
    "swap": track("model", (0, "a.obj"), (0.4, "b.obj"), (1, ""), fade=0.4),
    "fade": track("material", (0, 1), (1, 0), property="opacity"),
    "heat": track("material_input", (0, 0), (1, 8), input="heat"),
    "tint": track("tint", (0, [1, 1, 1]), (1, [0, 1, 1, 0])),
    "hide": track("visible", (0, True), (0.9, False), object="lamp"),
}


def write_show(write, fov=50, intensity=4.0, position=(0, 0, 0)):
    write("a.obj", TRIANGLE), write("b.obj", TRIANGLE), write("glow.graph.toml", GLOW)
    write("show.graph.toml", clip(**SHOW))
    return {
        "star": thing("skin", "show", model="a.obj", position=list(position)),
        "skin": {"type": "scene.material", "graph": "glow.graph.toml"},
        "show": {"type": "show.graph.toml"},
        "lamp": {"type": "scene.point_light", "intensity": intensity},
        "close": {"type": "scene.camera", "fov": 10},
        "wide": {"type": "scene.camera", "fov": fov},
    }


@pytest.fixture(scope="module")
def show_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("show")

    def write(name, text):
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    game_of(write, write_show(write))
    return folder


@pytest.fixture
def show(show_folder):
    return load_game(show_folder)


def pictured(game):
    view = game.view()
    arrays = view.dissolves, view.tints, *view.material_inputs.values()
    return (
        view.camera[0],
        [light for light, _ in view.lights],
        {path: view.looks[looks[0]].overrides for path, looks in view.model_looks.items()},
        [{key: each.tolist() for key, each in table.items()} for table in arrays],
    )


def test_each_sort_of_track_reaches_the_picture(show):
    show.advance(0.5)
    view, star = show.view(), show.world.find("star")
    assert view.camera[0].fov == 10 and view.cameras["wide"][0].fov == 35
    assert [each for each, _ in view.lights] == [Light("point", (1, 0.5, 0.5), 2.5)]
    assert star.model == "b.obj" and view.models.keys() == {"a.obj", "b.obj"}
    assert (*view.dissolves["b.obj"], *view.dissolves["a.obj"]) == near(0.25, -0.25)
    assert tuple(view.tints["a.obj"][0]) == near(0.5, 1, 1, 0.5)
    assert view.looks[view.model_looks["b.obj"][0]].overrides[-1].opacity == 0.5
    assert show.world.material_input(star, "heat") == 4
    show.advance(0.7)  # it is fading to nothing
    assert star.model is None and tuple(show.view().dissolves["b.obj"]) == near(-0.5)
    show.advance(0.2)
    view = show.view()
    assert show.graphs["star/show"].finished and view.camera[0].fov == 20
    assert not (view.lights or view.models or view.dissolves)


def test_a_clip_that_is_stopped_leaves_no_model_half_dissolved(show):
    show.advance(0.5)
    show.graphs["star/show"].stop()
    show.advance(1)
    assert list(show.view().models) == ["b.obj"] and not show.view().dissolves


def test_all_that_it_changes_comes_back_with_a_snapshot_or_a_save(show, show_folder, tmp_path):
    moments = []
    for _ in range(4):
        moments.append((through_json(show.snapshot()), pictured(show) if moments else None))
        show.advance(0.3)
    show.save(tmp_path / "late.save")
    for saved, picture in moments[::-1]:
        show.restore(saved)
        assert through_json(show.snapshot()) == saved and picture in (None, pictured(show))
    show.advance(0.6)
    assert through_json(show.snapshot()) == moments[2][0]
    show.advance(0.6)
    other = load_game(show_folder)
    assert other.load(tmp_path / "late.save") == [] and pictured(other) == pictured(show)


@pytest.mark.parametrize("spoilt", [{"light": {"color": "red"}}, {"model": ["a.obj", "", 7]}])
def test_a_spoilt_snapshot_is_refused(show, spoilt):
    saved = through_json(show.snapshot())
    saved["objects"]["lamp"] |= spoilt
    with pytest.raises(SnapshotError):
        show.restore(saved)


def test_a_recording_replays(show_folder, tmp_path):
    with Recorder(lambda: load_game(show_folder), tmp_path / "a.trace", every=40) as recorder:
        recorder.game.advance(1.2)
    replay = Replay(Trace(tmp_path / "a.trace"), lambda: load_game(show_folder))
    replay.run()
    assert (replay.finding, replay.hidden) == (None, None)
    assert pictured(replay.game) == pictured(recorder.game)


def test_a_reload_keeps_the_playhead_and_takes_new_keys_and_a_moved_object(write):
    def build(height, x, start):
        bob = track("position", (0, [0, 0, 0]), (1, [0, height, 0]), relative=True)
        write("bob.graph.toml", clip({"loop": True}, bob=bob))
        nodes = write_show(write, position=(x, 0, 0)) | {"bob": {"type": "bob.graph.toml"}}
        nodes["bob"]["start"] = start
        nodes["star"]["children"].append("bob")
        nodes["show"]["speed"] = 3
        return game_of(write, nodes)

    game = build(1, 5, 0)
    game.advance(1.25)
    new, notes = carry_over(game, build(4, 7, 0.25).settings)
    assert notes == [] and new.world.find("star").model is None
    new.advance(0.25)
    assert tuple(new.world.find("star").position) == near(7, 3, 0)
    assert new.view().camera[0].fov == 20  # from the clip that has ended


def test_many_that_share_a_clip_sleep_and_go_just_as_one_does(write):
    tracks = {
        "bob": track("position", (0, [0, 0, 0]), (0.4, [1, 2, 0]), relative=True),
        "spin": track("rotation", (0, [0, 0, 0]), (0.5, [30, 720, 9]), interpolation="cubic"),
        "grow": track("scale", (0, 1), (0.5, 3), object="./gem", relative=True),
        "blink": track("visible", (0, True), (0.2, False), object="./gem"),
        "tint": track("tint", (0, "#ffffff"), (0.5, "#ff0000")),
        "glow": track("material", (0, [0, 0, 0]), (0.5, [2, 2, 2]), property="emissive"),
        "ding": track("marks", (0.31, "ding")),
    }
    write("turn.graph.toml", clip(**tracks))
    inner = {"coin": thing("gem", "turn"), "gem": thing(), "turn": {"type": "turn.graph.toml"}}
    write("coin.scene.toml", toml("scene", nodes=inner))

    def coins(count):
        nodes = {}
        for n in range(count):
            ports = {"turn.loop": n != 2, "turn.speed": (1.3, -0.7, 1)[n % 3], "turn.start": n / 50}
            place = {"position": [n, 0, 0], "rotation": [0, 20 * n, 0]}
            nodes[f"c{n}"] = {"type": "coin.scene.toml", **place, **ports}
        return game_of(write, nodes)

    few, many, woken = coins(4), coins(14), 0
    for tick in range(1, 70):
        for game in few, many:
            if tick in (20, 40):
                game.destroy("c0" if tick == 20 else "c1/gem")
            game.step()
        woken += many.graphs["c4/turn"]._wake == tick + 1
        own, others = few.snapshot(), many.snapshot()
        assert own["objects"] == {path: others["objects"][path] for path in own["objects"]}
        assert [each for each in own["events"] if each not in others["events"]] == []
        if tick == 30:
            many.restore(through_json(others))
    assert many.graphs["c2/turn"].finished and 1 <= woken <= 5
    many.graphs["c3/turn"].speed = 0
    still = many.world.find("c3").position
    many.advance(0.1)
    assert many.world.find("c3").position == still


def test_a_picture_between_ticks_never_shows_the_way_of_a_step_or_of_a_loops_return(write):
    keys = (0, [0, 0, 0], {"interpolation": "step"}), (0.1, [9, 0, 0]), (0.2, [15, 0, 0])
    write("hop.graph.toml", clip({"loop": True}, hop=track("position", *keys)))
    game = game_of(write, {"frog": thing("hop"), "hop": {"type": "hop.graph.toml"}})
    halves = []
    for _ in range(12):
        game.step()
        halves.append(game.world.matrices(0.5)[0, 0, 3])
    assert tuple(halves[4:]) == near(0, 9, 9.5, 10.5, 11.5, 12.5, 13.5, 0)


@pytest.mark.parametrize(
    ("keyed", "message"),
    [
        (track("light", (0, 1)), "'box' is no light"),
        (track("tint", (0, "#ff0000"), object="./lid"), "no object 'box/lid'"),
        (track("material_input", (0, 1), input="heat"), "has no material graph"),
    ],
)
def test_a_track_that_cannot_act_is_named_with_its_player(write, keyed, message):
    write("odd.graph.toml", clip({"length": 1}, odd=keyed))
    with pytest.raises(WireworkError, match=f"odd.graph.toml: track 'odd' of box/it: .*{message}"):
        game_of(write, {"box": thing("it"), "it": {"type": "odd.graph.toml"}})


def test_spawned_players_join_the_rest_from_where_they_were_put(write):
    rise = track("position", (0, [0, 0, 0]), (1, [0, 6, 0]), relative=True)
    write("rise.graph.toml", clip(rise=rise))
    inner = {"puff": thing("rise"), "rise": {"type": "rise.graph.toml"}}
    write("puff.scene.toml", toml("scene", nodes=inner))
    write("vent.graph.toml", doing("object.spawn", prefab="puff.scene.toml"))
    game = game_of(write, {"vent": thing("it"), "it": {"type": "vent.graph.toml"}})
    puffs = []
    for number in range(20):
        puffs.append(game.spawn("puff.scene.toml", Vec3(number, 0, 0)))
        game.advance(0.1)
    wanted = [near(number, min(0.6 * (20 - number), 6), 0) for number in range(20)]
    assert [tuple(each.position) for each in puffs] == wanted


def test_joints_and_morphs_are_keyed_with_no_animation_graph(write, tmp_path):
    arm().save(tmp_path / "arm.glb")
    bend = track("rotation", (0, [0, 0, 0]), (0.5, [0, 0, 180]), joint="elbow", hold=False)
    write("wave.graph.toml", clip(bend=bend, flex=track("morph", (0, 0), (0.5, 1), morph="bulge")))
    game = game_of(write, {"arm": thing("it", model="arm.glb"), "it": {"type": "wave.graph.toml"}})
    for hand, weight in ((-1, 1, 0), 0.5), ((0, 2, 0), 1):
        game.advance(0.25)
        posed = game.view().poses["arm.glb"]
        assert tuple(posed.joints[0, 3, :3, 3]) == near(*hand)
        assert tuple(posed.morphs[0]) == near(weight)
