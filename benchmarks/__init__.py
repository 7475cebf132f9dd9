"""Speed and memory, each against a baseline in the same run. docs/benchmarks.md has the commands and the figures."""
