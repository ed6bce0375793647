"""The meshes and the texture that water is drawn with."""
