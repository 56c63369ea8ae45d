"""The paper's loop: an agent acts, its partner replies, and rewards follow."""
