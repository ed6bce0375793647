import pytest

from wirework.compiler.testing import expect
from wirework.nodes import Vec3, distance, dot, normalize

OPEN_GROUND = (1.5, 0, 1)


def flashes(game):
    """Whether the picture has a guard whose materials are overridden."""
    view = game.view()
    return any(view.looks[each].overrides for each in view.model_looks["assets/guard.glb"])


@pytest.mark.parametrize("control", ["w", "up", "pad_left_stick"])
def test_forward_leads_away_from_the_camera_which_follows(game, bot, stage, control):
    stage((1.5, 0, 3))
    game.advance(2)
    camera = game.object("camera")
    start, eye = bot.here, bot.place(camera)
    game.input.hold(control, 1.0, *[(0, 1)] * control.startswith("pad"))
    assert dot(bot.here - start, normalize(start - eye)) == pytest.approx(4.2, abs=0.15)
    game.advance(2)
    assert distance(bot.place(camera) - bot.here, eye - start) < 0.02


def test_the_camera_turns_and_zooms_and_then_sleeps(game, stage):
    stage(OPEN_GROUND)
    game.advance(2)
    camera, centre = game.object("camera"), Vec3(OPEN_GROUND) + Vec3(0, 2.4, 0)
    before = camera.position - centre
    game.input.hold("e", 0.5)
    game.input.move("mouse_wheel", 3)
    game.advance(0.2)
    assert distance(camera.position, centre) == pytest.approx(10, abs=0.05)
    assert dot(normalize(camera.position - centre), normalize(before)) < 0.7
    expect(game.graph("camera/steering")).to_be_in("resting")


def test_he_cannot_slip_behind_the_west_wall_where_no_guard_could_follow(game, bot, stage):
    stage((-8.3, 0, 5))
    bot.lean(Vec3(0, 0, -1))
    game.advance(1.5)
    assert bot.here.z > 2.5


def test_the_gate_stops_him_and_so_does_the_cliffs_edge(game, bot, stage):
    for start, way, stop in (((0, 0, -4), -1, -6.3 + 0.35), ((0, 0, 9), 1, 10.1 - 0.35)):
        stage(start)
        bot.lean(Vec3(0, 0, way))
        game.advance(1)
        assert bot.here.z == pytest.approx(stop, abs=0.1)


@pytest.mark.parametrize(
    ("gap", "faces", "health"), [(1.5, -1, 82), (1.5, 1, 64), (2.3, -1, 100)], ids=str
)
def test_a_swing_hurts_whom_it_touches_once_and_doubly_from_behind(game, stage, gap, faces, health):
    guard = stage(OPEN_GROUND, "guards/alaric", (1.5 + gap, 0, 1), facing=(faces, 0, 0))
    guard.instance.stop()
    game.input.tap("mouse_left")
    flashed = False
    for _ in range(40):
        game.step()
        flashed |= flashes(game)
    assert (guard["health"], flashed) == (health, health < 100)
    assert not flashes(game)
    expect(game.object("guards/alaric/bar")).to_have(visible=health < 100)
    expect(game.object("guards/alaric/bar/fill"), tolerance=1e-6).to_have(scale={"x": health / 100})


def test_a_dodge_cuts_a_swing_short_and_goes_backwards_by_itself(game, bot, stage):
    stage((1.5, 0, -1))
    at_rest = game.joint("player", "hand_r") - bot.here
    game.input.tap("strike")
    game.advance(0.15)
    assert distance(game.joint("player", "hand_r") - bot.here, at_rest) > 0.3
    game.input.tap("pad_a")
    game.step()
    assert {"dodge", "carry"} <= {*game.playing("player")}
    game.advance(0.55)
    assert distance(game.joint("player", "hand_r") - bot.here, at_rest) < 0.03
    assert tuple(bot.here) == pytest.approx((1.5, 0, -1 + 9 * 0.2), abs=0.2)


def test_he_pushes_a_stack_of_crates_over(game, bot, stage):
    stage((-1.4, 0, 1.5))
    low, high = game.object("crates/crate_8"), game.object("crates/crate_9")
    bot.lean(Vec3(0, 0, -1))
    game.advance(1)
    game.input.release("move")
    game.advance(1)
    assert low.position.z < -1.5 and high.position.z != pytest.approx(-0.4, abs=0.3)


def test_a_struck_crate_tumbles_and_hurts_the_guard_that_it_meets(game, stage):
    guard = stage((1.5, 0, 3.2), "guards/alaric", (1.5, 0, -1.2))
    guard.instance.stop()
    game.world.teleport(crate := game.object("crates/crate_7"), Vec3(1.5, 0, 1.8))
    game.input.tap("strike")
    uprightness = [game.step() or (crate.rotation * Vec3(0, 1, 0)).y for _ in range(90)]
    assert min(uprightness) < 0.3 and crate.position.z < 0.5
    expect(guard).to_have(health=75)
