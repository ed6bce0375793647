"""The manual's gallery is what examples/gallery makes."""

import re
import runpy
import tomllib
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]
GALLERY = ROOT / "examples" / "gallery"
PAGE = (ROOT / "docs" / "gallery.md").read_text("utf-8")
SCENES = runpy.run_path(str(GALLERY / "art" / "photograph.py"))["scenes"]()


def test_the_project_checks_clean(cli):
    assert "0 errors, 0 warnings" in cli("check", GALLERY).out


def test_the_page_shows_the_pictures_that_the_command_takes():
    names = [f"{scene}.jpg" for scene in SCENES]
    assert sorted(re.findall(r"\(images/gallery/(.*?)\)", PAGE)) == names != []
    pictures = sorted((ROOT / "docs" / "images" / "gallery").iterdir())
    assert [path.name for path in pictures] == names
    for path in pictures:
        with Image.open(path) as picture:
            assert picture.size == (1280, 720)


def test_the_page_names_only_files_that_there_are():
    files = re.findall(r"`(\w+/[\w/]+\.[\w.]+)`", PAGE)
    assert files and [file for file in files if not (GALLERY / file).exists()] == []


def test_the_tour_goes_round_every_scene_in_the_pages_order():
    order = re.findall(r"In `(scenes/.*?)`", PAGE)
    assert len(order) == len(SCENES)
    for index, scene in enumerate(order):
        tour = tomllib.loads((GALLERY / scene).read_text("utf-8"))["nodes"]["tour"]
        assert (tour["back"], tour["next"]) == (order[index - 1], order[(index + 1) % len(order)])
