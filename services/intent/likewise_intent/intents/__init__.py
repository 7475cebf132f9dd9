"""Intents: their revisions and verdicts, their store, and what they teach."""
