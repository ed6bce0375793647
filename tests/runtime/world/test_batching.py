from dataclasses import dataclass

import numpy as np
from pyglm import glm

from wirework.runtime.maths import Color
from wirework.runtime.world import MaterialOverride, World, view_of
from wirework.runtime.world.editions import MANY

MODELS = "rock", "tree", "coin"


@dataclass(frozen=True)
class Lamp:
    glow: float = 1.0


def told(view):
    """All that a view says of its instances, whichever numbers its looks have."""
    looks = np.array([repr(each) for each in view.looks])
    tables = view.serials, view.tints, view.dissolves, view.models
    return [
        (
            path,
            looks[view.model_looks[path]].tolist(),
            [e[path].tobytes() for e in tables if path in e],
        )
        for path in view.models
    ]


def test_lists_that_a_change_leaves_alone_are_kept_and_are_as_if_made_afresh():
    world, random, kept = World(), np.random.default_rng(0), 0
    things = [[world.add(f"{m}{n}", model=m) for n in range(MANY + 30)] for m in MODELS[:2]]
    things.append([world.add(f"coin{n}", model="coin") for n in range(60)])
    view = view_of(world)
    for step in range(200):
        kind = random.choice(3, p=[0.2, 0.2, 0.6])
        thing = things[kind][place := random.integers(12)]
        match random.integers(8):
            case 0:
                things[kind].append(world.add(f"new{step}", model=MODELS[kind], tags=[str(step)]))
            case 1:
                world._remove(things[kind].pop(place))
            case 2:
                thing.visible = not thing.visible
            case 3:
                thing.tint = Color(step / 200, 1, 1, 1)
            case 4:
                world.override_material(thing, MaterialOverride(roughness=step / 200))
            case 5:
                world.set_model(thing, *random.choice(MODELS, 2), 0.5)
            case 6 if not world.fixtures:
                world.add(f"lamp{step}", thing, fixture=Lamp())
            case _:
                for row in list(world.fixtures):
                    world._remove(world.objects[row])
                for each in list(world._dissolving):
                    world.set_model(each, each.model)
        last, view = view, view_of(world)
        kept += view.serials["rock"] is last.serials["rock"] and view.looks is not last.looks
        batches, world._batches = world._batches, None
        assert told(view) == told(view_of(world)), step
        world._batches = batches
    assert kept > 40


def test_fixtures_are_the_same_objects_until_they_change():
    world = World()
    one, other = (world.add(name, fixture=Lamp()) for name in ("one", "other"))
    first = view_of(world).fixtures
    assert view_of(world).fixtures is first
    other.position = glm.vec3(1, 2, 3)
    moved = view_of(world).fixtures
    assert moved[0] is first[0] and moved[1].pose == glm.translate(glm.vec3(1, 2, 3))
    world.change_fixture(one, glow=2.0)
    other.tint = Color(1, 0, 0, 1)
    changed = view_of(world).fixtures
    assert (changed[0].data, changed[1].tint) == (Lamp(2.0), (1, 0, 0, 1))
    one.visible = False
    assert [each.path for each in view_of(world).fixtures] == ["other"]
