"""The pipeline: prepare a request's problems, solve them, and present the answers."""
