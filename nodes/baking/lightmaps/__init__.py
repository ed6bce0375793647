"""Radiosity lightmaps and ambient occlusion. See docs/lightmaps.md."""
