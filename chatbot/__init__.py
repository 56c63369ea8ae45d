"""The agent, and its faces."""
