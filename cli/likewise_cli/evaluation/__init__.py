"""`likewise evaluate`: scoring summaries against references."""
