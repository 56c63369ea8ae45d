"""The knowledge base: one SQLite file of words, dialogues and policies."""
