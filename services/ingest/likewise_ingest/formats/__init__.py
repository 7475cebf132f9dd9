"""The readers of formats, and what they share. `catalog.py` lists them."""
