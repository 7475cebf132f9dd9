"""Likewise: extractive summarization by example. `likewise.v1` holds the gRPC stubs."""
