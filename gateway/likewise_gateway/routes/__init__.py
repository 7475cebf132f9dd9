"""One module for each resource, with its JSON bodies."""
