"""Model-written meanings, in plain Python that owes nothing to the rule language."""
