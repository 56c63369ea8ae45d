"""Rotas. With `per_shift = "any"` it is a ward, which has Python for its sheets, its drawing and its search."""
