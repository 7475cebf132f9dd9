"""What a user wants to merit and PaQL, and a package to a summary."""
