"""Sentence compression by deletion. `variants.compress` is the way in."""
