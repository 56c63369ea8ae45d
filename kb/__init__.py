"""What is known: rules, scenes, meanings and the store."""
