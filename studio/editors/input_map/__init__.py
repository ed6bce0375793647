"""The form for the input map of wirework.toml."""
