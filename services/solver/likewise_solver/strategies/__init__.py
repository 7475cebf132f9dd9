"""Ways to search for a package. Each offers what it finds, and what it proves, to a Search."""
