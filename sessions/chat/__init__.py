"""A chat: its session, commands and log."""
