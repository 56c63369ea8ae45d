"""A conversation, whoever is on either side."""
