"""Finds a glTF file's levels of detail: those of `MSFT_lod`, and those that go by names."""

from msgspec.structs import replace

from ..files import Fault
from ..level_names import level_in, levels_among
from .schema import Root, pick


def with_stand_ins_placed(root: Root) -> Root:
    """`MSFT_lod` leaves lower levels out of the scene. Each goes beside its full node."""
    owners = {
        lower: index for index, node in enumerate(root.nodes) for lower in node.extensions.lod.ids
    }
    if not owners:
        return root
    for lower in owners:
        if pick(root.nodes, lower, "node").extensions.lod.ids:
            raise Fault(f"node {lower} is a level of detail, and has levels of its own")

    def widened(listed: tuple[int, ...]) -> tuple[int, ...]:
        own = [each for each in listed if each not in owners]
        lowers = (n for each in own for n in pick(root.nodes, each, "node").extensions.lod.ids)
        return *own, *dict.fromkeys(lowers)

    nodes = tuple(replace(node, children=widened(node.children)) for node in root.nodes)
    scenes = tuple(replace(scene, nodes=widened(scene.nodes)) for scene in root.scenes)
    return replace(root, nodes=nodes, scenes=scenes)


def levels_of(root: Root, order: list[int], by_name: bool) -> dict[int, set[int]]:
    """The nodes of each level. `order` has parents first, and a mark holds for all below it."""
    marks: dict[int, tuple[str, int | None]] = {}
    for index in order:
        if ids := root.nodes[index].extensions.lod.ids:
            marks |= {each: (f"node {index}", n) for n, each in enumerate((index, *ids))}
    for index in order if by_name else ():
        node = root.nodes[index]
        mesh = "" if node.mesh is None else pick(root.meshes, node.mesh, "mesh").name
        # Only a leaf goes by its mesh, and only if the node says nothing.
        found = level_in(node.name) or (None if node.children else level_in(mesh))
        if index not in marks and found:
            marks[index] = found
    if not marks:
        return {0: set(order)}
    families = {family for family, _ in marks.values()}
    for index in order:
        node = root.nodes[index]
        family, number = mark = marks.setdefault(index, (node.name, None))
        is_group = node.mesh is None and not any(each in marks for each in node.children)
        if number is not None:
            marks |= {each: mark for each in node.children if each not in marks}
        elif is_group and family in families:
            marks |= dict.fromkeys(node.children, mark)
    drawn = {index: marks[index] for index in order if root.nodes[index].mesh is not None}
    return levels_among(drawn)
