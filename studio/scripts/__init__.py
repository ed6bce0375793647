"""The editor for the project's Python, GLSL and TOML."""
