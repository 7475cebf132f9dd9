"""gRPC between the services: the token, deadlines, errors and large messages."""
