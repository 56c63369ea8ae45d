"""Rules that words can mean: one structure, with its English, its ASP and its evaluator."""
