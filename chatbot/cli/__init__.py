"""The command line. Each command imports what it needs late, so that start-up is quick."""

from chatbot.cli.entry import FAILED, INTERRUPTED, MISUSED, OK, PIPE_CLOSED, cli, main

__all__ = ["FAILED", "INTERRUPTED", "MISUSED", "OK", "PIPE_CLOSED", "cli", "main"]
