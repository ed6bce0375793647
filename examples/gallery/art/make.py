"""Makes the gallery's models, images, film and tables: `python art/make.py [PROJECT]`."""

import csv
import sys
from pathlib import Path

import buildings
import camping
import footage
import highlands
import images
import outdoors
import pasture
import scatter
import things
import woodland
from gltf import glb_of
from PIL import Image


def make(project: Path) -> None:
    """Writes them into a project's assets/ and tables/."""
    assets, tables = project / "assets", project / "tables"
    for folder in (assets, tables):
        folder.mkdir(parents=True, exist_ok=True)
    for model in (
        *buildings.MODELS,
        *camping.MODELS,
        *things.MODELS,
        *outdoors.MODELS,
        *pasture.MODELS,
        *woodland.MODELS,
    ):
        (assets / f"{model.__name__}.glb").write_bytes(glb_of(model()))
    for image in (*images.IMAGES, *highlands.IMAGES):
        pixels = (image().clip(0, 1) * 255).round().astype("uint8")
        Image.fromarray(pixels).save(assets / f"{image.__name__}.png", optimize=True)
    footage.write(assets / "sail.webm")
    for table in scatter.TABLES:
        rows = [[c if isinstance(c, str) else f"{round(c, 2):g}" for c in row] for row in table()]
        with open(tables / f"{table.__name__}.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    make(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1])
