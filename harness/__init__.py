"""What tests and benchmarks share: servers of their own, a way to call them, and files to send."""
