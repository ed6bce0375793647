"""The built-in node types, one module a topic. Every module here is scanned."""
