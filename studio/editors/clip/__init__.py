"""The timeline, which edits a clip: a dope sheet and curves. See docs/timeline.md."""
