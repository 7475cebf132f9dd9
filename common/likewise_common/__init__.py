"""Settings, errors, and the database and gRPC plumbing that every service shares."""
