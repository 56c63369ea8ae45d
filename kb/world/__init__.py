"""A domain: its things, moves, pictures and plans. The ASP that every domain shares is in lp/."""
