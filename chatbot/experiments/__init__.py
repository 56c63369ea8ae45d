"""Simulations, and the experiments of the paper's section 6."""
