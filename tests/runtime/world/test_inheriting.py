import numpy as np
import pytest
from pyglm import glm

from wirework.runtime import Color, Vec3, World
from wirework.runtime.maths import from_euler
from wirework.runtime.world import MaterialOverride, indexing, inheriting, view_of


def lineage(thing):
    return [*lineage(thing.parent), thing] if thing else []


def between(thing, before, share):
    matrix = glm.mat4()
    for each in lineage(thing):
        position = glm.mix(before.get(each, Vec3()), each.position, share)
        matrix = matrix * glm.translate(position) * glm.mat4_cast(each.rotation)
    return np.array(matrix.to_list()).T


# The two ways of finding what has changed: listing a few rows, and scanning all.
@pytest.mark.parametrize("scanned", [0, 10**6])
@pytest.mark.parametrize("seed", range(2))
def test_all_that_passes_down_is_right_after_any_changes(seed, scanned, monkeypatch):
    monkeypatch.setattr(indexing, "_SCANNED_PER_ROW", scanned)
    monkeypatch.setattr(inheriting, "_SCANNED_PER_PARENT", scanned)
    monkeypatch.setattr(inheriting, "_SPARE_FINISHES", 2)
    random, world, before = np.random.default_rng(seed), World(), {}
    for step in range(260):
        thing = world.objects[random.integers(len(world.objects))] if world.objects else None
        match random.integers(12) if thing else 0:
            case 0 | 1 | 2:
                new = world.add(f"o{step}", thing if random.random() < 0.7 else None, model="m")
                new.rotation = from_euler(Vec3(0, step * 10, 0))
                world._before[new.index] = world.poses[new.index]
            case 3:
                world._remove(thing)
            case 4 | 5:
                thing.position = Vec3(random.uniform(-2, 2, 3))
            case 6:
                world.set_poses([thing.index], position=random.uniform(-2, 2, 3))
            case 7:
                thing.visible = random.random() < 0.7
            case 8:
                thing.tint = Color(random.uniform(0.5, 1, 4))
            case 9 | 10:
                world.override_material(thing, MaterialOverride(roughness=step / 999))
            case 11:
                world.begin_tick()
                before = {each: each.position for each in world.objects}
        if random.random() < 0.6 or not world.objects:
            continue
        for share in (0.25, 1):
            expected = [between(each, before, share) for each in world.objects]
            assert np.allclose(world.matrices(share), expected, atol=1e-4)
        shown = [each for each in world.objects if all(up.visible for up in lineage(each))]
        assert np.flatnonzero(world.shown()).tolist() == [each.index for each in shown]
        view = view_of(world)
        tints = [np.prod([up.tint.to_list() for up in lineage(each)], axis=0) for each in shown]
        assert np.allclose(view.tints.get("m", 1), tints)
        chains = [sum((up._laid for up in lineage(each)), ()) for each in shown]
        assert [view.looks[each].overrides for each in view.model_looks.get("m", ())] == chains


def test_matrices_owe_nothing_to_the_order_in_which_poses_were_set():
    random, world, fresh = np.random.default_rng(0), World(), World()
    for number in range(30):
        above = random.integers(number + 1)
        for each in (world, fresh):
            each.add(f"o{number}", each.objects[above] if above < number else None)
    for part, width in [("rotation", 4), ("scale", 3), ("position", 3), ("position", 3)] * 9:
        rows = random.choice(30, 4, replace=False)
        world.set_poses(rows, **{part: random.uniform(0.5, 1.5, (4, width))})
        fresh._plan_restore(world.snapshot())()
        assert np.array_equal(world.matrices(), fresh.matrices())
    expected = [np.array(each.matrix().to_list()).T for each in world.objects]
    assert np.allclose(world.matrices(), expected, atol=1e-4)


class Watched(np.ndarray):
    """Notes the most rows that any operation has touched."""

    most = 0

    def __getitem__(self, index):
        return self._noted(super().__getitem__(index))

    def __setitem__(self, index, value):
        Watched.most = max(Watched.most, np.size(self.view(np.ndarray)[index]))
        super().__setitem__(index, value)

    def __array_ufunc__(self, function, method, *inputs, **options):
        Watched.most = max(Watched.most, self.size)
        options = {k: tuple(map(np.asarray, v)) if k == "out" else v for k, v in options.items()}
        return getattr(function, method)(*map(np.asarray, inputs), **options)

    def __array_function__(self, function, types, arguments, options):
        Watched.most = max(Watched.most, self.size)
        return super().__array_function__(function, types, arguments, options)

    def copy(self):
        return self._noted(np.array(self))

    @staticmethod
    def _noted(result):
        if getattr(result, "base", None) is None:  # a view costs nothing
            Watched.most = max(Watched.most, np.size(result))
        return result


def test_one_change_among_many_still_objects_touches_only_its_own_rows():
    world = World()
    field = world.add("field")
    things = [world.add(f"o{number}", field) for number in range(4000)]
    sword = world.add("sword", things[7])

    def tick():
        world.begin_tick()
        things[7].position += Vec3(1, 0, 0)
        things[7].visible = not things[7].visible
        world._remove(world.add("spark", field))
        return world.matrices()[sword.index, 0, 3], world.matrices(0.5), world.shown()

    tick()
    for owner in (world, *world._marks):
        for name, array in vars(owner).items():
            if isinstance(array, np.ndarray):
                setattr(owner, name, array.view(Watched))
    Watched.most = 0
    x, halfway, shown = tick()
    assert 0 < Watched.most <= 100
    assert (x, halfway[sword.index, 0, 3], shown[sword.index]) == (2, 1.5, True)
