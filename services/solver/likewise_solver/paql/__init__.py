"""The PaQL language: text to a syntax tree, and back."""
