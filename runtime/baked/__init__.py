"""Reading and using what bake graphs have made. It needs no extra, and loads on first use."""
