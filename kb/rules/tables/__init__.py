"""Rules about the rows of a table."""
