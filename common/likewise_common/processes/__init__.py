"""Work in child processes, where a hang, a crash or a hunger for memory costs one call and not the service."""
