"""A meadow and a herd in fur, by the meter."""

import shutil
from pathlib import Path

from _measure import Scorecard

from wirework.compiler import load_game
from wirework.runtime.render import Renderer
from wirework.runtime.render.meter import measure

SIZE = 640, 360
COW = Path(__file__).parents[1] / "examples" / "gallery" / "assets" / "cow.glb"
START = """kind = "scene"
[nodes]
camera = { type = "scene.camera", position = [0, 1.7, 0], look_at = [0, 0, -8] }
sun = { type = "scene.sun", direction = [0.7, -0.6, -0.3] }
ambient = { type = "scene.ambient" }
"""
MEADOW = """flat = { type = "heights.level" }
land = { type = "scene.terrain", heights = { from = "flat" }, children = ["grass"] }
grass = { type = "scene.grass", reach = 25 }
"""
HERD = "".join(
    f'cow{n} = {{ type = "scene.object", model = "cow.glb", children = ["fur{n}"], '
    f"position = [{(n % 3 - 1) * (2 + n)}, 0, {-5 - 4 * n}] }}\n"
    f'fur{n} = {{ type = "scene.fur", length = 0.1 }}\n'
    for n in range(12)
)


def fading(card: Scorecard, folder: Path) -> None:
    """Against every shell and fin, in the stock forward pipeline."""
    shutil.copy(COW, folder)
    for name, nodes in ("meadow", MEADOW), ("herd", HERD):
        (folder / f"{name}.scene.toml").write_text(START + nodes, "utf-8")
        (folder / "wirework.toml").write_text(f'scene = "{name}.scene.toml"', "utf-8")
        game = load_game(folder)
        with Renderer(game.settings.pipeline(), game.folder, SIZE, quality="medium") as renderer:
            (found,) = measure(renderer, [game.view()], "visibility/fur", moving=True)
        detail = (
            f"{found.plain_seconds:.2f} s to {found.simplified_seconds:.2f} s + "
            f"{found.own_seconds * 1000:.1f} ms; {found.plain_triangles:,} to "
            f"{found.triangles:,} triangles"
        )
        card.note(f"a {name}, faded: efficiency", found.efficiency, detail)
        card.note("  loss, %", 100 * found.loss, "")


PARTS = (fading,)
