"""Jobs: a summary of each of many documents, made in the background and kept."""
