"""Sentences to numbers: topics, embeddings and terms."""
