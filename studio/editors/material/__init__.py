"""The studio's side of material graphs: a picture on every node, and the preview ball."""
