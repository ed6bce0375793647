"""The Layout page of a screen. docs/screen-editor.md says how it is built."""
