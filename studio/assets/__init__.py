"""The asset browser. No model or image is read in the studio's own process: see `child.py`."""
