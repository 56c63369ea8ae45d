"""Seating plans, which have Python for their sheets."""
