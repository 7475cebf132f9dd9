"""Highlights, both ways: which sentences are marked in a file, and the file with given sentences marked."""
