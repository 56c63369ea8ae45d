"""Scripted users, who stand in for a person."""
