"""Either learner with a scripted user."""
