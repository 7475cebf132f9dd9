"""`likewise mcp`: the Python functions as an agent's tools."""
