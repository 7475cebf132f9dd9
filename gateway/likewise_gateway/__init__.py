"""The public REST API: keys, validation and routing, and no algorithm."""
