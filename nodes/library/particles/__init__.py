"""The nodes of particle graphs, the actions that drive them, and the pass that draws them."""
