"""The paper's section 6."""
