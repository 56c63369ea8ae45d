"""How the agents learn. Nothing here knows any domain."""
