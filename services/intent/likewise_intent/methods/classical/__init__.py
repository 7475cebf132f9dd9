"""The classical methods. Each turns English sentences into a `Ranking`: their merit, and the evidence for it."""
