"""Makes the outpost's models and clips: `python art/make.py [FOLDER]`. By default, in assets/."""

import sys
from pathlib import Path

import buildings
import keep
import land
import moves
import people
import props
import signs
from glb import glb_of

MODELS = (
    buildings.gate,
    buildings.tent,
    buildings.tower,
    buildings.wall,
    keep.chest,
    keep.door,
    keep.hearth,
    keep.keep,
    keep.table,
    keep.throne,
    keep.torch,
    land.birch,
    land.fir,
    land.ground,
    land.rocks,
    land.tree,
    moves.moves,
    people.guard,
    people.intruder,
    people.spear,
    people.sword,
    props.barrel,
    props.brazier,
    props.crate,
    props.fence,
    props.firewood,
    props.flag,
    props.lamp,
    signs.bar,
    signs.warning,
)

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1] / "assets"
    folder.mkdir(parents=True, exist_ok=True)
    for model in MODELS:
        path = folder / f"{model.__name__}.glb"
        print(f"{path}: {path.write_bytes(glb_of(model())):,} bytes")
