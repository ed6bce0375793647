"""Takes the gallery's pictures: `python art/photograph.py FOLDER [SCENE…] [--width PIXELS]`."""

import argparse
from pathlib import Path

from PIL import Image

from wirework.compiler import load_game
from wirework.runtime.render import Renderer

PROJECT = Path(__file__).resolve().parents[1]
FRAMES = 12  # for temporal anti-aliasing to settle


def scenes() -> list[str]:
    """Their names."""
    return sorted(path.name.split(".")[0] for path in PROJECT.glob("scenes/*.scene.toml"))


def photograph(scene: str, width: int, frames: int = FRAMES) -> Image.Image:
    """A scene, through its own camera and the project's pipeline."""
    game = load_game(PROJECT, level=f"scenes/{scene}.scene.toml")
    with Renderer(game.settings.pipeline(), game.folder, (width, width * 9 // 16)) as renderer:
        for _ in range(frames):
            game.step()
            renderer.draw(game.view())
        if renderer.fault:  # or a lower tier would pass for the real thing
            raise renderer.fault
        return Image.fromarray(renderer.read()).convert("RGB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes FOLDER/SCENE.jpg for each scene.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", default=scenes())
    parser.add_argument("--width", type=int, default=1280)
    call = parser.parse_args()
    if unknown := [name for name in call.scenes if name not in scenes()]:
        parser.error(f"there is no scene {unknown[0]!r}. Choose from {', '.join(scenes())}")
    if call.width < 16:
        parser.error("--width must be at least 16")
    call.folder.mkdir(parents=True, exist_ok=True)
    for name in call.scenes:
        path = call.folder / f"{name}.jpg"
        photograph(name, call.width).save(path, quality=84, optimize=True)
        print(path, flush=True)
