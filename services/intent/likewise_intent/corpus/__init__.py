"""Sentences with their features, and fetching them."""
