"""Game ▸ Save as Test…"""
