"""Users' files of scenes and things."""
