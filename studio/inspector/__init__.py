"""Edits the selected node, or the graph itself, in a form that is generated from port types."""
