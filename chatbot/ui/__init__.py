"""The faces. Each only draws a session's events."""
