"""Learning what a word means: a belief over rules, and the questions that sharpen it."""
