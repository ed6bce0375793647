"""The typed form as GLSL 3.30: `flattening` joins graphs, and `shader` writes one stage of them."""
