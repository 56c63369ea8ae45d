"""A user's own table. A scene is one row, and the features come from the columns."""
