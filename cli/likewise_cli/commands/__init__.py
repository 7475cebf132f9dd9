"""The commands and their options. They import their work late, so that help and mistakes answer at once."""
