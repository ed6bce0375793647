"""What a graph's editor does beyond wiring: values, the clipboard, and arranging."""
