"""What a teacher and an agent exchange: acts, events, and the interface of a lesson."""
