"""Bytes to clean text to sentences with offsets."""
