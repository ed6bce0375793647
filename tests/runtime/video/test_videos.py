"""Videos in a game: on models, in materials and on screens."""

import functools
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest

from support.filming import beep, film, number_in, numbered, onset
from support.games import thing
from support.graphs import through_json, toml
from support.packs import packed, put
from support.pictures import plain_pipeline
from support.sounding import act, orders, tell
from wirework.compiler import load, load_game
from wirework.runtime import Game
from wirework.runtime.audio.output.sounding import Sounding
from wirework.runtime.blueprints import Blueprint
from wirework.runtime.packs import open_pack
from wirework.runtime.reloading import carry_over
from wirework.runtime.render import Renderer
from wirework.runtime.render.video import textures
from wirework.runtime.sequences.showing import as_they_start
from wirework.runtime.video import frames
from wirework.runtime.video.cues import with_videos_at_start
from wirework.runtime.world import view_of

CARD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
CAMERA = {"type": "scene.camera", "position": [0, 0, 1], "fov": 90}
FILM = {"type": "scene.video", "file": "film.mp4"}
FLASH, ENDED = 24, "video.ended.film"


@functools.cache
def content():
    """Two seconds at 20 Hz. It beeps as the picture `FLASH` begins."""
    return film(sound=beep(FLASH / 20))


def project(root, nodes, files=None):
    scene = toml("scene", nodes={"camera": CAMERA} | nodes)
    own = {"wirework.toml": 'name = "filmed"\nscene = "main.scene.toml"', "main.scene.toml": scene}
    return put(root, own | {"card.obj": CARD, "film.mp4": content()} | (files or {}))


def television(root, files=None, **ports):
    brain = orders(
        **{name: act(f"video.{name}") for name in ("play", "pause", "stop")},
        seek=act("video.seek", time=1.5),
        wait=act("video.wait", done={"to": "waited"}),
        waited=act("event.send", event="over"),
        hush=act("sound.stop", object="*"),
        go_on=act("sound.resume"),
        mute=act("sound.set_volume", volume=0),
        cut=act("sound.stop", name="film"),
        hide=act("object.set_visible", visible=False),
        show=act("object.set_visible", visible=True),
    )
    nodes = {"tv": thing("dark", "film", "brain", model="card.obj"), "film": FILM | ports}
    nodes["dark"] = {"type": "scene.material", "color": "#101010"}
    nodes["brain"] = {"type": "brain.graph.toml"}
    return load_game(project(root, nodes, {"brain.graph.toml": brain} | (files or {})))


def cut_scene(root, files=None, **ports):
    nodes = {
        "root": {"type": "ui.panel", "children": ["film"]},
        "film": FILM | {"type": "ui.video", "fit": "stretch", "ended": {"to": "tell"}} | ports,
        "tell": act("event.send", event="over"),
        "on_close": {"type": "on.event", "event": "close", "then": {"to": "close"}},
        "close": act("screen.exit", exit="done"),
    }
    nodes["film"]["style"] = {"width": "100%", "height": "100%"}
    nodes["on_seek"] = {"type": "on.event", "event": "seek", "then": {"to": "seek"}}
    nodes["seek"] = act("variable.set", variable="at", value=1.5)
    nodes["on_leave"] = {"type": "on.event", "event": "leave", "then": {"to": "leave"}}
    nodes["leave"] = act("variable.set", variable="stays", value=False)
    for name in ("play", "pause", "restart"):
        nodes[name] = {"type": "on.event", "event": name, "then": {"to": f"film.{name}"}}
    screen = toml("screen", modal=True, variables={"at": 0.0, "stays": True}, nodes=nodes)
    scene = {"hud": thing("scene"), "scene": {"type": "scene.graph.toml"}}
    return load_game(project(root, scene, {"scene.graph.toml": screen} | (files or {})))


def listening(game):
    """The events that it will send, each with its tick."""
    return game.__dict__.setdefault("sent", [])


@pytest.fixture(autouse=True)
def _events_noted(monkeypatch):
    def noting(game, event, post=Game._post):
        listening(game).append((event.name, game.clock.tick))
        post(game, event)

    monkeypatch.setattr(Game, "_post", noting)


@pytest.fixture(scope="module")
def renderer():
    with Renderer(plain_pipeline, ".", (64, 36)) as made:
        yield made


@pytest.fixture
def shown(renderer):
    def number(game):
        renderer._folder = game.folder
        renderer.draw(game.view())
        # The card is square, and the picture is wider.
        return number_in(renderer.read()[:, 14:50] if game.view().models else renderer.read())

    renderer.loads_in_background = False
    return number


def threads():
    return {each for each in threading.enumerate() if each.name == "video"}


def test_pictures_follow_play_pause_seek_loop_and_rewind(tmp_path, shown):
    game = television(tmp_path, loop=True)
    for tick in range(10):
        assert shown(game) == tick // 3
        game.step()
    saved = through_json(game.snapshot())
    tell(game, "pause")
    game.advance(1)
    assert shown(game) == 3
    tell(game, "seek")
    assert shown(game) == 30
    tell(game, "play")
    game.advance(0.45)
    assert shown(game) == 39
    game.advance(0.05)
    assert shown(game) == 0
    game.restore(saved)
    assert shown(game) == 3
    game.advance(0.5)
    new, notes = carry_over(game, game.settings)
    assert (shown(new), notes) == (13, [])


def test_it_waits_on_its_first_picture_and_ends_on_its_last(tmp_path, shown):
    game = television(tmp_path, autoplay=False, marks=[{"event": "bang", "at": 0.5}], speed=2)
    heard = listening(game)
    game.advance(1)
    assert shown(game) == 0
    tell(game, "play", "wait")
    game.advance(3)
    times = {name: (tick - 61) / 60 for name, tick in heard}
    assert (times["bang"], times[ENDED], times["over"]) == pytest.approx((0.25, 1, 1), abs=0.02)
    assert shown(game) == 39
    tell(game, "play")
    game.advance(0.25)
    assert shown(game) == 10
    tell(game, "stop")
    game.advance(1)
    assert (shown(game), [name for name, _ in heard].count(ENDED)) == (0, 2)


@pytest.mark.parametrize("make", [television, cut_scene])
def test_a_flash_and_a_beep_coincide(tmp_path, shown, make):
    game = make(tmp_path)
    game.advance(0.5)
    tell(game, "pause")
    game.advance(0.3)
    tell(game, "play")
    game.advance(0.5)
    samples, numbers = [], []
    for _ in range(20):
        numbers.append(shown(game))
        samples.append(game.listen(1 / 60))
    assert onset(np.concatenate(samples)) == pytest.approx(numbers.index(FLASH) / 60, abs=0.003)


@pytest.mark.parametrize("make", [television, cut_scene])
def test_pictures_wait_for_a_device_and_for_nothing_else(tmp_path, shown, make):
    game = make(tmp_path)
    sounding = Sounding(game, is_muted=True)
    sounding.speaker = SimpleNamespace(has_ended=False, has_device=True, play=id, hold=int)
    game.advance(0.55)
    saved = game.snapshot()
    sounding.follow(game)
    assert (shown(game), game.snapshot()) == (9, saved)
    sounding.hold()
    game.step()
    assert shown(game) == 11


def test_orders_for_all_sounds_neither_start_nor_end_it(tmp_path, shown):
    game = television(tmp_path, autoplay=False)
    game.step()
    tell(game, "go_on")
    game.advance(0.5)
    assert shown(game) == 0
    tell(game, "play", "hush", "mute")
    assert not game.listen(1.5).any() and shown(game) == 30
    tell(game, "cut")
    assert shown(game) == 39


@pytest.mark.parametrize("make", [television, cut_scene])
def test_a_loop_keeps_between_its_points_and_then_plays_out(tmp_path, shown, make):
    files = {"film.mp4.import.toml": "loop_start = 0.5\nloop_end = 1.0"}
    game = make(tmp_path, files, loop=make is television or {"from": "variables.stays"})
    heard = listening(game)
    game.advance(0.98)
    assert shown(game) == 19
    assert np.abs(game.listen(1.55)).max() < 0.01  # the beep is past the loop's end
    assert shown(game) == 10
    if make is cut_scene:
        tell(game, "leave")
        game.advance(1)
        assert shown(game) in (30, 31) and ENDED not in dict(heard)
        game.advance(1)
        assert [name for name, _ in heard if name in (ENDED, "over")] == [ENDED, "over"]


def test_in_play_it_comes_back_into_sight_with_the_right_picture(
    tmp_path, shown, renderer, monkeypatch
):
    monkeypatch.setattr(textures, "_PATIENCE", 10.0)
    game, renderer.loads_in_background = television(tmp_path), True
    shown(game)
    tell(game, "hide")
    game.advance(1.5)
    shown(game)
    tell(game, "show")
    assert shown(game) == 30


def test_nothing_is_decoded_or_drawn_again_while_it_is_unseen(
    tmp_path, shown, renderer, monkeypatch
):
    made, real = [], frames.Frames._rgba

    def counted(decoder, *given):
        if decoder._path.is_relative_to(tmp_path):  # the last test's video may still be read ahead
            made.append(1)
        return real(decoder, *given)

    monkeypatch.setattr(frames.Frames, "_rgba", counted)
    game, before = television(tmp_path), threads()
    monkeypatch.setattr(renderer, "pipeline", load("wirework:forward.graph.toml")())
    monkeypatch.setattr(renderer, "quality", "low")
    camera = game.world.find("camera")
    camera.position = (0, 0, -1)  # with its back to the card
    for _ in range(3):
        game.advance(0.2)
        shown(game)
    assert (made, threads() - before, renderer.drew) == ([], set(), False)
    camera.position = (0, 0, 1)
    assert shown(game) == 12 and made
    game.step()
    assert (shown(game), renderer.drew) == (12, False)
    tell(game, "hide")
    for _ in range(5):
        game.advance(0.2)
        shown(game)
    assert len(made) <= 4
    tell(game, "show")
    assert (shown(game), len(made) <= 8) == (33, True)


def test_nothing_is_decoded_behind_a_closed_portal(tmp_path, shown, renderer, monkeypatch):
    nodes = {
        "hall": {"type": "scene.region", "position": [0, 0, 2.5], "size": [6, 6, 4]},
        "den": {"type": "scene.region", "position": [0, 0, -1.5], "size": [6, 6, 4]},
        "door": {"type": "scene.portal", "position": [0, 0, 0.5], "size": [4, 4, 0.4]},
        "sun": {"type": "scene.sun"},  # for which the card casts a shadow
        "tv": thing("film", model="card.obj"),
        "film": FILM,
        "porter": thing("brain"),
        "brain": {"type": "brain.graph.toml"},
    }
    nodes["door"]["open"], brain = False, orders(open=act("portal.open", portal="door"))
    game, before = load_game(project(tmp_path, nodes, {"brain.graph.toml": brain})), threads()
    monkeypatch.setattr(renderer, "pipeline", load("wirework:forward.graph.toml")())
    monkeypatch.setattr(renderer, "quality", "low")
    game.advance(1)
    shown(game)
    assert not threads() - before
    tell(game, "open")
    assert shown(game) == 20 and threads() - before


def test_a_paused_world_holds_it_and_a_destroyed_object_silences_it(tmp_path, shown):
    game = television(tmp_path)
    game.advance(0.5)
    game.pause()
    game.advance(1)
    assert shown(game) == 10
    game.resume()
    game.destroy("tv")
    assert not game.listen(1).any()


def test_check_finds_a_video_on_nothing_and_a_mark_past_the_end(tmp_path, cli):
    told = cli("check", project(tmp_path, {"film": FILM | {"marks": [{"event": "x", "at": 3}]}}))
    assert "it shows on nothing" in told.err and "the file lasts only 2 s" in told.err


def test_in_play_a_late_picture_is_drawn_when_it_comes_and_threads_end(tmp_path, monkeypatch):
    gate, real, before = threading.Event(), frames.Frames.at, threads()
    monkeypatch.setattr(frames.Frames, "at", lambda *given: gate.wait(10) and real(*given))
    game = television(tmp_path, start=1.0)
    with Renderer(plain_pipeline, tmp_path, (36, 36)) as renderer:
        renderer.loads_in_background, deadline = True, time.monotonic() + 10
        renderer.draw(game.view())
        assert renderer.is_loading and len(threads() - before) == 1
        gate.set()
        while renderer.is_loading and time.monotonic() < deadline:
            renderer.draw(game.view())
        assert number_in(renderer.read()) == 20
    assert not threads() - before


@pytest.mark.parametrize("image", ["film.mp4", "pipeline:tv/film"])
def test_a_material_graph_reads_a_file_or_a_scenes_video_in_a_pack(tmp_path, shown, image):
    paint = toml(
        "material",
        shading="unlit",
        nodes={"read": {"type": "material.texture", "image": image}},
        outputs={"color": {"from": "read.color"}},
    )
    nodes = {"tv": thing("paint", "film", model="card.obj")}
    nodes["paint"] = {"type": "scene.material", "graph": "paint.graph.toml"}
    nodes["film"] = FILM | {"shows": False, "loop": True, "start": 0.5}
    pack = packed(root := project(tmp_path / "game", nodes, {"paint.graph.toml": paint}))
    (root / "film.mp4").unlink()
    game = open_pack(pack).game()
    game.advance(2.5)
    assert shown(game) == (10 if image == "film.mp4" else 20)
    assert onset(game.listen(0.3)) == pytest.approx(0.2, abs=0.003)


def test_an_editor_shows_it_with_no_game(tmp_path, shown):
    project(tmp_path, {"tv": thing("film", model="card.obj"), "film": FILM | {"start": 0.5}})
    world = Blueprint(load(tmp_path / "main.scene.toml")).world
    view = with_videos_at_start(as_they_start(view_of(world, 0.25), world), world)
    assert view.videos["tv/film"].seconds == 0.5
    assert shown(SimpleNamespace(folder=tmp_path, view=lambda: view)) == 5


def test_each_copy_of_a_prefab_has_its_own_playhead_and_alpha_blends(tmp_path, shown, renderer):
    def holed(number):
        pixels = numbered(number)
        pixels[16:, :, 3] = 0
        return pixels

    prefab = toml("scene", nodes={"card": thing("film", model="card.obj"), "film": FILM})
    files = {"tv.scene.toml": prefab}
    files["film.mp4"] = film(picture=holed, form="mov", codec="qtrle", pixels="argb")
    files["more.graph.toml"] = orders(more=act("object.spawn", prefab="tv.scene.toml"))
    nodes = {"first": {"type": "tv.scene.toml"}, "maker": thing("more")}
    game = load_game(project(tmp_path, nodes | {"more": {"type": "more.graph.toml"}}, files))
    game.advance(1)
    assert shown(game) == 20 and not renderer.read()[30, 32, :3].any()
    game.spawn("tv.scene.toml", (0, 0, 0.02))
    game.advance(0.25)
    assert shown(game) == 5


def test_a_cut_scene_is_paused_sought_restored_and_played_to_its_end(tmp_path, shown):
    game = cut_scene(tmp_path, time={"from": "variables.at"}, marks=[{"event": "bang", "at": 1.8}])
    heard = listening(game)
    game.advance(0.52)
    saved = through_json(game.snapshot())
    assert shown(game) == 10
    tell(game, "pause")
    game.advance(1)
    assert shown(game) == 10
    tell(game, "seek", "play")
    game.step()
    assert shown(game) == 30
    game.advance(2)
    names = [name for name, _ in heard if name in ("bang", ENDED, "over")]
    assert (names, shown(game)) == (["bang", ENDED, "over"], 39)
    tell(game, "restart")
    game.advance(0.26)
    assert shown(game) == 5
    game.restore(saved)
    game.advance(0.5)
    assert shown(game) == 20
    new, _ = carry_over(game, game.settings)
    new.advance(0.5)
    assert shown(new) == 30 and len(new.world._systems["sounds"].playbacks) == 1


def test_a_cut_scene_is_skipped_and_its_sound_ends_with_its_screen(tmp_path):
    game = cut_scene(tmp_path, skippable=True, loop=True)
    heard, playbacks = listening(game), game.world._systems["sounds"].of
    game.advance(2.5)
    assert len(playbacks(None)) == 1
    game.input.tap("escape")
    game.advance(0.1)
    assert [name for name, _ in heard].count("over") == 1 and not playbacks(None)
    tell(game, "restart")
    game.advance(0.1)
    assert len(playbacks(None)) == 1
    edited = load_game(project(tmp_path, {"hud": thing()}))
    assert not carry_over(game, edited.settings)[0].soundscape().flat
    tell(game, "close")
    assert not playbacks(None)


@pytest.mark.parametrize("make", [television, cut_scene])
@pytest.mark.parametrize("bad", ["cut.mp4", "missing.mp4"])
def test_a_bad_file_is_named_once_and_still_ends(tmp_path, shown, caplog, make, bad):
    game = make(tmp_path, {"cut.mp4": content()[:3000]}, file=bad, loop=True)
    heard = listening(game)
    for _ in range(3):
        game.listen(0.05)
        shown(game)
    ends = sorted(name for name, _ in heard if name in (ENDED, "over"))
    assert ends == ["over"] * (make is cut_scene) + [ENDED]
    assert len(caplog.messages) == 1 and bad in caplog.text
