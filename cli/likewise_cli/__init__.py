"""The `likewise` command, and the only place that wires the services together."""
