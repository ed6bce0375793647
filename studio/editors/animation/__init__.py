"""The tool of animation graphs: a preview, and what picks their clips and joints."""
