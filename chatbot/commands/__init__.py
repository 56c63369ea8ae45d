"""The subcommands of irrl-chat. Each imports its heavy parts late, so that the others start quickly."""
