"""What steps may do to a query, and what made models may have."""

import contextlib
import gc
from dataclasses import replace

import numpy as np
import pytest

from support import passes
from support.passes import drawn
from support.pictures import HERE, facing_view, pose
from wirework.runtime import WireworkError
from wirework.runtime.assets import Material, Mesh, Model, Part
from wirework.runtime.materials import MaterialGraph
from wirework.runtime.render import (
    EVERYTHING,
    Made,
    MadeTexture,
    Objects,
    PartShader,
    ShaderError,
    State,
    Viewport,
)
from wirework.runtime.world import MaterialOverride
from wirework.runtime.world.looks import Look
from wirework.runtime.world.made import with_instances

COLOR = "void main() { pixel = vec4(surface().color, 1.0); }"
RED, GREEN, BLUE, BLACK = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)
# Its first two triangles are its left half, and the others its right.
HALVES = Mesh(
    np.uint32([[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4]]),
    np.float32([[x, y, 0] for y in (-1, 1) for x in (-1, 0, 1)]),
    np.float32([[0, 0, 1]] * 6),
    uvs={0: np.float32([[x, y] for y in (0, 1) for x in (0, 0.5, 1)])},
)
SIDES = [pose((x, 0, 0), scale=(0.5, 1, 1)) for x in (-0.5, 0.5)]


def square(color=(1, 1, 1), **material):
    return Model((Part(HALVES, Material(base_color=(*color, 1), **material)),))


def view_of(made, places=(HERE,), look=None, key="made:it", view=None, tints=None):
    made = made if isinstance(made, Made) else Made(made)
    view = view or facing_view({})
    return with_instances(view, key, look or Look(), np.array(places), tints, made=made)


def picture(view, change=None, shader=COLOR, time=0.0, **options):
    def make(frame):
        if change:
            frame.narrow(frame.with_step(EVERYTHING, lambda _, groups: change(*groups)))
        frame.draw_models(target := frame.target(depth=True), shader, **options)
        return frame.color(target)

    return drawn(make, (16, 16), view, time)[..., :3]


def sides(*arguments, **options):
    return [tuple(each) for each in picture(*arguments, **options)[8, [4, 12]].round(2).tolist()]


def test_a_step_leaves_out_instances_and_the_rest_keep_their_tints():
    view = view_of(square(), SIDES, tints=np.float32([[*RED, 1], [*GREEN, 1]]))
    assert sides(view) == [RED, GREEN]
    assert sides(view, lambda each: [each.only(each.spans()[0][:, 0] > 0)]) == [BLACK, GREEN]
    assert sides(view, lambda each: [each.among(np.array([0]))]) == [RED, BLACK]


@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_a_swap_with_a_dissolve_covers_each_pixel_once(share):
    far = square(GREEN)

    def swap(group):
        return [group.dissolved(share), group.drawn_as(far).dissolved(-np.float32(share))]

    seen = picture(view_of(square(RED)), swap, state=State("add"))
    assert (seen.sum(axis=2) == 1).all()
    assert seen[..., 0].mean() == share


def test_an_object_that_dissolves_itself_shows_just_one_form():
    view, far = (
        replace(view_of(square(RED)), dissolves={"made:it": np.float32([0.5])}),
        square(BLUE),
    )
    seen = picture(view, lambda each: [each.dissolved(0.25), each.drawn_as(far).dissolved(-0.25)])
    assert seen.mean(axis=(0, 1)).tolist() == [0, 0, 0.5]


class Bumpy(MaterialGraph):
    surface_glsl = "void ww_shade(inout Surface s) { s.color = ww_tangent; }"


@pytest.mark.parametrize("graph", [None, Bumpy])  # whose tangents renumber the vertices
def test_a_part_is_drawn_with_other_indices_or_ranges(graph):
    view = view_of(square(RED), look=Look(overrides=(MaterialOverride(graph=graph),)))
    assert sides(view, lambda each: [each.with_indices(0, HALVES.indices[2:])]) == [BLACK, RED]
    assert sides(view, lambda each: [each.with_indices(0, ranges=[(0, 1), (1, 1)])]) == [RED, BLACK]
    assert passes.renderer().costs["node"].draws == 1  # ranges that meet are joined
    assert sides(view, lambda each: [each.with_indices(0, ranges=[])]) == [BLACK, BLACK]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda each: [each.with_indices(0, np.uint32([[0, 1, 6]]))], "a part of 6 vertices"),
        (lambda each: [each.with_indices(0, ranges=[(3, 2)])], "outside a part's 4 triangles"),
        (lambda each: each, "node 'node': its step must give a list"),
        (lambda each: [each.only(np.array([True, False]))], "1 instances, not 2"),
        (lambda each: [each.with_values(np.zeros((2, 1, 4)))], r"\(1, k, 4\)"),
    ],
)
def test_a_steps_mistakes_are_named(change, message):
    with pytest.raises(WireworkError, match=message):
        picture(view_of(square()), change)


@pytest.mark.parametrize("material", [{}, {"alpha_mode": "BLEND"}])
def test_the_order_of_groups_and_what_is_culled_change_no_pixel(material):
    """These lie in one plane, so whichever is drawn last shows."""
    green = Look(overrides=(MaterialOverride(color=GREEN),))
    view = view_of(white := square(**material), [pose((9, 0, 0))], green)
    view = view_of(white, [HERE], Look(overrides=(MaterialOverride(color=BLUE),)), view=view)
    view = view_of(white, [HERE], green, view=view)
    view = view_of(square(RED, **material), SIDES[:1], key="made:other", view=view)

    def cull(many, other):
        return [other, many.only(np.array([2])), many.only(np.array([1]))]

    assert sides(view, cull, parts="all") == sides(view, parts="all")


def test_conditions_go_round_their_draws_in_the_steps_order():
    draws = []

    def condition(name):
        @contextlib.contextmanager
        def during(underway):
            before = underway.device.ledger.current.draws
            yield
            draws.append((name, underway.device.ledger.current.draws - before))

        return during

    def split(group):
        return [group.only(np.array([row])).under(condition(row)) for row in (1, 0)]

    assert sides(view_of(square(RED), SIDES), split) == [RED, RED]
    assert draws == [(1, 1), (0, 1)]


def test_a_step_runs_once_for_each_sight_and_remembers_for_each_camera():
    runs, counts = [], []

    def step(sight, groups):
        runs.append((sight.camera.nesting, sight.is_cameras, len(sight.planes)))
        seen = sight.memory(list)
        counts.append(sight.once(lambda: seen.append(1) or len(seen)))
        return groups

    def make(frame):
        frame.narrow(frame.at("mine").with_step(EVERYTHING, step))
        target, lamp = frame.target(), Viewport(frame.stage.projection, (0, 0, 4, 4))
        for objects in (EVERYTHING, Objects(without="none")):
            frame.draw_models(target, COLOR, objects=objects, state=State())
        frame.draw_models(frame.target(viewports=[lamp]), COLOR, state=State(clamp=True))
        with frame.through(*view.camera, (4, 4)) as other:
            other.draw_models(other.target(), COLOR, state=State())
        return frame.color(target)

    view = view_of(square())
    for era in (first := object(), first, object()):
        drawn(make, view=replace(view, era=era))
    assert runs[:3] == [(0, True, 6), (0, False, 4), (1, True, 6)]
    assert counts == [1, 1, 1, 2, 2, 2, 1, 1, 1]
    assert passes.renderer().steps == ("node/mine",)


def test_a_step_is_switched_off_by_its_nodes_name_or_its_subgraphs(monkeypatch):
    view = view_of(square(RED))
    for skipped, color in ((["no"], BLACK), (["node"], RED)):
        monkeypatch.setattr(passes.renderer(), "skipped", skipped)
        assert sides(view, lambda _: []) == [color, color]


def test_no_cull_runs_for_a_geometry_stage():
    geometry = """layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    void main() { for (int i = 0; i < 3; i++) {
        gl_Position = to_clip(vec4(corner(i), 1.0)); EmitVertex(); } }"""

    def make(frame):
        objects, white = (
            frame.with_step(EVERYTHING, lambda *_: [], culls=True),
            "void main() { pixel = vec4(1.0); }",
        )
        assert not frame.stage.sees(objects)
        frame.draw_models(
            target := frame.target(depth=True), white, objects=objects, geometry=geometry
        )
        return frame.color(target)

    assert drawn(make, view=view_of(square())).all()


LAYERED = PartShader(
    vertex="""flat out float layer;
    void ww_made_local(inout vec3 position, inout vec3 normal) { position.x *= 0.5; }
    void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
        position.x += ww_value(1).x * time;
        layer = ww_value(0).x;
    }""",
    surface="""flat in float layer;
    uniform sampler2DArray layers;
    void ww_made_surface(inout Surface s) { s.color = texture(layers, vec3(s.uv, layer)).rgb; }""",
    uniforms={
        "layers": MadeTexture(np.uint8([[[[255, 0, 0, 255]]], [[[0, 0, 255, 255]]]]), is_color=True)
    },
)


class Turned(MaterialGraph):
    surface_glsl = "void ww_shade(inout Surface s) { s.color = ww_model_surface().color.gbr; }"


def test_a_made_part_has_its_own_shader_textures_and_values_under_any_graph():
    values = np.zeros((2, 2, 4), np.float32)
    values[:, :, 0] = [[0, -0.25], [1, 0.25]]
    made = Made(square(), LAYERED, values=values)
    assert sides(view_of(made, [HERE, HERE]), time=2) == [RED, BLUE]
    dressed = view_of(made, [HERE, HERE], Look(overrides=(MaterialOverride(graph=Turned),)))
    assert sides(dressed, time=2) == [BLUE, GREEN]

    def pieces(group):
        return [group.only(np.zeros(2, int)).drawn_as(made).with_values(values)]

    assert sides(view_of(square()), pieces, time=-2) == [BLUE, RED]
    moved = "void main() { pixel = vec4(surface().position - previous_position(), 1.0); }"
    picture(dressed, shader=moved, time=1)
    assert sides(dressed, shader=moved, time=2) == [(-0.25, 0, 0), (0.25, 0, 0)]


def test_a_made_parts_error_names_its_line():
    made = Made(square(), PartShader(surface="\nvoid ww_made_shape(inout Surface s) { oops; }"))
    with pytest.raises(ShaderError, match=r"(?s)line 2 of a made part's surface GLSL.*oops"):
        picture(view_of(made))


def test_a_lazy_model_is_made_only_to_be_drawn_and_freed_when_it_dies():
    built = []
    lazy = Made(lambda: built.append(square(RED)) or built[-1], box=HALVES.box)
    assert sides(view_of(lazy), lambda each: [each.drawn_as(square(GREEN))]) == [GREEN, GREEN]
    assert not built
    assert sides(view_of(lazy)) == [RED, RED]
    held, key = passes.renderer()._device._kept["made"][0].held, (id(built[0]), "model")
    other = view_of(square())
    assert key in held
    built.clear()
    gc.collect(0)
    picture(other)
    assert key not in held
