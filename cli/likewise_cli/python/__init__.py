"""`likewise.summarize`, `teach` and `table`: the commands' work, as functions that return it."""
