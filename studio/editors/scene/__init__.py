"""The scene editor, and how to add lines and draggable handles to it.

A *marker* is a function from a `marks.Subject`, which is one node, to what is drawn for it:

    @marks("field.attractor")                   # or "field.*"
    def _attractor(node: Subject) -> Iterator[Mark]:
        centre, radius = node.ports.vector("center"), node.ports.number("radius")
        if centre is not None and radius is not None:       # None if wired
            yield Lines(shapes.sphere(radius, centre), "#c79bf2")
            yield PointHandle("center")
            yield RadiusHandle("radius", centre)

`marks.py` has `Lines` and the handles for a point, a direction, a radius, a box and an angle, and
`shapes.py` the usual wireframes. None of it needs Qt. `stock_marks.py` has examples.
`open_scene.py` must import the marker's module. A type with no marker is marked by its ports'
`Gizmo`s.

- Marks are in the node's own space. For a node of a graph that the scene attaches, that is the
  space of the object which it is attached to, less its scale, once for each such object.
- Lines show always, and bright while the node, or the graph's node in the scene, is selected.
- Handles show while the node is selected in the graph that is being edited. A drag calls the marker
  again with the values so far, compiles nothing, and ends as one step of undo in that graph. A
  wired port has no handle.

`Scenes.page` is the editor of the scene in front. To edit another graph in 3D, in a dock or with
`GraphEditor.show_page`, make a `SceneView(OpenScene(editor, window.scenes.painter, scene_path))`:
it shows the scene, with the handles of that editor's selected nodes.
`editors/physics/` does that.

`SceneView.show_lines(key, lines)` draws `Lines` in the world that belong to no node, such as the
rays of a running game. `painting.draw_lines` draws them over any picture, given an `Eye`.
"""
