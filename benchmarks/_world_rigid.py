"""Rigid bodies in a real game, beside bare rapier with its poses read."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rapier3d as rapier
from _measure import Scorecard, Times

from wirework.compiler import load_game
from wirework.runtime import Game, GameObject, Vec3

COUNT = 1000
PLACES = [(n % 10 * 1.5, 0.6 + n // 100 * 1.1, n // 10 % 10 * 1.5) for n in range(COUNT)]
FLOOR = '[nodes.floor]\ntype = "scene.collider"\nsize = [100, 1, 100]\nposition = [0, -0.5, 0]\n'


def _game(folder: Path, places: list[tuple[float, float, float]], parts: dict[str, str]) -> Game:
    nodes = [f'format = 1\nkind = "scene"\n{FLOOR}']
    for n, place in enumerate(places):
        children = [f"{name}{n:04}" for name in parts]
        nodes.append(f'[nodes.thing{n:04}]\ntype = "scene.object"\nposition = {list(place)}')
        nodes.append(f"children = {children}")
        nodes += [f"[nodes.{name}{n:04}]\n{keys}" for name, keys in parts.items()]
    (folder / "main.scene.toml").write_text("\n".join(nodes), encoding="utf-8")
    (folder / "wirework.toml").write_text('scene = "main.scene.toml"', encoding="utf-8")
    return load_game(folder)


def _things(game: Game) -> list[GameObject]:
    return sorted((each for each in game.world.objects if each.children), key=game.world.path)


def _bare() -> Callable[[], list[tuple[tuple[float, ...], tuple[float, ...]]]]:
    """The same scene, made in the same order, so that the solver does the same sums."""
    world = rapier.PhysicsWorld(gravity=(0, -9.81, 0))
    world.set_num_threads(1)  # as ours has for so many bodies
    world.add_body(rapier.RigidBody.fixed())
    box = rapier.RigidBody.dynamic().angular_damping(0.05).can_sleep(False)
    handles = [world.add_body(box.translation(place)) for place in PLACES]
    world.add_collider(rapier.Collider.cuboid(50, 0.5, 50).translation((0, -0.5, 0)))
    for handle in handles:
        world.add_collider(rapier.Collider.cuboid(0.5, 0.5, 0.5).density(100), handle)
    bodies = [world.rigid_bodies[handle] for handle in handles]

    def step() -> list[tuple[tuple[float, ...], tuple[float, ...]]]:
        world.step()
        return [(body.translation.to_tuple(), body.rotation.to_tuple()) for body in bodies]

    return step


def stacked_boxes(card: Scorecard, folder: Path) -> None:
    """A hundred stacks of ten fall together and stand. None may sleep."""
    parts = {"body": 'type = "scene.body"\ncan_sleep = false', "shape": 'type = "scene.collider"'}
    game, bare = _game(folder, PLACES, parts), _bare()
    times = Times({"ours": (game.step, 10), "bare": (bare, 10)}, rounds=21)
    game.step()
    theirs = np.array([position for position, _ in bare()])
    ours = np.array([thing.position for thing in _things(game)])
    gap = float(np.abs(ours - theirs).max())
    assert gap < 1e-3 and abs(ours[-1, 1] - 9.5) < 0.1, f"the two differ by {gap} m"
    detail = (
        f"{times.of('ours') * 1e3:.2f} ms against {times.of('bare') * 1e3:.2f}, {gap:g} m apart"
    )
    ratio = times.ratio("ours", "bare")
    card.add("1,000 rigid bodies: ours / bare rapier", ratio, "<=", 1.5, detail)
    began = time.perf_counter()
    saved = game.snapshot()
    card.note("  their snapshot, ms", (time.perf_counter() - began) * 1e3, "")
    began = time.perf_counter()
    game.restore(saved)
    card.note("  their restore, ms", (time.perf_counter() - began) * 1e3, "")


def characters(card: Scorecard, folder: Path) -> None:
    """What one adds to a tick, on an open floor."""
    places = [(n % 10 * 3.0, 0.0, n // 10 * 3.0) for n in range(100)]
    game = _game(folder, places, {"legs": 'type = "scene.character"'})
    things = _things(game)

    def walk() -> None:
        for thing in things:
            thing.position = thing.position + Vec3(0.03, 0, 0.01)
        game.step()

    times = Times({"walking": (walk, 10), "standing": (game.step, 10)}, rounds=11)
    for name in ("walking", "standing"):
        card.note(f"a character that is {name}, µs a tick", times.of(name) * 1e6 / len(things), "")


PARTS = [stacked_boxes, characters]
