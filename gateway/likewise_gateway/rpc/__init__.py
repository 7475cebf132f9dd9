"""The public gRPC API. Each call becomes a REST request inside the process, so both pass the same gate and routes."""
