"""Stubs of the public gRPC API, written by `make stubs`."""
