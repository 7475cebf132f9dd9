"""What the classical methods and compression know of English: WordNet, and the parts of speech."""
