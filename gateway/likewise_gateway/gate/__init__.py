"""What every API call passes on its way to a route: its key, the limits, and its Idempotency-Key."""
