"""A word that is a long "and": a belief for each part, since one over whole words cannot hold thirty rules."""
