"""PaQL and columns to a package."""
