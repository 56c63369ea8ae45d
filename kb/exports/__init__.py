"""Concepts in formats that other tools load."""
