"""Writing animation graphs for the arm of `support.rigs`."""

from .graphs import toml, wire


def clip(name, **more):
    return {"type": "animation.clip", "clip": name, **more}


def marks(**times):
    return [{"event": event, "at": at} for event, at in times.items()]


def cross_fade(motions, **more):
    """`motions` gives the node for each motion."""
    wires = {motion: wire(node) for motion, node in motions.items()}
    return {"type": "animation.cross_fade", "motions": list(motions), **wires, **more}


def blend(poses, at, value):
    wires = [wire(each) for each in poses]
    return {"type": "animation.blend", "poses": wires, "at": at, "value": value}


def animation(nodes, model="arm.glb", **sections):
    """Its output is its last node."""
    outputs = {"pose": wire(list(nodes)[-1])}
    return toml("animation", model=model, nodes=nodes, **{"outputs": outputs, **sections})
