"""A collection with its topic models and intents, as a file that another tenant or server can take in."""
