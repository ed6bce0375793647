"""The state diagram. Its model, layout, routing and edits use no Qt."""
