"""The steps that leave out what a sight can't see."""
